//! How a programming language describes itself to this crate.

use std::borrow::Cow;
use std::sync::LazyLock;

use bumpalo::Bump;
use cx_facts::{Body, Outline};
use cx_language::Lang;

use crate::builder::{Builder, Jumps, Visit};
use crate::conditions::Conditions;
use crate::tree::{Grammar, Node, Tree};

pub struct Extractor {
    pub grammar: &'static LazyLock<Grammar>,
    /// Reads any node, be it an expression, a statement or a declaration.
    pub visit: Visit,
    /// Reads a whole file from its root node.
    pub read_file: fn(&mut Builder<'_>, Node<'_>),
    /// Rewrites what the grammar cannot read. Every offset must stay as it is.
    pub prepare: fn(&str) -> Cow<'_, str>,
    /// Finds the conditional parts of a text that the grammar does not show, such as the branches of `#if`.
    pub conditions: fn(&str) -> Conditions,
    /// Only a language whose variables take their types from assignments needs these.
    pub jumps: Jumps,
    /// Reads what the file says about HTTP routes, once its names are read.
    pub read_routes: fn(&mut Builder<'_>, Node<'_>),
}

impl Extractor {
    /// An extractor that parses the text as it is, and visits each node at its top level.
    pub const fn new(grammar: &'static LazyLock<Grammar>, visit: Visit) -> Self {
        Self {
            grammar,
            visit,
            read_file: |b, root| b.read_children(root),
            prepare: |text| Cow::Borrowed(text),
            conditions: |_| Conditions::default(),
            jumps: Jumps { statements: &[], blocks: &[] },
            read_routes: |_, _| {},
        }
    }

    /// An extractor for a template, whose `read_file` finds and parses the code in it.
    pub const fn of_template(
        grammar: &'static LazyLock<Grammar>,
        visit: Visit,
        read_file: fn(&mut Builder<'_>, Node<'_>),
    ) -> Self {
        Self { read_file, prepare: |_| Cow::Borrowed(""), ..Self::new(grammar, visit) }
    }

    /// Gives nothing if parsing takes too long.
    pub fn extract(&self, path: &str, lang: Lang, text: &str) -> Option<(Outline, Body)> {
        let tree = Tree::parse(self.grammar, &(self.prepare)(text))?;
        let arena = Bump::new();
        let mut builder = Builder::new(text, tree.comments());
        builder.path = path;
        builder.arena = Some(&arena);
        builder.visitor = Some(self.visit);
        builder.typing = lang.spec().types.typing;
        builder.jumps = self.jumps;
        builder.conditions = (self.conditions)(text);
        (self.read_file)(&mut builder, tree.root());
        (self.read_routes)(&mut builder, tree.root());
        Some(builder.finish())
    }
}
