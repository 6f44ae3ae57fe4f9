//! C, C++ and Objective-C, read by one extractor. Nothing is preprocessed: the grammar sees the text without its directives and
//! without the macros that decorate declarations, and what it does not see is read token by token.

mod body;
mod conditionals;
mod constructions;
mod declarations;
mod declarators;
mod decorations;
mod macro_namespaces;
mod objective_c;
mod preprocessor;
mod scopes;
mod tokens;
mod types;

use std::borrow::Cow;

use crate::languages::if_directives;
use crate::prelude::*;
use tokens::{Place, Token};

pub static C: Extractor =
    Extractor { read_file, prepare, conditions: if_directives::conditions, ..Extractor::new(&GRAMMAR, body::visit) };
pub static CPP: Extractor = Extractor { grammar: &CPP_GRAMMAR, ..C };
pub static OBJECTIVE_C: Extractor = Extractor { grammar: &OBJECTIVE_C_GRAMMAR, prepare: objective_c::prepare, ..C };

static OBJECTIVE_C_GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_objc::LANGUAGE));
static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE));
static CPP_GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE));

fn read_file(b: &mut Builder<'_>, root: Node<'_>) {
    let tokens = placed_tokens(b.source);
    let runs = tokens.chunk_by(|one, next| one.place == next.place);
    let mut unparsed = runs.filter(|run| run[0].place != Place::Code).peekable();
    for node in root.children() {
        while let Some(run) = unparsed.next_if(|run| run[0].at < node.start()) {
            preprocessor::read(b, run);
        }
        b.read(node);
    }
    unparsed.for_each(|run| preprocessor::read(b, run));
    macro_namespaces::read_uses(b, &tokens);
}

/// The text that the grammar sees. Every offset stays as it is.
fn prepare(text: &str) -> Cow<'_, str> {
    let mut bytes = text.as_bytes().to_vec();
    for token in placed_tokens(text).iter().filter(|token| token.place != Place::Code) {
        bytes[token.at as usize..token.end() as usize].fill(b' ');
    }
    for (at, _) in text.match_indices("\\\n").chain(text.match_indices("\\\r\n")) {
        bytes[at] = b' ';
    }
    String::from_utf8(bytes).map_or(Cow::Borrowed(text), Cow::Owned)
}

fn placed_tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokens::split(text);
    conditionals::hide_clashing_branches(&mut tokens);
    decorations::hide(&mut tokens);
    tokens
}
