//! The marks of comments and of embedded code, for text that no grammar has read.

use crate::word::{WordList, Words};

/// Each mark that opens something, with the one that closes it.
pub type Pairs = &'static [(&'static str, &'static str)];

/// What holds code in a template.
pub const EXPRESSIONS: Pairs = &[("{{", "}}"), ("{%", "%}"), ("<%", "%>")];
/// What holds code in a string, or in the templates of PHP.
pub const INTERPOLATIONS: Pairs = &[("${", "}"), ("#{", "}"), ("{!!", "!!}"), ("<?", "?>")];
/// What holds code in markup, though it may be anything in other text.
pub const SCRIPTS: Pairs = &[("{", "}"), ("<?", "?>"), ("<script", "</script")];

pub const TEMPLATE_COMMENTS: Pairs = &[("<!--", "-->"), ("<%#", "%>"), ("{{--", "--}}"), ("@*", "*@")];
/// Comments only if white space or a star follows: `{#if` opens a Svelte block, and `dir/*` is a pattern.
pub const AMBIGUOUS_COMMENTS: Pairs = &[("{#", "#}"), ("/*", "*/")];
/// Those again with a space, and the comment of Handlebars.
pub const SPACED_COMMENTS: Pairs = &[("{# ", "#}"), ("/* ", "*/"), ("{{!", "}}")];
/// How a line starts that is a comment, or goes on with one.
pub const COMMENT_LINE_STARTS: Words = &["# ", "##", "//", "* ", "-- ", "; "];
/// What starts a comment after something else on its line.
pub const TRAILING_COMMENTS: Words = &[" # ", " // "];
/// Further marks of both kinds, for where a word that is missed costs less than one that is wrongly shown.
pub const RARER_COMMENT_LINE_STARTS: Words = &["/*", ";;"];
pub const RARER_TRAILING_COMMENTS: Words = &[" -- "];
/// A comment that names files which the build needs.
pub const EMBED_DIRECTIVE: &str = "//go:embed";

/// The comments and docstrings of code, which may describe it.
pub const DOC_LINE_STARTS: Words = &["//", "# "];
pub const DOC_BLOCKS: Pairs = &[("/*", "*/"), ("\"\"\"", "\"\"\"")];
/// How a line starts that is in such a comment.
pub const CODE_COMMENT_STARTS: Words = &["//", "/*", "* ", "*/", "# "];
/// The inline markup of such a comment.
pub const DOC_TAGS: Words = &["{@code ", "{@link "];
/// How a line starts that may stand above a generator's notice, or hold it.
pub const PREAMBLE_STARTS: Words = &["//", "#", "--", ";", "package ", "<?"];

/// The attributes of a tag that hold text or style.
pub const TEXT_ATTRIBUTES: WordList = WordList("class id style title alt placeholder href src type rel content");
/// How the name of an attribute starts whose value is code.
pub const BOUND_ATTRIBUTE_STARTS: Words = &[":", "@", "#", "[", "(", "*", "v-", "th:"];
/// How a literal starts that is a list of names.
pub const NAME_LIST_STARTS: Words = &["%i", "%I", "%w", "%W"];
/// What stands on both sides of a variable where a template introduces it.
pub const VARIABLE_BINDINGS: Pairs = &[("", " in "), (" as ", ""), ("|", "|"), ("set ", " "), ("$", "")];
