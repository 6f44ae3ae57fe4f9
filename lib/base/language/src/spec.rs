//! The columns of the table: what cx must know of a language, apart from its grammar and its rules for names.
//!
//! A field is named for what it means in any language, and the value after it is its default.

use crate::choices::{
    Accessors, Checking, Construction, Content, Family, Fixtures, Imports, Parameters, Typing, Visibility,
};
use crate::word::Words;

/// Declares a struct, and a constant `DEFAULT` of it.
macro_rules! with_defaults {
    ($($(#[$doc:meta])* struct $group:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty = $default:expr,)*
    })*) => {$(
        $(#[$doc])*
        pub struct $group { $($(#[$field_doc])* pub $field: $type,)* }

        impl $group {
            pub const DEFAULT: Self = Self { $($field: $default,)* };
        }
    )*};
}

with_defaults! {
    /// One row of the table.
    struct Spec {
        content: Content = Content::Code,
        family: Option<Family> = None,
        files: Files = Files::DEFAULT,
        tests: Tests = Tests::DEFAULT,
        modules: Modules = Modules::DEFAULT,
        declarations: Declarations = Declarations::DEFAULT,
        members: Members = Members::DEFAULT,
        types: Types = Types::DEFAULT,
        calls: Calls = Calls::DEFAULT,
        frameworks: Frameworks = Frameworks::DEFAULT,
    }

    /// Which files are in the language, and what they are for.
    struct Files {
        /// In lower case, without the dot.
        extensions: Words = &[],
        /// Other languages' extensions, and the test of a file's text that claims the file for this one.
        shared_extensions: Option<(Words, TextTest)> = None,
        /// The programs that a `#!` line may name, without their versions.
        interpreters: Words = &[],
        may_be_minified: bool = false,
        /// In a folder of documents, such a file is one of them.
        may_be_docs: bool = false,
        /// Its files are tools beside the product, and their paths start from wherever they are run.
        are_scripts: bool = false,
        /// Each file is a script with markup around it.
        are_components: bool = false,
        are_database_schemas: bool = false,
        /// The ending of those of its files that are mostly markup.
        markup_ending: Option<&'static str> = None,
        /// The ending of templates that embed it, and write their calls as it does.
        template_ending: Option<&'static str> = None,
        /// Code is generated from it, in files whose paths hold this.
        output_mark: Option<&'static str> = None,
        /// A build file in it may have a `description`.
        have_descriptions: bool = false,
        /// Macros are expanded before it is compiled, so cx may misread what follows one.
        have_text_macros: bool = false,
    }

    /// How a test file is told, beyond the [conventions](crate::conventions::files) of all languages.
    struct Tests {
        /// Whole file stems, in lower case.
        stems: Words = &[],
        stem_starts: Words = &[],
        stem_endings: Words = &[],
        /// The endings of a test class's name, which is also its file's.
        class_endings: Words = &[],
        /// Folders whose own files all serve tests.
        folders: Words = &[],
        /// What only a test has in its first lines.
        imports: Words = &[],
        fixtures: Option<Fixtures> = None,
    }

    /// How one file reaches the definitions of another.
    struct Modules {
        imports: Imports = Imports::ByName,
        visibility: Visibility = Visibility::Modifiers,
        /// A name from another module must be imported.
        need_imports: bool = false,
        /// The files of a folder see each other's names, and importers know them by the folder's name.
        share_folder: bool = false,
        /// A file may well depend on another that it does not import.
        sees_without_imports: bool = false,
        /// A global that some file declares makes no dependency on that file.
        have_ambient_globals: bool = false,
        /// Likewise for a macro that is not imported.
        have_ambient_macros: bool = false,
        /// A module, or an object that serves as one, is commonly passed around as a value.
        are_values: bool = false,
        /// An import is tried from the importer's folder even if it does not start with a dot.
        search_own_folder: bool = false,
        /// Imports stand in a block, of which each line counts as a statement.
        imports_by_line: bool = false,
        /// The file that makes its folder a package, and passes on all that it imports.
        package_file: Option<&'static str> = None,
        /// The ending of files that have imports which they do not write.
        implicit_imports_ending: Option<&'static str> = None,
        /// If there are any, the opening comment of every file is about its package, and starts with one of these.
        package_comment_starts: Words = &[],
        /// How the statements start that export something.
        export_starts: Words = &[],
    }

    /// How a declaration is written.
    struct Declarations {
        parameters: Parameters = Parameters::NameColonType,
        /// The type of a result stands before the name.
        result_comes_first: bool = false,
        /// Where no result is written there is none, rather than an inferred one.
        omit_empty_result: bool = false,
        /// Whether the text of a first parameter declares the receiver. The flag is false for a free function.
        is_receiver: fn(&str, bool) -> bool = |_, _| false,
        /// How a method starts whose receiver is declared before its name.
        receiver_start: Option<&'static str> = None,
        /// The marks, besides `...`, of a parameter that takes all further arguments.
        rest_start: Option<&'static str> = None,
        rest_ending: Option<&'static str> = None,
        /// The parameters after such a mark can only be given by name.
        rest_ends_positions: bool = false,
        /// A parameter has a label before its name, and the labels of a call choose the function.
        have_labels: bool = false,
        /// The brackets after a class's name hold its bases.
        bases_in_brackets: bool = false,
        /// The brackets after a variant's name hold types alone.
        variants_are_tuples: bool = false,
        /// A function may be declared in one place and defined in another.
        have_prototypes: bool = false,
        /// One symbol may be declared with several signatures.
        overloads_are_one_symbol: bool = false,
        /// Declarations of one name are one symbol even if they are of different kinds.
        merge_across_kinds: bool = false,
        /// The marks that may end a name, and make it another.
        name_endings: &'static [char] = &[],
        /// How a line starts that decorates the declaration below it.
        decorator_starts: Words = &[],
        /// Whether the decorator of this name may supply a function's arguments itself.
        may_supply_arguments: TextTest = |_| false,
    }

    /// How the members of a type are defined and found.
    struct Members {
        /// Inside a type, its members are named without a receiver.
        are_in_scope: bool = false,
        /// Methods come from blocks that implement a trait, for any type, and are never inherited.
        come_from_traits: bool = false,
        /// A method that declares its receiver extends that type.
        may_be_extensions: bool = false,
        /// A member of the workspace may be asked of a value whose type is a library's.
        may_join_foreign_types: bool = true,
        /// The keys of an exported or returned literal are members, though no type declares them.
        may_be_literal_keys: bool = false,
        /// The key of a literal or a named argument may mean a method.
        keys_may_mean_methods: bool = true,
        /// A field is never called, and a method after a dot always is.
        fields_differ_from_methods: bool = false,
        /// An implementation repeats the exact types of the method's parameters and result.
        overrides_are_exact: bool = false,
        /// An override may add optional parameters, though types are checked.
        overrides_may_add_optional: bool = false,
        /// No keyword says that a class is abstract.
        abstract_is_unmarked: bool = false,
        /// The variants of an enum are in the scope around it.
        variants_are_unscoped: bool = false,
        /// A wildcard import may bring the variants of an enum.
        variants_are_importable: bool = false,
    }

    /// How types are written, checked and converted.
    struct Types {
        typing: Typing = Typing::Static,
        checking: Checking = Checking::Nominal,
        construction: Construction = Construction::Unchecked,
        /// What opens a list of type arguments.
        bracket: char = '<',
        /// A generic type may be written without its arguments.
        may_omit_arguments: bool = false,
        /// A literal starts with its whole type, as `[]Item{` does.
        start_literals: bool = false,
        /// Whether a value of the first written type passes for the second. Each is given as its words and marks.
        coerces: fn(&[String], &[String]) -> bool = |from, to| from.concat().eq_ignore_ascii_case(&to.concat()),
        /// A number passes for one of another type.
        convert_numbers: bool = true,
        /// A value of a named type may pass for a number or a text.
        convert_to_plain: bool = false,
        /// A type may define conversions that no call spells.
        have_user_conversions: bool = true,
    }

    /// How a call is written.
    struct Calls {
        /// What stands between the name of an argument and its value.
        name_mark: Option<char> = None,
        /// The mark, besides `...`, of an argument that stands for several.
        spread_start: Option<&'static str> = None,
        /// The mark of an argument or parameter that is a block, and takes no position.
        block_start: Option<&'static str> = None,
        /// If there are any, arguments need no brackets, and then run to one of these or to the end of the line.
        bare_argument_ends: Words = &[],
        take_trailing_closure: bool = false,
        /// Named arguments that no parameter takes become one positional map.
        collect_unknown_names: bool = false,
        ignore_extra_arguments: bool = false,
        ignore_missing_arguments: bool = false,
        /// Only a value stands before a dot. A module or a type has another mark.
        dot_is_for_values: bool = false,
        /// A method that is called on its type may still get its receiver unasked.
        have_class_methods: bool = false,
        /// An asynchronous function does nothing until it is awaited.
        async_is_lazy: bool = false,
        /// A function may give several results, and its caller must take each.
        have_several_results: bool = false,
        /// The arguments of a macro may be `key = value`.
        macros_take_keys: bool = false,
        /// What follows the name of a class to construct it.
        constructor_method: Option<&'static str> = None,
        /// The keywords by which a constructor calls another of its own class, and one of the superclass.
        own_constructor: &'static str = "this",
        super_constructor: &'static str = "super",
        /// The keyword that calls the overridden method without naming it.
        bare_super: Option<&'static str> = None,
    }

    /// How reflection, templates and the common frameworks use names where no compiler sees them.
    struct Frameworks {
        /// A running program seldom finds a definition by its name.
        names_are_compiled_away: bool = false,
        /// A string directly in a class is apt to name a member.
        class_strings_name_members: bool = false,
        /// So is a key or a named argument, as in a query of a database.
        keys_name_members: bool = false,
        /// A literal such as `:name` stands for any method, even a private one.
        have_symbols: bool = false,
        /// A string may name a definition by its module, as `"shop.tax.vat"` does.
        have_dotted_paths: bool = false,
        /// A format string may name a constant in braces.
        formats_capture_names: bool = false,
        /// Its definitions serve as tags and their attributes, which may be spelled `<price-tag>`.
        have_components: bool = false,
        /// Any variable of a component may be one of its attributes.
        variables_are_props: bool = false,
        /// In its markup, single braces hold code.
        braces_hold_code: bool = false,
        /// The expressions in its settings belong to some tool, and never name the workspace's code.
        have_own_expressions: bool = false,
        /// What a template leaves off a getter's name.
        getter_starts: Words = &[],
        /// What a use may leave off the end of a class's name, or off the start of a method's.
        optional_class_ending: Option<&'static str> = None,
        optional_method_start: Option<&'static str> = None,
        accessors: Option<Accessors> = None,
        /// What stands before a name of which a framework makes a member.
        member_directives: Words = &[],
        /// That member goes to another type than the one around the directive.
        directives_serve_other_type: bool = false,
    }
}

type TextTest = fn(&str) -> bool;
