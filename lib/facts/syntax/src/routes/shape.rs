//! The few forms of code in which routes are declared, in any language.

use crate::tree::Node;

pub type ShapeOf = for<'t> fn(Node<'t>) -> Shape<'t>;

pub enum Shape<'t> {
    /// Also a decorator. The name is the last word of what is called.
    Call {
        receiver: Option<Node<'t>>,
        name: Node<'t>,
        arguments: Vec<Node<'t>>,
    },
    /// A variable, or a path to something, by its last word.
    Name(Node<'t>),
    /// A string, whose children are its text and the code inside it.
    Text,
    /// Two strings or lists that are joined.
    Sum(Node<'t>, Node<'t>),
    /// A list or a map, whose children are its items.
    List,
    /// A named argument, or an entry of a map.
    Pair(Node<'t>, Node<'t>),
    /// The decorators are those inside the node. Those that stand before it are nodes of the kind `decorator`.
    Function {
        decorators: Vec<Node<'t>>,
    },
    Class {
        decorators: Vec<Node<'t>>,
    },
    Assignment(Node<'t>, Node<'t>),
    Return(Node<'t>),
    /// Brackets, or anything else that only hands on a value.
    Wrapper(Node<'t>),
    Other,
}

impl<'t> Shape<'t> {
    /// A call of `callee`, which may be a member: its first child is then the receiver, and its last the name.
    pub fn call(
        callee: Option<Node<'t>>,
        is_member: fn(&str) -> bool,
        arguments: impl Iterator<Item = Node<'t>>,
    ) -> Self {
        let Some(callee) = callee else { return Self::Other };
        let receiver = callee.first().filter(|_| is_member(callee.kind()));
        let name = callee.children().last().filter(|_| receiver.is_some()).unwrap_or(callee);
        Self::Call { receiver, name, arguments: arguments.collect() }
    }

    pub fn last_name(path: Node<'t>) -> Self {
        Self::Name(path.children().last().unwrap_or(path))
    }

    pub fn of_one(make: fn(Node<'t>) -> Self, part: Option<Node<'t>>) -> Self {
        part.map_or(Self::Other, make)
    }

    /// The shape that two fields of a node make.
    pub fn of_two(make: fn(Node<'t>, Node<'t>) -> Self, node: Node<'t>, first: &str, second: &str) -> Self {
        node.field(first).zip(node.field(second)).map_or(Self::Other, |(first, second)| make(first, second))
    }
}
