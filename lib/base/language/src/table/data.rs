//! Schemas, settings, markup and prose, in which cx reads no uses of names.

use crate::choices::Content;
use crate::spec::Spec;
use crate::word::Words;

const fn format(content: Content, extensions: Words) -> Spec {
    let mut row = Spec::DEFAULT;
    row.content = content;
    row.files.extensions = extensions;
    row
}

pub const fn proto() -> Spec {
    let mut row = format(Content::Schema, &["proto"]);
    row.files.output_mark = Some("pb");
    row
}

pub const fn sql() -> Spec {
    let mut row = format(Content::Schema, &["sql"]);
    row.files.are_database_schemas = true;
    row
}

pub const fn markdown() -> Spec {
    format(Content::Prose, &["md", "markdown", "mdx"])
}

pub const fn yaml() -> Spec {
    let mut row = format(Content::Settings, &["yaml", "yml"]);
    row.frameworks.have_own_expressions = true;
    row
}

pub const fn toml() -> Spec {
    let mut row = format(Content::Settings, &["toml"]);
    row.files.have_descriptions = true;
    row
}

pub const fn json() -> Spec {
    let mut row = format(Content::Settings, &["json", "jsonc", "json5"]);
    row.files.may_be_minified = true;
    row.files.have_descriptions = true;
    row
}

pub const fn xml() -> Spec {
    let mut row = format(Content::Settings, &["xml", "xsd", "svg"]);
    // Qt's translation files have TypeScript's extension.
    row.files.shared_extensions = Some((&["ts"], |text| text.starts_with("<?xml")));
    row.files.may_be_docs = true;
    row.files.have_descriptions = true;
    row
}

pub const fn html() -> Spec {
    let mut row = format(Content::Markup, &["html", "htm"]);
    row.files.may_be_docs = true;
    row
}

pub const fn css() -> Spec {
    let mut row = format(Content::Styles, &["css", "scss", "less"]);
    row.files.may_be_minified = true;
    row
}

pub const fn text() -> Spec {
    let mut row = format(Content::Unknown, &[]);
    row.files.may_be_docs = true;
    row
}
