//! The table of languages.

mod word;

pub use word::Word;

words! {
    /// A file's language, whether or not cx parses it.
    #[derive(bincode::Encode, bincode::Decode)]
    Lang {
        Go = "go", Rust = "rust", Python = "python", Java = "java", TypeScript = "typescript",
        JavaScript = "javascript", C = "c", Cpp = "cpp", CSharp = "csharp", Kotlin = "kotlin", Ruby = "ruby",
        Php = "php", Swift = "swift", Scala = "scala", Shell = "shell", Vue = "vue", Svelte = "svelte",
        Proto = "proto", Sql = "sql", Markdown = "markdown", Yaml = "yaml", Toml = "toml", Json = "json",
        Xml = "xml", Html = "html", Css = "css", Text = "text",
    }
}
