//! What cx knows of a standard library: just enough for a type of the workspace to be followed through it.
//!
//! Each language has a table, `library.txt`, whose lines read `TYPES | MEMBERS | SIGNATURE`.
//!
//! - A line `= GROUP | TYPES` names several types at once.
//! - The type `-` holds free functions, and `*` what any value has.
//! - In a signature `$0` is the receiver's first type argument, `Self` the receiver, `?` unknown, and a single
//!   capital a type that the arguments determine. `X` is also set by an explicit type argument.
//!   `(a, b) -> c` is a function, `(a, b)` a tuple, and `Name<a>` an instance.
//! - The members `for`, `key`, `[]`, `await`, `with` and `()` are operators. `for` and `[]` default to `$0`.
//! - The member `is` says that the type counts as another, `extends` lists its supertypes from the nearest up, and
//!   `open` says that it may hold any member at all.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Meaning, Operator, Param, Value, Values};

type Table = (FxHashMap<(&'static str, &'static str), &'static str>, FxHashSet<&'static str>);

pub struct Library {
    text: &'static str,
    table: OnceLock<Table>,
}

impl Library {
    pub const fn new(text: &'static str) -> Self {
        Self { text, table: OnceLock::new() }
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let mut table = Table::default();
            let groups = self.text.lines().filter_map(|line| line.strip_prefix("= ")?.split_once(" | "));
            let groups: FxHashMap<_, _> = groups.collect();
            for line in self.text.lines() {
                let [types, members, signature] = line.split('|').collect::<Vec<_>>()[..] else { continue };
                let types = types.split_whitespace().map(|name| groups.get(name).copied().unwrap_or(name));
                for owner in types.flat_map(str::split_whitespace) {
                    table.0.extend(members.split_whitespace().map(|member| ((owner, member), signature)));
                }
                table.1.extend(members.split_whitespace());
            }
            table
        })
    }

    fn entry<'a>(&self, owner: &'a str, args: &Values<'a>, member: &str) -> Option<Value<'a>> {
        let mut rest: &'static str = self.table().0.get(&(owner, member))?;
        Some(parse(&mut rest, &Value::Builtin(owner, args.clone())))
    }

    /// Whether some library type has a member of this name, so that a use on an unknown value may well be that.
    pub fn has_member(&self, name: &str) -> bool {
        self.table().1.contains(name)
    }

    /// Whether a value of this type is known to have no members from the workspace.
    pub fn is_closed(&self, name: &str) -> bool {
        !self.table().0.contains_key(&(name, "open"))
    }

    pub fn has_supertypes(&self, name: &str) -> bool {
        self.table().0.contains_key(&(name, "extends"))
    }

    /// How many steps up from `name` the type `ancestor` is, if it is known to be a supertype.
    pub fn distance(&self, name: &str, ancestor: &str) -> Option<u32> {
        let supertypes = self.table().0.get(&(name, "extends"))?.split_whitespace();
        (1..).zip(supertypes).find(|(_, supertype)| *supertype == ancestor).map(|(steps, _)| steps)
    }

    /// An instance of the library type `name`.
    pub fn normalise<'a>(&self, name: &'a str, args: Values<'a>) -> Value<'a> {
        match self.entry(name, &args, "is") {
            Some(Value::Builtin("type", inner)) => Value::Type(inner.first().cloned().unwrap_or_default().into()),
            Some(other) => other,
            None => Value::Builtin(name, args),
        }
    }

    pub fn member<'a>(&self, owner: &'a str, args: &Values<'a>, name: &'a str) -> Meaning<'a> {
        let known =
            self.entry(owner, args, name).or_else(|| self.universal(&Value::Builtin(owner, args.clone()), name));
        known.map_or_else(|| Meaning::outside(name), Meaning::Value)
    }

    pub fn universal<'a>(&self, receiver: &Value<'a>, name: &str) -> Option<Value<'a>> {
        let mut rest: &'static str = self.table().0.get(&("*", name))?;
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

fn eat(rest: &mut &'static str, token: &str) -> bool {
    rest.trim_start().strip_prefix(token).map(|after| *rest = after).is_some()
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
        [b'$', digit] => receiver.arg(usize::from(digit - b'0')),
        [letter] => Value::Param(Param::Free(*letter)),
        _ => Value::Builtin(word, if eat(rest, "<") { parse_list(rest, ">", receiver) } else { Values::default() }),
    }
}
