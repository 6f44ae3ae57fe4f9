//! The list of the languages whose names cx resolves. Each has a folder here, with its [`Rules`].

mod c;
mod csharp;
mod dart;
mod elixir;
mod go;
mod java;
mod kotlin;
mod lua;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod swift;
mod terraform;
mod typescript;

use cx_language::Lang;
use cx_store::Index;

use crate::resolver::{Neutral, Resolver, Rules};

pub fn rules_of(lang: Lang) -> &'static dyn Rules {
    registered(lang).unwrap_or(&Neutral)
}

fn registered(lang: Lang) -> Option<&'static dyn Rules> {
    Some(match lang {
        Lang::C => &c::C,
        Lang::Cpp => &c::CPP,
        Lang::CSharp => &csharp::CSharp,
        Lang::Dart => &dart::Dart,
        Lang::Elixir => &elixir::Elixir,
        Lang::Lua => &lua::Lua,
        Lang::ObjectiveC => &c::ObjectiveC,
        Lang::Terraform => &terraform::Terraform,
        Lang::Go => &go::Go,
        Lang::Java => &java::Java,
        Lang::Kotlin => &kotlin::Kotlin,
        Lang::Php => &php::Php,
        Lang::Python => &python::Python,
        Lang::Ruby => &ruby::Ruby,
        Lang::Rust => &rust::Rust,
        Lang::Scala => &scala::Scala,
        Lang::Shell => &shell::Shell,
        Lang::Swift => &swift::Swift,
        Lang::TypeScript | Lang::JavaScript | Lang::Vue | Lang::Svelte | Lang::Astro => &typescript::TypeScript,
        _ => return None,
    })
}

/// A resolver that knows the rules of every language.
pub fn resolver_for(index: &Index) -> Resolver<'_> {
    Resolver::new(index, rules_of)
}

#[cfg(test)]
mod tests {
    use cx_language::{Lang, Word};

    /// The syntax crate has the same test of its extractors, so a language has both or neither.
    #[test]
    fn exactly_the_languages_with_references_have_rules() {
        for &lang in Lang::ALL {
            assert_eq!(super::registered(lang).is_some(), lang.has_references(), "{lang}");
        }
    }
}
