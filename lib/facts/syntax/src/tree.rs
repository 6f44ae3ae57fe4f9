//! A syntax tree copied out of tree-sitter into one array: quick to walk, free of comments, and of bounded depth.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use tree_sitter::{Language, ParseOptions, Parser};

/// Nodes below this depth become siblings, so that the extractors' recursion is bounded.
const MAX_DEPTH: usize = 1000;
const MAX_PARSE_TIME: Duration = Duration::from_secs(10);
/// The parser gets its input in pieces, since it may ask for nothing else while it recovers from errors.
const PIECE_BYTES: usize = 4096;

/// Has tree-sitter allocate through mimalloc, which is quicker with its many small nodes.
///
/// # Safety
/// No parser or tree may exist yet, and no other thread may be running.
pub unsafe fn use_fast_allocator() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: the four functions are one allocator with C's semantics, and the caller promises that nothing was
    // allocated by the previous one.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Named,
    Token,
    Comment,
    /// No extractor asks for these.
    Punctuation,
}

pub struct Grammar {
    language: Language,
    kinds: Vec<(String, Class)>,
    fields: Vec<String>,
}

impl Grammar {
    pub fn new(language: impl Into<Language>) -> Self {
        let language: Language = language.into();
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            let class = match name {
                "comment" | "line_comment" | "block_comment" | "html_comment" | "multiline_comment" => Class::Comment,
                "(" | ")" | "{" | "}" | "]" | "\"" | "\n" => Class::Punctuation,
                _ if language.node_kind_is_named(id) => Class::Named,
                _ => Class::Token,
            };
            (name.to_owned(), class)
        };
        let field = |id: u16| language.field_name_for_id(id).unwrap_or_default().to_owned();
        let kinds = (0..language.node_kind_count() as u16).map(kind).collect();
        let fields = (0..=language.field_count() as u16).map(field).collect();
        Self { language, kinds, fields }
    }

    /// Error nodes have an id past the grammar's own.
    fn kind(&self, id: u16) -> (&str, Class) {
        self.kinds.get(usize::from(id)).map_or(("ERROR", Class::Named), |(name, class)| (name, *class))
    }
}

struct Raw {
    kind: u16,
    field: u16,
    start: u32,
    end: u32,
    /// The index of the first node that is not below this one.
    after: u32,
}

pub struct Tree {
    grammar: &'static Grammar,
    nodes: Vec<Raw>,
    comments: Vec<Range<u32>>,
    pub has_errors: bool,
}

impl Tree {
    /// `None` if parsing takes too long.
    pub fn parse(grammar: &'static Grammar, text: &str) -> Option<Self> {
        thread_local! {
            static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
        }
        let deadline = Instant::now() + MAX_PARSE_TIME;
        let is_late = || Instant::now() > deadline;
        let mut read = |at: usize, _| match text.as_bytes().get(at..) {
            Some(rest) if !is_late() => &rest[..rest.len().min(PIECE_BYTES)],
            _ => &[],
        };
        let mut check = |_: &_| if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&grammar.language).ok()?;
            parser.reset();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut check)))
        });
        parsed.filter(|_| !is_late()).map(|parsed| Self::flatten(grammar, &parsed))
    }

    fn flatten(grammar: &'static Grammar, parsed: &tree_sitter::Tree) -> Self {
        let root = parsed.root_node();
        let mut nodes = Vec::<Raw>::with_capacity(root.descendant_count());
        let mut comments = Vec::new();
        let mut open = Vec::new();
        let mut cursor = parsed.walk();
        'walk: loop {
            let node = cursor.node();
            let kind = node.kind_id();
            match grammar.kind(kind).1 {
                Class::Punctuation => {}
                Class::Comment => comments.push(node.start_byte() as u32..node.end_byte() as u32),
                class => {
                    let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
                    // An empty node is one that the parser made up to recover from an error.
                    if start < end || nodes.is_empty() {
                        let field = cursor.field_id().map_or(0, u16::from);
                        nodes.push(Raw { kind, field, start, end, after: nodes.len() as u32 + 1 });
                        if class == Class::Named && cursor.goto_first_child() {
                            open.push(nodes.len() - 1);
                            continue;
                        }
                    }
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { break 'walk };
                cursor.goto_parent();
                if open.len() < MAX_DEPTH {
                    nodes[parent].after = nodes.len() as u32;
                }
            }
        }
        Self { grammar, nodes, comments, has_errors: root.has_error() }
    }

    /// Moves every offset, for a fragment that was parsed apart from its file.
    pub fn shift(&mut self, by: i64) {
        let shifted = |offset: u32| (i64::from(offset) + by).max(0) as u32;
        self.nodes.iter_mut().for_each(|node| (node.start, node.end) = (shifted(node.start), shifted(node.end)));
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    pub fn comments(&self) -> Vec<Range<u32>> {
        self.comments.clone()
    }
}

/// Nodes that can be gone through more than once.
pub trait Nodes<'t>: Iterator<Item = Node<'t>> + Clone {}

impl<'t, T: Iterator<Item = Node<'t>> + Clone> Nodes<'t> for T {}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: u32,
}

impl<'t> Node<'t> {
    fn raw(self) -> &'t Raw {
        &self.tree.nodes[self.index as usize]
    }

    pub fn kind(self) -> &'t str {
        self.tree.grammar.kind(self.raw().kind).0
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn is_named(self) -> bool {
        self.tree.grammar.kind(self.raw().kind).1 == Class::Named
    }

    pub fn start(self) -> u32 {
        self.raw().start
    }

    pub fn end(self) -> u32 {
        self.raw().end
    }

    pub fn range(self) -> Range<u32> {
        self.start()..self.end()
    }

    /// The name of the field that this node fills in its parent; empty if none.
    pub fn field_name(self) -> &'t str {
        &self.tree.grammar.fields[usize::from(self.raw().field)]
    }

    /// The children, keywords and operators included.
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone {
        let at = move |index: u32| (index < self.raw().after).then_some(Self { tree: self.tree, index });
        std::iter::successors(at(self.index + 1), move |child| at(child.raw().after))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tokens().filter(|child| child.is_named())
    }

    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.tokens().find(|child| child.field_name() == name)
    }

    pub fn fields(self, name: &'t str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.field_name() == name)
    }

    /// The children of the field `name`.
    pub fn items(self, name: &str) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.field(name).into_iter().flat_map(Self::children)
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.is(kind))
    }

    /// The first named child after the token `kind`, for a grammar that gives it no field.
    pub fn after(self, kind: &str) -> Option<Self> {
        self.tokens().skip_while(|child| !child.is(kind)).skip(1).find(|child| child.is_named())
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }
}
