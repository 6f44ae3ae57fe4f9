//! Reads text that no grammar has read: which files are prose, where a word stands, and what is open before it.

use cx_language::Content;
use cx_language::conventions::markup::{self, Pairs};
use cx_language::conventions::{files, frameworks};
use cx_record::Area;
use cx_record::path::{folder_of, name_of};
use cx_store::{FileId, Index};
use cx_text::classify;
use cx_text::words::is_identifier_char;

/// How far back the start of a template's expression or comment is looked for.
const MAX_LOOK_BACK_BYTES: u32 = 400;

/// Whether a file only tells of the code, or of how it once was.
pub fn is_prose(index: &Index, file: FileId) -> bool {
    let (info, path) = (index.info(file), index.path(file));
    let folders = folder_of(path).to_lowercase();
    let is_list_to_ignore = name_of(path).starts_with('.') && name_of(path).ends_with("ignore");
    matches!(info.area, Area::Doc | Area::Generated | Area::Vendored)
        || info.lang.spec().content == Content::Prose
        || folders.split('/').any(|folder| frameworks::HISTORY_FOLDERS.contains(&folder))
        || files::RECORD_EXTENSIONS.contains(&classify::extension_of(path))
        || is_list_to_ignore
        || classify::is_changelog(path) && !info.parsed
}

/// Whether all of a file is code that cx has parsed, as opposed to markup or settings.
pub fn is_parsed_code(index: &Index, file: FileId) -> bool {
    let info = index.info(file);
    info.parsed && info.lang.has_references() && !info.lang.has_markup(index.path(file))
}

/// Whether a place is in a template, and not in its script.
pub fn is_in_markup(index: &Index, file: FileId, at: u32) -> bool {
    !is_parsed_code(index, file) && !is_open(index.source(file).slice(0, at), &[("<script", "</script")])
}

/// The offsets at which `word` stands alone, or as one step of a query such as `parcel__ships_on__lt`.
pub fn offsets_of<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = u32> + 't {
    let found = memchr::memmem::find_iter(text.as_bytes(), word);
    found.filter(|&at| is_word_between(&text[..at], &text[at + word.len()..])).map(|at| at as u32)
}

fn is_word_between(before: &str, after: &str) -> bool {
    let step_before = before.strip_suffix(frameworks::QUERY_STEP).is_some_and(|it| it.ends_with(char::is_alphanumeric));
    let step_after = after.strip_prefix(frameworks::QUERY_STEP).is_some_and(|it| it.starts_with(char::is_alphanumeric));
    (step_before || !before.ends_with(is_identifier_char)) && (step_after || !after.starts_with(is_identifier_char))
}

/// The identifier that `text` ends with. It may be empty.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_identifier_char).len()..]
}

pub fn line_at(index: &Index, file: FileId, at: u32) -> &str {
    let source = index.source(file);
    source.line(source.line_of(at))
}

/// The text up to `at`, as far back as anything is looked for.
pub fn text_before(index: &Index, file: FileId, at: u32) -> &str {
    let text = index.source(file).text();
    &text[text.ceil_char_boundary(at.saturating_sub(MAX_LOOK_BACK_BYTES) as usize)..at as usize]
}

pub fn is_in_comment(index: &Index, file: FileId, at: u32) -> bool {
    let source = index.source(file);
    let line = source.slice(source.line_start(source.line_of(at)), at);
    let before = text_before(index, file, at);
    markup::COMMENT_LINE_STARTS.iter().any(|mark| line.trim_start().starts_with(mark))
        || markup::TRAILING_COMMENTS.iter().any(|mark| line.contains(mark))
        || is_open(before, markup::TEMPLATE_COMMENTS)
        || open_parts(before, markup::AMBIGUOUS_COMMENTS).any(|part| part.starts_with([' ', '\n', '*']))
}

/// Whether `text` ends inside the code of a template or of an interpolated string.
pub fn ends_in_expression(text: &str) -> bool {
    is_open(text, markup::EXPRESSIONS) || is_open(text, markup::INTERPOLATIONS)
}

/// Whether one of the pairs of marks is still open at the end of `text`.
pub fn is_open(text: &str, pairs: Pairs) -> bool {
    open_parts(text, pairs).next().is_some()
}

/// For each pair that is still open, what follows its opening mark.
fn open_parts(text: &str, pairs: Pairs) -> impl Iterator<Item = &str> {
    pairs.iter().filter_map(|(opening, closing)| Some(text.rsplit_once(opening)?.1).filter(|it| !it.contains(closing)))
}
