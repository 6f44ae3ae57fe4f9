//! The values of those columns of the table that have more than a yes or a list to say.

use crate::word::Words;

/// What a file in the language holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// Definitions and their uses, both of which cx reads.
    Code,
    /// Definitions, whose uses cx does not read.
    Schema,
    /// Keys with values.
    Settings,
    Prose,
    /// Tags, with text between them.
    Markup,
    Styles,
    /// Anything that no other row claims.
    Unknown,
}

/// Languages whose code can name each other's definitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    C,
    Jvm,
    Web,
}

/// How an import spells the file that it means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Imports {
    /// It names a package or a namespace, or else spells the file's whole name.
    ByName,
    /// A path without the extension, from the importer's folder or from an alias.
    RelativePath,
    /// A path without the extension, from the importer's folder or from one with this name.
    LoadPath(&'static str),
    /// Folders and a stem, joined by dots. Each leading dot goes one folder up.
    Dotted,
    /// A path through a tree of modules, each of which its parent declares with this keyword.
    Tree(&'static str),
    /// The name of the project, then the path of a folder. That folder is the package, and is never a value.
    Folder,
}

/// What keeps a definition from other files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    /// A modifier makes it private.
    Modifiers,
    /// Likewise, and without a modifier only its package sees it.
    Package,
    /// Without a modifier, only its module and those below see it.
    Module,
    /// Without a capital letter, only its folder sees it.
    Capitals,
    /// Being static does, or being in no header.
    Linkage,
}

/// How a parameter is declared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameters {
    /// `count: int`
    NameColonType,
    /// `int count`
    TypeName,
    /// `count int`, where several names may share one type.
    NameType,
    /// `count`, or `count:` if it is given by name.
    Untyped,
    Undeclared,
}

/// Where variables get their types.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Typing {
    /// From their declarations.
    #[default]
    Static,
    /// From assignments, which must suit the first value.
    Inferred,
    /// From assignments of anything.
    Dynamic,
}

/// How written types are checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checking {
    /// By their names.
    Nominal,
    /// By their shapes, and they are gone when the program runs.
    Structural,
    /// By their names, but much code writes none.
    Optional,
    Unchecked,
}

/// How a value is made that must be given every required field of its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Construction {
    /// No field is required.
    Unchecked,
    /// `Type { field: value }`. A field under the `condition` is optional, and a line with `block` opens no literal.
    StructLiteral { condition: &'static str, block: &'static str },
    /// The `keyword`, then `Type { field = value }`. Only the fields with the `modifier` are required.
    Initialiser { keyword: &'static str, modifier: &'static str },
    /// `name: Interface = { field: value }`
    TypedObject,
    /// A class with one of the `markers` takes its fields as arguments, but for those that are `shared`.
    DataClass { markers: Words, shared: &'static str },
}

/// Values that a test asks for by the names of its parameters.
#[derive(Clone, Copy)]
pub struct Fixtures {
    /// The file whose fixtures serve all of its folder.
    pub shared_file: &'static str,
    /// How the name of a test starts.
    pub test_start: &'static str,
}

/// A library that generates the methods of a class from its fields.
#[derive(Clone, Copy)]
pub struct Accessors {
    /// What a file that uses the library holds.
    pub library: &'static str,
    /// What it puts before the name of a field.
    pub verbs: Words,
    pub other_methods: Words,
}
