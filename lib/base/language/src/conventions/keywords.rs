//! Keywords, and the names that a language gives a meaning of its own.

use crate::word::{WordList, Words};

/// A word before the name in a declaration that changes how it may be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Modifier {
    Async,
    Static,
    Public,
    Protected,
    Private,
    FilePrivate,
}

impl Modifier {
    pub fn of(word: &str) -> Option<Self> {
        Some(match word {
            "async" => Self::Async,
            "static" => Self::Static,
            "pub" | "public" => Self::Public,
            "protected" => Self::Protected,
            "private" => Self::Private,
            "fileprivate" => Self::FilePrivate,
            _ => return None,
        })
    }
}

/// The words of a declaration that are no part of a type.
pub const NOT_IN_TYPES: WordList = WordList(
    "abstract async const constexpr default explicit export extern final friend inline internal mut native new \
    noexcept override partial private protected public readonly sealed static synchronized transient unsafe virtual \
    volatile",
);
/// What may follow the type of a result.
pub const AFTER_RESULT: Words = &[" where ", " throws", " {", " =", " `"];
/// What may stand before the parameters of a function that is a value.
pub const FUNCTION_STARTS: Words = &["async", "function"];
/// What stands on both sides of the parameters of a closure that has no brackets.
pub const CLOSURE_HEADS: &[(&str, char)] = &[("|", '|'), ("move |", '|'), ("lambda ", ':')];
/// What stands in a list of parameters without being one.
pub const PARAMETER_MARKERS: Words = &["*", "/", "void"];
/// How an argument ends that stands for several.
pub const SPREAD_ENDINGS: Words = &["...", "_*"];
/// How a line starts, and what it holds, if a brace on it opens a body rather than a closure.
pub const STATEMENT_STARTS: Words = &["if ", "else if ", "while ", "for ", "switch "];
pub const CLASS_KEYWORDS: Words = &["class ", "object "];
/// Keywords that look like attributes.
pub const LIKE_ATTRIBUTES: Words = &["#define", "@interface"];
/// The opening comment of a file ends here at the latest.
pub const PACKAGE_CLAUSE: &str = "\npackage ";
/// What a comment or an attribute holds if the definition below it is not to be used any more.
pub const DEPRECATION_MARKS: Words = &["Deprecated:", "DEPRECATED", "@deprecated", "@Deprecated", "#[deprecated"];

pub const AWAIT: &str = "await";
pub const RETURN: &str = "return";
pub const YIELD: &str = "yield ";
pub const MUTABLE: &str = "mut";
/// The one type that starts with a word and a space, as a parameter with a name does.
pub const CHANNEL: &str = "chan";
pub const EXPORT: &str = "export ";
/// The names under which a module's default export, and the module as a whole, are stored.
pub const DEFAULT_EXPORT: &str = "default";
pub const WHOLE_EXPORT: &str = "export=";
/// The names of a parameter that holds the receiver.
pub const RECEIVERS: Words = &["self", "cls"];
/// The modifier or annotation, in any case, of a method that overrides another.
pub const OVERRIDE: &str = "override";
/// What stands before the name of the overridden method in a call of it.
pub const SUPERS: Words = &["super", "parent", "base"];
/// The steps of a module's path that name no folder.
pub const RELATIVE_STEPS: Words = &["crate", "self", "super"];
/// How an import starts that is within the project.
pub const OWN_IMPORT_STARTS: Words = &[".", "~", "#", "$", "@/", "crate."];

pub const ENTRY_POINT: &str = "main";
/// The method that is called by the name of its class.
pub const INITIALISER: &str = "__init__";
/// Methods that construct, and so need not agree with those that they override.
pub const CONSTRUCTING_METHODS: Words = &[INITIALISER, "__new__", "initialize"];
/// The function by which a module offers any name.
pub const MODULE_FALLBACK: &str = "__getattr__";
/// The variable that lists what a module exports.
pub const EXPORT_LIST: &str = "__all__";
/// Words in the head of a class that has no instances of its own.
pub const ABSTRACT_CLASS: Words = &["abstract", "sealed", "ABC", "Protocol"];

/// Whether the text of a method without a body says that subclasses must supply one.
pub fn is_abstract_method(text: &str) -> bool {
    text.contains("abstract") || text.trim_end_matches([';', ' ']).ends_with("= 0")
}

/// The module in `from MODULE import name`.
pub fn imported_from(line: &str) -> Option<&str> {
    line.strip_prefix("from ")?.split_once(" import").map(|(module, _)| module)
}
