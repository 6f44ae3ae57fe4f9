//! The yes-or-no facts about a definition or an import.

use bincode::{Decode, Encode};

/// The commonest flags have the lowest bits, since a small number is stored in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Flags(u32);

bitflags::bitflags! {
    impl Flags: u32 {
        /// It is visible outside its module.
        const PUBLIC = 1;
        /// It has no body here, as an abstract method or a prototype has none.
        const DECLARATION = 1 << 1;
        /// No declaration introduces it. It comes of an assignment, a call, a key or a heading.
        const IMPLIED = 1 << 2;
        /// It is test code, though its file may not be.
        const TEST = 1 << 3;
        /// It is inside a function's body.
        const LOCAL = 1 << 4;
        /// It belongs to no instance.
        const STATIC = 1 << 5;
        /// It is a method that is read like a field.
        const PROPERTY = 1 << 6;
        /// It is another name for its `value`. If it is no type, it only hands on a definition of the same name.
        const ALIAS = 1 << 7;
        const DEPRECATED = 1 << 8;
        /// Its last parameter takes any number of arguments.
        const VARIADIC = 1 << 9;
        /// It holds only under a condition, such as `#if` or `try`. A definition gets this flag only if a namesake
        /// stands under another condition.
        const CONDITIONAL = 1 << 10;
        /// Neither it nor anything inside it is visible outside its file.
        const FILE_PRIVATE = 1 << 11;
        /// It is a field that is named after its type, and whose members count as its holder's.
        const EMBEDDED = 1 << 12;
        /// It is one of several parts of a type or method.
        const PARTIAL = 1 << 13;
        /// It opens no scope: its members are named as if they stood beside it.
        const UNSCOPED = 1 << 14;
        /// It is a class and also the only instance of that class.
        const SINGLETON = 1 << 15;
        /// It is the singleton that the name of the class around it stands for.
        const COMPANION = 1 << 16;
        /// It is a field that can also be called as a method, or a method that can also be read as a field.
        const ACCESSOR = 1 << 17;
        /// It is a static method that can also be called as a member of its first argument.
        const EXTENSION = 1 << 18;
        /// It implements a member of an interface, and is reached only through that interface.
        const EXPLICIT_IMPLEMENTATION = 1 << 19;
        /// It is named like a constructor, but runs at the end of an instance's life.
        const FINALISER = 1 << 20;
        /// Its name is computed when the program runs.
        const COMPUTED_NAME = 1 << 21;
        /// It is in the outermost namespace, or adds to a library, wherever it is written.
        const GLOBAL = 1 << 22;
        /// It is a field for which a library generates getters, setters and a builder, or a class of such fields.
        const GENERATED_ACCESSORS = 1 << 23;
        /// It is its whole file, and has its name from the file's.
        const WHOLE_FILE = 1 << 24;
        /// It is a variable that takes the member of the same name out of a value.
        const TAKEN = 1 << 25;
        /// It is conditional, and a plain build on Linux leaves it out.
        const UNUSUAL = 1 << 26;
    }
}

impl Flags {
    pub const NONE: Self = Self::empty();

    /// Whether any of `flags` is set.
    pub fn has(self, flags: Self) -> bool {
        self.intersects(flags)
    }

    /// These flags if `condition` holds, and otherwise none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}
