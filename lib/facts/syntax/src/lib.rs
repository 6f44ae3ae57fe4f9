//! From source code to facts. This is the only crate with grammars; each language has a folder.
//!
//! Internal to cx: the API may change in any release.

mod build_file;
mod builder;
mod c;
mod conditions;
mod csharp;
mod finish;
mod flow;
mod go;
mod java;
mod kotlin;
mod outlines;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod scripts;
mod shell;
mod swift;
mod tree;
mod typescript;

use std::borrow::Cow;

use cx_facts::{Body, Outline};
use cx_language::Lang;
use cx_text::classify;

use builder::Builder;
use tree::{Grammar, Node, Tree};

pub use tree::use_fast_allocator;

/// Larger files are plain text.
pub const MAX_PARSED_BYTES: usize = 4 << 20;

/// Enough for the extractors to recurse through the deepest tree that they are given.
pub const STACK_BYTES: usize = 256 << 20;

type Extractor = fn(&mut Builder<'_>, Node<'_>);

fn support(lang: Lang, path: &str) -> Option<(&'static Grammar, Extractor)> {
    Some(match lang {
        Lang::Go => (&go::GRAMMAR, go::extract),
        Lang::Java => (&java::GRAMMAR, java::extract),
        Lang::Python => (&python::GRAMMAR, python::extract),
        Lang::Rust => (&rust::GRAMMAR, rust::extract),
        Lang::TypeScript if classify::extension_of(path) == "tsx" => (&typescript::TSX, typescript::extract),
        Lang::TypeScript => (&typescript::TYPESCRIPT, typescript::extract),
        Lang::JavaScript => (&typescript::JAVASCRIPT, typescript::extract),
        Lang::C => (&c::GRAMMAR, c::extract),
        Lang::CSharp => (&csharp::GRAMMAR, csharp::extract),
        Lang::Kotlin => (&kotlin::GRAMMAR, kotlin::extract),
        Lang::Php => (&php::GRAMMAR, php::extract),
        Lang::Ruby => (&ruby::GRAMMAR, ruby::extract),
        Lang::Scala => (&scala::GRAMMAR, scala::extract),
        Lang::Shell => (&shell::GRAMMAR, shell::extract),
        Lang::Swift => (&swift::GRAMMAR, swift::extract),
        Lang::Cpp => (&c::CPP, c::extract),
        Lang::Vue | Lang::Svelte => (&typescript::TYPESCRIPT, typescript::extract),
        _ => return None,
    })
}

pub fn has_grammar(lang: Lang) -> bool {
    support(lang, "").is_some()
}

/// The facts of a file; `None` if cx has no grammar for it, or it is past the limits of size or time.
/// Call it on a thread with [`STACK_BYTES`] of stack.
pub fn extract(path: &str, lang: Lang, text: &str) -> Option<(Outline, Body)> {
    if text.len() > MAX_PARSED_BYTES {
        return None;
    }
    let Some((grammar, extractor)) = support(lang, path) else {
        let mut facts = outlines::extract(lang, path, text);
        let readers =
            [go::manifest::read_build_file, rust::manifest::read_build_file, typescript::manifest::read_build_file];
        if let Some(file) = readers.iter().find_map(|read| read(cx_record::path::name_of(path), text)) {
            file.add_to(&mut facts.get_or_insert_default().0);
        }
        return facts;
    };
    let code = match lang {
        Lang::Vue | Lang::Svelte => scripts::only(text),
        Lang::C | Lang::Cpp => c::prepare(text),
        Lang::CSharp => csharp::prepare(text),
        Lang::Kotlin => kotlin::prepare(text),
        _ => Cow::Borrowed(text),
    };
    let tree = Tree::parse(grammar, &code)?;
    let mut builder = Builder::new(text, tree.comments());
    builder.typing = flow::Typing::of(lang);
    if matches!(lang, Lang::C | Lang::Cpp | Lang::CSharp | Lang::Swift) {
        builder.conditions = conditions::Conditions::of_directives(text);
    }
    extractor(&mut builder, tree.root());
    Some(builder.finish())
}
