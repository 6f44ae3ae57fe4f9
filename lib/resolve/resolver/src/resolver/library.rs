//! What cx knows of a standard library: just enough for a type of the workspace to be followed through it.
//!
//! Each language has a table, `library.txt`, whose lines read `TYPES | MEMBERS | SIGNATURE`.
//!
//! - A line `= GROUP | TYPES` names several types at once.
//!   The groups in angle brackets are those of [`Group`].
//! - The type `-` holds free functions, and `*` what any value has.
//! - In a signature `$0` is the receiver's first type argument, `Self` the receiver, `?` unknown, and a single
//!   capital a type that the arguments determine. `X` and `Y` are also set by explicit type arguments. `This` is the
//!   receiver as the workspace has it, which may be of a subtype.
//! - `(a, b) -> c` is a function, `(a, b)` a tuple, `Name<a>` an instance, and `type<a>` the class of `a`.
//!   `all<a, b>` has the members of both, and `keys<name<a>>` takes a value whose member `name` is an `a`.
//! - The members `for`, `key`, `[]`, `await`, `with` and `()` are operators. `for` and `[]` default to `$0`.
//! - The member `is` says that the type counts as another, `extends` lists its supertypes from the nearest up, and
//!   `open` says that it may hold any member at all.

use std::sync::OnceLock;

use cx_text::names::is_listed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Meaning, Operator, Param, Value, Values};

/// The groups of types that the resolver itself asks about.
#[derive(Clone, Copy)]
pub enum Group {
    /// `<root>`: so many types extend these that it says nothing of a type's overloads.
    Root,
    /// `<text>`
    Text,
    /// `<number>`
    Number,
    /// `<array>`: its element is part of a signature, and it can stand for all the arguments of a variadic parameter.
    Array,
    /// `<list>`: its element chooses among overloads, as that of an array does.
    List,
}

#[derive(Default)]
struct Table {
    groups: FxHashMap<&'static str, &'static str>,
    /// By type and member.
    signatures: FxHashMap<(&'static str, &'static str), &'static str>,
    members: FxHashSet<&'static str>,
}

pub struct Library {
    text: &'static str,
    table: OnceLock<Table>,
}

impl Library {
    /// A signature with its explicit type arguments filled in.
    pub fn applied<'a>(signature: &Value<'a>, args: &[Value<'a>]) -> Value<'a> {
        signature.substitute(&Vec::from_iter(b"XY".map(Param::Free).into_iter().zip(args.iter().cloned())))
    }

    pub const fn new(text: &'static str) -> Self {
        Self { text, table: OnceLock::new() }
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let mut table = Table::default();
            let groups = self.text.lines().filter_map(|line| line.strip_prefix("= ")?.split_once(" | "));
            table.groups.extend(groups);
            for line in self.text.lines() {
                let [types, members, signature] = line.split('|').collect::<Vec<_>>()[..] else { continue };
                let types = types.split_whitespace().map(|name| table.groups.get(name).copied().unwrap_or(name));
                for owner in types.flat_map(str::split_whitespace) {
                    table.signatures.extend(members.split_whitespace().map(|member| ((owner, member), signature)));
                }
                table.members.extend(members.split_whitespace());
            }
            table
        })
    }

    fn entry<'a>(&self, owner: &'a str, args: &Values<'a>, member: &str) -> Option<Value<'a>> {
        let mut rest: &'static str = self.table().signatures.get(&(owner, member))?;
        Some(parse(&mut rest, &Value::Builtin(owner, args.clone())))
    }

    pub fn is_in(&self, group: Group, value: &Value<'_>) -> bool {
        let group = match group {
            Group::Root => "<root>",
            Group::Text => "<text>",
            Group::Number => "<number>",
            Group::Array => "<array>",
            Group::List => "<list>",
        };
        let Value::Builtin(name, _) = value else { return false };
        self.table().groups.get(group).is_some_and(|types| is_listed(types, name))
    }

    /// Whether two lists of parameters have the same types, as far as can be told.
    pub fn is_same_list<'a>(&self, ours: &[Value<'a>], theirs: &[Value<'a>]) -> bool {
        let is_open = |value: &Value<'_>| matches!(value, Value::Unknown | Value::Param(_));
        let agree = |(one, other): (&Value<'a>, &Value<'a>)| {
            if !one.is_same_type(other) {
                return is_open(one) || is_open(other);
            }
            let has_parts = matches!(one, Value::Tuple(_)) || self.is_in(Group::Array, one);
            !has_parts || self.is_same_list(one.args(), other.args())
        };
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(agree)
    }

    /// Whether some library type has a member of this name, so that a use on an unknown value may well be that.
    pub fn has_member(&self, name: &str) -> bool {
        self.table().members.contains(name)
    }

    /// Whether a value of this type is known to have no members from the workspace.
    pub fn is_closed(&self, name: &str) -> bool {
        !self.table().signatures.contains_key(&(name, "open"))
    }

    pub fn lists(&self, owner: &str, member: &str) -> bool {
        member != "open" && self.table().signatures.contains_key(&(owner, member))
    }

    pub fn has_supertypes(&self, name: &str) -> bool {
        self.table().signatures.contains_key(&(name, "extends"))
    }

    /// How many steps up from `name` the type `ancestor` is, if it is known to be a supertype.
    pub fn distance(&self, name: &str, ancestor: &str) -> Option<u32> {
        let supertypes = self.table().signatures.get(&(name, "extends"))?.split_whitespace();
        (1..).zip(supertypes).find(|(_, supertype)| *supertype == ancestor).map(|(steps, _)| steps)
    }

    /// An instance of the library type `name`.
    pub fn normalise<'a>(&self, name: &'a str, args: Values<'a>) -> Value<'a> {
        self.entry(name, &args, "is").unwrap_or(Value::Builtin(name, args))
    }

    pub fn member<'a>(&self, owner: &'a str, args: &Values<'a>, name: &'a str) -> Meaning<'a> {
        let known =
            self.entry(owner, args, name).or_else(|| self.universal(&Value::Builtin(owner, args.clone()), name));
        known.map_or_else(|| Meaning::outside(name), Meaning::Value)
    }

    /// A member that every value has.
    pub fn universal<'a>(&self, receiver: &Value<'a>, name: &str) -> Option<Value<'a>> {
        let mut rest: &'static str = self.table().signatures.get(&("*", name))?;
        Some(parse(&mut rest, receiver))
    }

    pub fn function<'a>(&self, name: &str) -> Option<Value<'a>> {
        self.entry("-", &Values::default(), name)
    }

    pub fn operate<'a>(&self, owner: &'a str, args: &Values<'a>, operator: Operator) -> Option<Value<'a>> {
        let (member, gives_first) = match operator {
            Operator::Element => ("for", true),
            Operator::Index => ("[]", true),
            Operator::Key => ("key", false),
            Operator::Unwrap => ("await", false),
            Operator::Enter => ("with", false),
            Operator::Call | Operator::Construct => ("()", false),
        };
        self.entry(owner, args, member).or_else(|| args.first().filter(|_| gives_first).cloned())
    }
}

/// Skips `token` if it comes next, and says whether it did.
fn eat(rest: &mut &'static str, token: &str) -> bool {
    let Some(after) = rest.trim_start().strip_prefix(token) else { return false };
    *rest = after;
    true
}

fn parse_list<'a>(rest: &mut &'static str, close: &str, receiver: &Value<'a>) -> Values<'a> {
    let mut values = Vec::new();
    while !rest.is_empty() && !eat(rest, close) {
        values.push(parse(rest, receiver));
        eat(rest, ",");
    }
    values.into()
}

fn parse<'a>(rest: &mut &'static str, receiver: &Value<'a>) -> Value<'a> {
    if eat(rest, "(") {
        let parts = parse_list(rest, ")", receiver);
        return if eat(rest, "->") {
            Value::Function(parts, parse(rest, receiver).into())
        } else {
            Value::Tuple(parts)
        };
    }
    let text = rest.trim_start();
    let (word, after) =
        text.split_at(text.find([',', '<', '>', ')', ' ']).unwrap_or(text.len()).max(1).min(text.len()));
    *rest = after;
    match word.as_bytes() {
        b"?" => Value::Unknown,
        b"Self" => receiver.clone(),
        b"This" => Value::Param(Param::Receiver),
        b"type" if eat(rest, "<") => {
            Value::Type(parse_list(rest, ">", receiver).first().cloned().unwrap_or_default().into())
        }
        b"all" if eat(rest, "<") => Value::union(parse_list(rest, ">", receiver).iter().cloned()),
        [b'$', digit] => receiver.arg(usize::from(digit - b'0')),
        [letter] => Value::Param(Param::Free(*letter)),
        _ => Value::Builtin(word, if eat(rest, "<") { parse_list(rest, ">", receiver) } else { Values::default() }),
    }
}
