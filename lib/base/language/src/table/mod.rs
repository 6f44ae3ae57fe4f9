//! The list of languages, and the questions that are asked of several columns or rows.

mod c;
mod csharp;
mod dart;
mod data;
mod elixir;
mod go;
mod jvm;
mod lua;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;
mod terraform;
mod web;

use crate::choices::{Checking, Content, Imports};
use crate::spec::Spec;
use crate::word::Word;

macro_rules! languages {
    ($($variant:ident $name:literal $row:expr,)*) => {
        crate::words! {
            /// A file's language, whether or not cx parses it.
            #[derive(bincode::Encode, bincode::Decode)]
            Lang { $($variant = $name),* }
        }

        static ROWS: [Spec; Lang::ALL.len()] = [$($row),*];
    };
}

// The index stores a language by its position here, so a new one goes last.
languages! {
    Go "go" go::go(),
    Rust "rust" rust::rust(),
    Python "python" python::python(),
    Java "java" jvm::java(),
    TypeScript "typescript" web::typescript(),
    JavaScript "javascript" web::javascript(),
    C "c" c::c(),
    Cpp "cpp" c::cpp(),
    CSharp "csharp" csharp::csharp(),
    Kotlin "kotlin" jvm::kotlin(),
    Ruby "ruby" ruby::ruby(),
    Php "php" php::php(),
    Swift "swift" swift::swift(),
    Scala "scala" jvm::scala(),
    Shell "shell" shell::shell(),
    Vue "vue" web::vue(),
    Svelte "svelte" web::svelte(),
    Proto "proto" data::proto(),
    Sql "sql" data::sql(),
    Markdown "markdown" data::markdown(),
    Yaml "yaml" data::yaml(),
    Toml "toml" data::toml(),
    Json "json" data::json(),
    Xml "xml" data::xml(),
    Html "html" data::html(),
    Css "css" data::css(),
    Text "text" data::text(),
    Astro "astro" web::astro(),
    Dart "dart" dart::dart(),
    ObjectiveC "objc" c::objective_c(),
    Lua "lua" lua::lua(),
    Elixir "elixir" elixir::elixir(),
    Terraform "terraform" terraform::terraform(),
}

impl Lang {
    /// The language of a file that no row claims.
    pub const UNKNOWN: Self = Self::Text;

    #[inline]
    pub fn spec(self) -> &'static Spec {
        &ROWS[self as usize]
    }

    /// The first language whose row passes `test`.
    pub fn find(test: impl Fn(&Spec) -> bool) -> Option<Self> {
        Self::ALL.iter().copied().find(|lang| test(lang.spec()))
    }

    /// The language whose syntax the calls in a file have, be it code or a template.
    pub fn of_calls_in(self, path: &str) -> Self {
        let embedded = Self::find(|spec| spec.files.template_ending.is_some_and(|ending| path.ends_with(ending)));
        // Most templates write their arguments as Python does.
        embedded.unwrap_or(if self.has_references() { self } else { Self::Python })
    }

    /// Whether code in one language can name definitions in the other.
    #[inline]
    pub fn mixes_with(self, other: Self) -> bool {
        self.spec().family == other.spec().family && (self == other || self.spec().family.is_some())
    }

    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }

    /// Whether cx reads the uses of names in it.
    #[inline]
    pub fn has_references(self) -> bool {
        self.spec().content == Content::Code
    }

    /// Whether it defines things for programs to use, as opposed to settings, markup or prose.
    pub fn is_code(self) -> bool {
        matches!(self.spec().content, Content::Code | Content::Schema)
    }

    /// Whether written types are checked, so that another one can break a caller.
    pub fn checks_types(self) -> bool {
        self.spec().types.checking != Checking::Unchecked
    }

    #[inline]
    pub fn package_is_folder(self) -> bool {
        self.spec().modules.imports == Imports::Folder
    }

    /// Whether the file at `path`, which is in this language, has markup around its code.
    pub fn has_markup(self, path: &str) -> bool {
        let files = &self.spec().files;
        files.are_components || files.markup_ending.is_some_and(|ending| path.ends_with(ending))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_rows_claim_an_extension() {
        for &lang in Lang::ALL {
            for extension in lang.spec().files.extensions {
                assert_eq!(Lang::find(|spec| spec.files.extensions.contains(extension)), Some(lang), "{extension}");
            }
        }
    }
}
