//! The closed sets of words that records use.
//!
//! The index stores a word by its position, so reordering a set changes the index format.

use bincode::{Decode, Encode};
use cx_language::words;

words! {
    /// What a name or match does where it stands. Results are listed in this order.
    #[derive(Encode, Decode)]
    Role {
        Definition = "definition", Declaration = "declaration", Implementation = "implementation",
        Call = "call", Write = "write", Type = "type", Reference = "reference", Import = "import",
        String = "string", Comment = "comment", Text = "text", Context = "context",
    }
}

words! {
    /// What a definition defines.
    #[derive(Encode, Decode)]
    Kind {
        Function = "function", Method = "method", Constructor = "constructor", Struct = "struct", Class = "class",
        Interface = "interface", Trait = "trait", Enum = "enum", Variant = "variant", Type = "type", Field = "field",
        Constant = "constant", Variable = "variable", Parameter = "parameter", TypeParameter = "type_parameter",
        Module = "module", Macro = "macro", Impl = "impl", Table = "table", Section = "section", Key = "key",
        File = "file", Component = "component", Route = "route",
    }
}

words! {
    /// What a file is for. Results are listed in this order.
    #[derive(Encode, Decode)]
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
    #[derive(Encode, Decode)]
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
    /// How a record stands to the target of its query.
    Relation {
        /// For a record that only shares its output with related ones.
        None = "",
        // Steps in a call tree.
        Call = "call", Passed = "passed", Stored = "stored", Sent = "sent", Returned = "returned", Use = "use",
        // The hierarchy of types and methods.
        Subtype = "subtype", Supertype = "supertype", Overrides = "overrides", Overridden = "overridden",
        // How a member is used.
        Case = "case", Comparison = "comparison", Cast = "cast",
        // Other spellings of a name.
        Variant = "variant", FileName = "file_name",
        // Related files. The more particular come first.
        Header = "header", Source = "source", Generated = "generated", Origin = "origin", Test = "test",
        Tested = "tested", Wrapper = "wrapper", Interface = "interface", Implementation = "implementation",
        Guide = "guide", Importer = "importer", Import = "import", Mention = "mention", Cochange = "cochange",
        Similar = "similar", Namesake = "namesake", Neighbor = "neighbor",
        // The pattern that a file's siblings follow.
        Example = "example", Missing = "missing", Part = "part", Sibling = "sibling",
    }
}

impl Relation {
    /// Whether it tells of a step in a call tree, and so means nothing once a row has left the tree.
    pub fn is_call_step(self) -> bool {
        matches!(self, Self::Call | Self::Passed | Self::Stored | Self::Sent | Self::Returned | Self::Use)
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
