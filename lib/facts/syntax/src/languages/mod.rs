//! The list of the languages that cx can read. Each has a folder or a file here.

mod c;
mod csharp;
mod dart;
mod elixir;
mod go;
mod if_directives;
mod java;
mod json;
mod kotlin;
mod lua;
mod markdown;
mod php;
mod proto;
mod python;
mod ruby;
mod rust;
mod scala;
mod shell;
mod sql;
mod swift;
mod terraform;
mod toml;
mod typescript;
mod yaml;

use cx_language::Lang;
use cx_text::classify::extension_of;

use crate::build_file::BuildFile;
use crate::builder::Builder;
use crate::extractor::Extractor;
use crate::keys::Format;

pub enum Reader {
    /// Reads definitions, imports and uses.
    Code(&'static Extractor),
    /// Reads definitions only.
    Outline(fn(&str) -> Option<Builder<'_>>),
    /// Reads the outer keys of a configuration.
    Keys(&'static Format),
}

pub fn reader(lang: Lang, path: &str) -> Option<Reader> {
    use Reader::{Code, Keys, Outline};
    Some(match lang {
        Lang::C => Code(&c::C),
        Lang::Cpp => Code(&c::CPP),
        Lang::CSharp => Code(&csharp::EXTRACTOR),
        Lang::Go => Code(&go::EXTRACTOR),
        Lang::Java => Code(&java::EXTRACTOR),
        Lang::JavaScript => Code(&typescript::JAVASCRIPT),
        Lang::Kotlin => Code(&kotlin::EXTRACTOR),
        Lang::Php => Code(&php::EXTRACTOR),
        Lang::Python => Code(&python::EXTRACTOR),
        Lang::Ruby => Code(&ruby::EXTRACTOR),
        Lang::Rust => Code(&rust::EXTRACTOR),
        Lang::Scala => Code(&scala::EXTRACTOR),
        Lang::Shell => Code(&shell::EXTRACTOR),
        Lang::Swift => Code(&swift::EXTRACTOR),
        Lang::TypeScript if extension_of(path) == "tsx" => Code(&typescript::TSX),
        Lang::TypeScript => Code(&typescript::TYPESCRIPT),
        Lang::Vue => Code(&typescript::VUE),
        Lang::Svelte => Code(&typescript::SVELTE),
        Lang::Astro => Code(&typescript::ASTRO),
        Lang::Dart => Code(&dart::EXTRACTOR),
        Lang::Elixir => Code(&elixir::EXTRACTOR),
        Lang::Lua => Code(&lua::EXTRACTOR),
        Lang::ObjectiveC => Code(&c::OBJECTIVE_C),
        Lang::Terraform => Code(&terraform::EXTRACTOR),
        Lang::Markdown => Outline(markdown::outline),
        Lang::Proto => Outline(proto::outline),
        Lang::Sql => Outline(sql::outline),
        Lang::Json => Keys(&json::FORMAT),
        Lang::Toml => Keys(&toml::FORMAT),
        Lang::Yaml => Keys(&yaml::FORMAT),
        _ => return None,
    })
}

/// If the file is a template, the language of its code and what reads it.
pub fn template(lang: Lang, path: &str, text: &str) -> Option<(Lang, &'static Extractor)> {
    let is_html = lang == Lang::Html;
    Some(match extension_of(path).as_str() {
        "php" if path.ends_with(".blade.php") => (Lang::Php, &php::BLADE),
        "erb" => (Lang::Ruby, &ruby::ERB),
        "razor" | "cshtml" => (Lang::CSharp, &csharp::RAZOR),
        _ if is_html && java::is_template(text) => (Lang::Java, &java::THYMELEAF),
        _ if is_html && typescript::is_angular_template(path, text) => (Lang::TypeScript, &typescript::ANGULAR),
        _ if (is_html || !lang.is_known()) && python::is_template(path, text) => (Lang::Python, &python::JINJA),
        _ => return None,
    })
}

/// Each takes the name and the text of a file, and gives nothing unless that is a build file of its language.
pub const BUILD_FILE_READERS: [fn(&str, &str) -> Option<BuildFile>; 6] = [
    dart::read_build_file,
    go::read_build_file,
    java::read_build_file,
    python::read_build_file,
    rust::read_build_file,
    typescript::read_build_file,
];

#[cfg(test)]
mod tests {
    use cx_language::{Lang, Word};

    /// The resolver has the same test of its rules, so a language has both or neither.
    #[test]
    fn exactly_the_languages_with_references_have_an_extractor() {
        for &lang in Lang::ALL {
            assert_eq!(crate::has_grammar(lang), lang.has_references(), "{lang}");
        }
    }
}
