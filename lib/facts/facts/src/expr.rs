//! Symbolic expressions: what the source says of a value, before any other file is known.
//!
//! Types and values share one language. A written type stands for "a value of that type", so `x: Foo` and
//! `x = make_foo()` both give `x` an expression whose members can be looked up.

use bincode::{Decode, Encode};

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A string of the file. The default is the empty one.
    NameId,
    /// An expression of the file. The default is [`Expr::Unknown`].
    ExprId,
    DefId,
    LocalId
}

impl NameId {
    pub const NONE: Self = Self(0);
}

impl ExprId {
    pub const UNKNOWN: Self = Self(0);

    /// This expression, or `other` if this is unknown.
    pub fn or(self, other: Self) -> Self {
        if self == Self::UNKNOWN { other } else { self }
    }
}

pub type List = Box<[ExprId]>;

/// Which of several things with one name is meant, in languages that allow several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Space {
    /// A value if there is one, else anything.
    Value,
    /// A type or module.
    Type,
    /// Something that is called here.
    Callable,
    Macro,
    /// A key of a literal, or a keyword argument.
    Key,
    /// Everything of that name, as an import takes it.
    Any,
}

/// A set of names that a framework keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Registry {
    /// What a test asks for by the name of a parameter.
    Fixture,
    /// A function that templates call: a filter, a pipe or a custom tag.
    Helper,
    /// A component, by the name of its tag.
    Tag,
    /// The class behind a template, by the name of the template's file.
    View,
    /// The class of a database table, by its name in lower case.
    Model,
    /// What a route names to have its requests checked.
    Middleware,
}

/// The label of a closure that stands after the parentheses of a call.
pub const TRAILING: &str = "{";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Expr {
    Unknown,
    /// A null value, or something that never gives a value. It is no alternative of an [`Expr::Either`].
    Nothing,
    /// A name that no local scope binds, seen from inside the container `scope`.
    Name {
        name: NameId,
        space: Space,
        scope: Option<DefId>,
    },
    Def(DefId),
    /// A local variable or parameter, with the value that it has at this point.
    Local(LocalId, ExprId),
    /// What a framework knows by this name, asked for inside the definition `scope`.
    Registered {
        registry: Registry,
        name: NameId,
        scope: Option<DefId>,
    },
    /// The class of which the value is an instance, where code constructs that without naming it.
    ClassOf(ExprId),
    /// A module, spelled as in an import.
    Module(NameId),
    /// `a.b` or `a::b`.
    Member {
        of: ExprId,
        name: NameId,
        space: Space,
    },
    Call {
        callee: ExprId,
        args: List,
    },
    /// A value of the type that `of` names, with type arguments.
    Instance {
        of: ExprId,
        args: List,
    },
    /// A generic function or type with explicit type arguments.
    Apply {
        of: ExprId,
        args: List,
    },
    /// A value of a type that the language brings: `int`, a slice, a map.
    Builtin {
        name: NameId,
        args: List,
    },
    Tuple(List),
    /// A value that is one of these, or (for an intersection) all: either way it has their members.
    Union(List),
    /// One of these, as the run or the build decides. Through a loop it may be a part of itself.
    Either(List),
    /// `of`, or if that is unknown `fallback`, whose type it must have.
    Otherwise {
        of: ExprId,
        fallback: ExprId,
    },
    Function {
        params: List,
        result: ExprId,
    },
    /// `a[i]`.
    Index(ExprId),
    /// What a loop over the value yields.
    Element(ExprId),
    /// The key that a loop over the value yields.
    Key(ExprId),
    /// One part of a tuple, of several results, or of a positional pattern.
    Nth(ExprId, u32),
    /// What an operator such as `await` takes out of a wrapper.
    Unwrap(ExprId),
    /// What a block gets that enters the value as its context.
    Entered(ExprId),
    /// The payload `index` of the value `subject`, matched against the enum variant `variant`.
    Payload {
        subject: ExprId,
        variant: ExprId,
        index: u32,
    },
    /// The receiver of the methods in a container.
    This(DefId),
    /// That receiver, seen as an instance of the supertypes.
    Super(DefId),
    /// An argument that names its parameter.
    Labelled {
        label: NameId,
        value: ExprId,
    },
    /// The type that a call expects of the argument after `before`, out of `count` in all. If that argument has a
    /// label, `before` ends with the label, whose value is [`Expr::Nothing`].
    Argument {
        callee: ExprId,
        before: List,
        count: u32,
    },
    /// A parameter of the function type `of`.
    Parameter {
        of: ExprId,
        index: u32,
    },
    /// The result of the function type `of`.
    Result(ExprId),
    /// `of`, where it is known to pass `test` or to fail it. The language's rules say what a test is.
    Narrowed {
        of: ExprId,
        test: ExprId,
        holds: bool,
    },
}

impl Expr {
    /// Visits the expressions that this one is made of.
    pub fn for_each_part(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        match self {
            Self::Unknown
            | Self::Nothing
            | Self::Name { .. }
            | Self::Registered { .. }
            | Self::Def(_)
            | Self::Module(_)
            | Self::This(_)
            | Self::Super(_) => {}
            Self::Local(_, of)
            | Self::Member { of, .. }
            | Self::ClassOf(of)
            | Self::Labelled { value: of, .. }
            | Self::Index(of)
            | Self::Element(of)
            | Self::Key(of)
            | Self::Nth(of, _)
            | Self::Unwrap(of)
            | Self::Entered(of)
            | Self::Parameter { of, .. }
            | Self::Result(of) => visit(of),
            Self::Call { callee: of, args }
            | Self::Instance { of, args }
            | Self::Apply { of, args }
            | Self::Function { result: of, params: args }
            | Self::Argument { callee: of, before: args, .. } => {
                visit(of);
                args.iter_mut().for_each(visit);
            }
            Self::Builtin { args, .. } | Self::Tuple(args) | Self::Union(args) | Self::Either(args) => {
                args.iter_mut().for_each(visit)
            }
            Self::Payload { subject: of, variant: other, .. }
            | Self::Narrowed { of, test: other, .. }
            | Self::Otherwise { of, fallback: other } => {
                visit(of);
                visit(other);
            }
        }
    }

    pub fn name_mut(&mut self) -> Option<&mut NameId> {
        match self {
            Self::Name { name, .. }
            | Self::Registered { name, .. }
            | Self::Module(name)
            | Self::Labelled { label: name, .. }
            | Self::Member { name, .. }
            | Self::Builtin { name, .. } => Some(name),
            _ => None,
        }
    }
}
