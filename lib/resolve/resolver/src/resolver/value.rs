//! What expressions evaluate to.

use std::rc::Rc;

use cx_store::FileId;

use crate::DefRef;

pub type Values<'a> = Rc<[Value<'a>]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    File(FileId),
    /// A module or namespace written inside a file.
    Inline(DefRef),
    /// A folder of a root.
    Folder(usize, Rc<str>),
    /// A package that files declare themselves part of.
    Named(Rc<str>),
}

/// Stands for a type that a use of a generic definition fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// A type parameter; or a class or trait, for the type of its `this`.
    Def(DefRef),
    /// A letter in a library signature.
    Free(u8),
    /// The value on which a member of a library's type was looked up.
    Receiver,
    /// What a use gives that reaches its definition by a framework's convention. See [`Hit::standing_for`].
    StandIn,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    #[default]
    Unknown,
    Module(Module),
    /// A module, type or function that is not in the workspace, with any explicit type arguments.
    Outside(&'a str, Values<'a>),
    /// A type as such, whose instances are like the inner value.
    Type(Rc<Value<'a>>),
    /// An instance of a type in the workspace.
    Object(DefRef, Values<'a>),
    /// An instance of a type that is not.
    Builtin(&'a str, Values<'a>),
    Param(Param),
    Tuple(Values<'a>),
    Union(Values<'a>),
    Function(Values<'a>, Rc<Value<'a>>),
    /// A function of the workspace, with its overloads.
    Callable(Rc<[Hit<'a>]>),
}

pub type Bindings<'a> = Vec<(Param, Value<'a>)>;

/// A definition, with what its type parameters stand for where it was found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hit<'a> {
    pub def: DefRef,
    pub bindings: Bindings<'a>,
}

impl From<DefRef> for Hit<'_> {
    fn from(def: DefRef) -> Self {
        Self { def, bindings: Vec::new() }
    }
}

impl<'a> Hit<'a> {
    /// A use of `def` that gives `value`, as a generated getter is a use of its field and gives a function.
    pub fn standing_for(def: DefRef, value: Value<'a>) -> Self {
        Self { def, bindings: vec![(Param::StandIn, value)] }
    }

    pub fn stand_in(&self) -> Option<&Value<'a>> {
        self.bindings.first().filter(|(param, _)| *param == Param::StandIn).map(|(_, value)| value)
    }

    pub fn binds(&self, param: Param) -> bool {
        self.bindings.iter().any(|(bound, _)| *bound == param)
    }
}

/// What a name refers to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Meaning<'a> {
    #[default]
    Unknown,
    /// Never empty. The best comes first.
    Defs(Vec<Hit<'a>>),
    /// Known to be no definition in the workspace, even if the value itself is unknown.
    Value(Value<'a>),
}

impl<'a> Meaning<'a> {
    pub fn outside(name: &'a str) -> Self {
        Self::Value(Value::Outside(name, Values::default()))
    }

    pub fn module(module: Module) -> Self {
        Self::Value(Value::Module(module))
    }

    /// One of these modules, if there are any.
    pub fn any_module(modules: impl IntoIterator<Item = Module>) -> Option<Self> {
        Value::union(modules.into_iter().map(Value::Module)).known().map(Self::Value)
    }

    /// These definitions, if there are any.
    pub fn of<H: Into<Hit<'a>>>(hits: impl IntoIterator<Item = H>) -> Option<Self> {
        let hits: Vec<_> = hits.into_iter().map(Into::into).collect();
        (!hits.is_empty()).then_some(Self::Defs(hits))
    }

    pub fn known(self) -> Option<Self> {
        (self != Self::Unknown).then_some(self)
    }

    /// Itself, if it is something of the workspace.
    pub fn inside(self) -> Option<Self> {
        self.is_inside().then_some(self)
    }

    pub fn is_inside(&self) -> bool {
        matches!(self, Self::Defs(_)) || self.modules().next().is_some()
    }

    /// The modules that it may be, the likeliest first.
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        let alternatives = if let Self::Value(value) = self { value.alternatives() } else { &[] };
        alternatives.iter().filter_map(|one| if let Value::Module(module) = one { Some(module) } else { None })
    }

    pub fn hits(&self) -> &[Hit<'a>] {
        if let Self::Defs(hits) = self { hits } else { &[] }
    }

    /// Forgets a value that is too large to walk. Each line of `x = (x, x)` doubles one, and `x = [x]` deepens it.
    pub fn within_size(mut self) -> Self {
        let forget_if_large = |value: &mut Value<'a>| {
            let mut parts_left = Value::MAX_PARTS;
            if !value.fits(Value::MAX_STORED_DEPTH, &mut parts_left) {
                *value = Value::Unknown;
            }
        };
        match &mut self {
            Self::Unknown => {}
            Self::Value(value) => forget_if_large(value),
            Self::Defs(hits) => {
                hits.iter_mut().flat_map(|hit| &mut hit.bindings).for_each(|(_, value)| forget_if_large(value));
            }
        }
        self
    }
}

impl<'a> Value<'a> {
    /// Generics that nest themselves would otherwise grow without end.
    const MAX_DEPTH: usize = 8;
    const MAX_ALTERNATIVES: usize = 48;
    const MAX_STORED_DEPTH: usize = 32;
    const MAX_PARTS: usize = 10_000;

    fn fits(&self, depth_left: usize, parts_left: &mut usize) -> bool {
        if depth_left == 0 || *parts_left == 0 {
            return false;
        }
        *parts_left -= 1;
        let mut fits = |part: &Self| part.fits(depth_left - 1, parts_left);
        match self {
            Self::Type(inner) => fits(inner),
            Self::Function(params, result) => params.iter().chain([&**result]).all(fits),
            Self::Union(parts) => parts.iter().all(fits),
            // Overloads are found together, and so share their bindings.
            Self::Callable(hits) => hits.iter().take(1).flat_map(|hit| &hit.bindings).all(|(_, value)| fits(value)),
            _ => self.args().iter().all(fits),
        }
    }

    /// An instance of a type of the workspace, with nothing known of its type arguments.
    pub fn object(def: DefRef) -> Self {
        Self::Object(def, Values::default())
    }

    /// A function of which only the result is known.
    pub fn giving(result: Self) -> Self {
        Self::Function(Values::default(), result.into())
    }

    /// The type of the workspace that this is an instance of.
    pub fn object_type(&self) -> Option<DefRef> {
        if let Self::Object(def, _) = self { Some(*def) } else { None }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    pub fn known(self) -> Option<Self> {
        self.is_known().then_some(self)
    }

    pub fn union(values: impl IntoIterator<Item = Self>) -> Self {
        let mut distinct: Vec<Self> = Vec::new();
        for value in values {
            for alternative in value.alternatives() {
                if alternative.is_known() && distinct.len() < Self::MAX_ALTERNATIVES && !distinct.contains(alternative)
                {
                    distinct.push(alternative.clone());
                }
            }
        }
        if distinct.len() > 1 { Self::Union(distinct.into()) } else { distinct.pop().unwrap_or_default() }
    }

    pub fn alternatives(&self) -> &[Self] {
        if let Self::Union(alternatives) = self { alternatives } else { std::slice::from_ref(self) }
    }

    pub fn args(&self) -> &[Self] {
        match self {
            Self::Object(_, args) | Self::Builtin(_, args) | Self::Tuple(args) | Self::Outside(_, args) => args,
            _ => &[],
        }
    }

    pub fn arg(&self, index: usize) -> Self {
        self.args().get(index).cloned().unwrap_or_default()
    }

    /// Whether both are instances of one type, whatever its arguments.
    pub fn is_same_type(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Object(one, _), Self::Object(other, _)) => one == other,
            (Self::Builtin(one, _), Self::Builtin(other, _)) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn has_params(&self) -> bool {
        match self {
            Self::Param(_) => true,
            Self::Type(inner) => inner.has_params(),
            Self::Function(params, result) => result.has_params() || params.iter().any(Self::has_params),
            Self::Union(parts) => parts.iter().any(Self::has_params),
            _ => self.args().iter().any(Self::has_params),
        }
    }

    pub fn substitute(&self, bindings: &[(Param, Self)]) -> Self {
        if bindings.is_empty() || !self.has_params() {
            return self.clone();
        }
        self.map_params(0, &|param| bindings.iter().find(|(bound, _)| *bound == param).map(|(_, value)| value.clone()))
    }

    /// Forgets the letters of a library signature that a call left open.
    pub fn without_free_params(&self) -> Self {
        self.map_params(0, &|param| matches!(param, Param::Free(_) | Param::Receiver).then_some(Self::Unknown))
    }

    fn map_params(&self, depth: usize, replace: &dyn Fn(Param) -> Option<Self>) -> Self {
        let one = |value: &Self| value.map_params(depth + 1, replace);
        let all = |values: &Values<'a>| values.iter().map(one).collect();
        match self {
            _ if depth > Self::MAX_DEPTH => Self::Unknown,
            Self::Param(param) => {
                replace(*param).map_or_else(|| self.clone(), |value| value.map_params(depth + 1, &|_| None))
            }
            Self::Type(inner) => Self::Type(one(inner).into()),
            Self::Object(def, args) if !args.is_empty() => Self::Object(*def, all(args)),
            Self::Builtin(name, args) if !args.is_empty() => Self::Builtin(name, all(args)),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            Self::Union(parts) => Self::union(parts.iter().map(one)),
            Self::Function(params, result) => Self::Function(all(params), one(result).into()),
            _ => self.clone(),
        }
    }
}

/// A type without its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TypeKey<'a> {
    Object(DefRef),
    Builtin(&'a str),
    Other,
}

impl<'a> TypeKey<'a> {
    pub fn of(value: &Value<'a>) -> Self {
        match value {
            Value::Object(def, _) => Self::Object(*def),
            Value::Builtin(name, _) => Self::Builtin(name),
            _ => Self::Other,
        }
    }
}

/// Something that syntax does to a value, which a type may define by a method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Element,
    Key,
    Index,
    Unwrap,
    Enter,
    Call,
    Construct,
}
