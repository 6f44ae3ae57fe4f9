//! How libraries and frameworks refer to code by strings and by the places of files.

use crate::word::{WordList, Words};

/// Functions that find a definition by its name.
pub const LOOK_UPS: WordList = WordList(
    "url_for reverse getattr hasattr setattr patch attrgetter order_by values values_list only defer F send \
    public_send try respond_to method spyOn stub receive method_exists call_user_func getMethod getDeclaredMethod \
    getField getDeclaredField GetMethod GetProperty MethodByName FieldByName dlsym",
);
/// What follows the name of such a function where it is called.
pub const LOOK_UP_CALLS: Words = &["(", " :", ".object("];
/// What stands before a name that is passed as a method.
pub const METHOD_AS_BLOCK: &str = "&:";
/// The signs of a line that finds by its name what is otherwise compiled away.
pub const COMPILED_LOOK_UPS: Words = &["ByName(", "dlsym(", "GetProcAddress(", "#[", "Selector("];
/// What joins the steps of a query, as in `parcel__ships_on__lt`.
pub const QUERY_STEP: &str = "__";
/// How a line starts whose string is the title of a test.
pub const TEST_TITLES: Words = &["describe(", "it(", "test(", "describe ", "it "];
/// The signs, in the head of a class, that some of its methods are generated or delegated.
pub const GENERATED_METHODS: Words = &[" by ", "@Data", "@Getter", "@Value", "record "];
/// The file in which `crates/show` names a method of a class.
pub const ROUTES_FILE: &str = "routes.rb";
/// The last word of that class's name, which a route leaves out.
pub const CONTROLLER: &str = "controller";
/// The folders from which code names a template.
pub const VIEW_FOLDERS: Words = &["views", "templates"];
/// Folders whose files tell how things once were.
pub const HISTORY_FOLDERS: Words = &["migrations", "migrate", ".changeset"];

/// The path of the script of a component whose markup has a file of its own.
pub fn script_beside(markup_path: &str) -> Option<String> {
    markup_path.strip_suffix(".html").map(|stem| format!("{stem}.ts"))
}

/// The built-in type whose keys are the fields of a model. Its argument is the model, or a query or a row of it.
pub const ROW: &str = "<row>";
