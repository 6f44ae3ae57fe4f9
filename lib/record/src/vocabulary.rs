//! The closed sets of words that records use.
//!
//! The index stores a word by its position, so reordering a set changes the index format.

use bincode::{Decode, Encode};

/// One of a closed set of words.
pub trait Word: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn as_str(self) -> &'static str;

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.as_str() == text)
    }
}

macro_rules! words {
    ($(#[$doc:meta])* $set:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
        pub enum $set { $($variant),* }

        impl Word for $set {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

words! {
    /// What a name or match does where it stands. Results are listed in this order.
    Role {
        Definition = "definition", Declaration = "declaration", Implementation = "implementation",
        Call = "call", Write = "write", Type = "type", Reference = "reference", Import = "import",
        String = "string", Comment = "comment", Text = "text", Context = "context",
    }
}

words! {
    /// What a definition defines.
    Kind {
        Function = "function", Method = "method", Constructor = "constructor", Struct = "struct", Class = "class",
        Interface = "interface", Trait = "trait", Enum = "enum", Variant = "variant", Type = "type", Field = "field",
        Constant = "constant", Variable = "variable", Parameter = "parameter", TypeParameter = "type_parameter",
        Module = "module", Macro = "macro", Impl = "impl", Table = "table", Section = "section", Key = "key",
        File = "file",
    }
}

words! {
    /// What a file is for. Results are listed in this order.
    Area {
        Source = "source", Test = "test", Config = "config", Generated = "generated", Vendored = "vendored",
        Doc = "doc",
    }
}

words! {
    /// What a task needs a piece of code for. A pack has a group for each.
    Purpose {
        Edit = "edit", Read = "read", Caller = "caller", Test = "test", Pattern = "pattern", Background = "background",
    }
}

words! {
    /// How sure a resolution is, surest first.
    Confidence { Exact = "exact", Likely = "likely", Name = "name" }
}

words! {
    /// What a change does to a symbol or file. Results are listed in this order.
    ChangeKind {
        Signature = "signature", Renamed = "renamed", Deleted = "deleted", Modified = "modified", Added = "added",
        Moved = "moved",
    }
}

words! {
    /// A file's language, whether or not cx parses it.
    Lang {
        Go = "go", Rust = "rust", Python = "python", Java = "java", TypeScript = "typescript",
        JavaScript = "javascript", C = "c", Cpp = "cpp", CSharp = "csharp", Kotlin = "kotlin", Ruby = "ruby",
        Php = "php", Swift = "swift", Scala = "scala", Shell = "shell", Vue = "vue", Svelte = "svelte",
        Proto = "proto", Sql = "sql", Markdown = "markdown", Yaml = "yaml", Toml = "toml", Json = "json",
        Xml = "xml", Html = "html", Css = "css", Text = "text",
    }
}

impl Kind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Struct | Self::Class | Self::Interface | Self::Trait | Self::Enum | Self::Type)
    }

    /// Whether definitions of this kind hold other definitions.
    pub fn is_container(self) -> bool {
        self.is_type() || matches!(self, Self::Module | Self::Impl | Self::Table | Self::Section | Self::Key)
    }
}

impl Role {
    pub fn defines(self) -> bool {
        matches!(self, Self::Definition | Self::Declaration)
    }
}
