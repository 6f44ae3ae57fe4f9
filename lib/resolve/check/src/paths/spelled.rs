//! The places that still spell a file which is gone: as a path, as a view or as a module.

use cx_language::conventions::files::{COMPILED_ENDING, INDEX_STEMS};
use cx_language::conventions::frameworks::VIEW_FOLDERS;
use cx_language::conventions::{keywords, markup};
use cx_language::{Imports, Lang};
use cx_record::path::{folder_of, is_within, join, name_of, stem_of};
use cx_record::{Confidence, Role};
use cx_resolver::Navigator;
use cx_store::{FileId, Index};
use cx_text::classify;
use cx_text::words::is_identifier_char;

use super::old_path::{OldPath, without_extension};
use crate::leftover::Spot;
use crate::names::definitions_named;
use crate::unparsed::{is_in_comment, is_prose, line_at, offsets_of};

/// The name of a module stands at most this far from the end of its import.
const MAX_IMPORT_BYTES: u32 = 400;

pub fn mentions_of(navigator: &Navigator<'_>, old: &OldPath) -> Vec<Spot> {
    let index = navigator.resolver.index;
    if old.file.is_some() {
        return Vec::new();
    }
    let module = old.module();
    let is_package_left =
        old.lang.package_is_folder() && old.neighbours(index).any(|file| index.info(file).lang == old.lang);
    let words = [Some(name_of(&old.path)), (!is_package_left).then(|| name_of(&module)), view_name(old)];
    let mut spots = Vec::new();
    for word in words.into_iter().flatten().filter(|word| !word.is_empty()) {
        for file in index.files_that_may_hold(word.as_bytes()).into_iter().filter(|file| !is_prose(index, *file)) {
            let text = index.source(file).text();
            for at in offsets_of(text, word) {
                let (before, after) = (&text[..at as usize], &text[at as usize + word.len()..]);
                let start = &before[before.trim_end_matches(is_path_char).len()..];
                let mention = Mention { index, navigator, old, file, at, before, start, word, after };
                spots.extend(mention.judge().map(|confidence| Spot { file, at, confidence }));
            }
        }
    }
    spots
}

fn is_path_char(c: char) -> bool {
    is_identifier_char(c) || "./\\:@~$-".contains(c)
}

/// What code calls the file if it is a template.
fn view_name(old: &OldPath) -> Option<&str> {
    let is_view = old.path.split('/').any(|folder| VIEW_FOLDERS.contains(&folder));
    let is_markup = old.lang.spec().files.markup_ending.is_some_and(|ending| old.path.ends_with(ending));
    (is_view && (is_markup || !old.lang.has_references())).then(|| bare_name(&old.path))
}

/// A file's name without any extension, or the underscore of a partial template.
fn bare_name(path: &str) -> &str {
    name_of(path).trim_start_matches('_').split('.').next().unwrap_or_default()
}

/// A word in a file that may be the end of the old path.
struct Mention<'c, 'a> {
    index: &'a Index,
    navigator: &'c Navigator<'a>,
    old: &'c OldPath,
    file: FileId,
    at: u32,
    before: &'c str,
    /// The end of `before` that belongs to the same path.
    start: &'c str,
    word: &'c str,
    after: &'c str,
}

impl Mention<'_, '_> {
    fn lang(&self) -> Lang {
        self.index.info(self.file).lang
    }

    fn line(&self) -> &str {
        line_at(self.index, self.file, self.at)
    }

    fn judge(&self) -> Option<Confidence> {
        let &Self { index, old, file, at, before, start, word, after, .. } = self;
        let span = index.facts(file).span_at(at);
        let is_comment = span.map_or_else(|| is_in_comment(index, file, at), |span| span.role == Role::Comment);
        if is_comment && !self.line().starts_with(markup::EMBED_DIRECTIVE) {
            return None;
        }
        let is_dotted = old.lang.spec().modules.imports == Imports::Dotted;
        let is_in_name = before.ends_with('-') || after.starts_with(['-', '/']) && !is_dotted;
        if is_in_name || start.contains("://") {
            None
        } else if word == name_of(&old.path) {
            let goes_on = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_identifier_char));
            self.as_path(&format!("{start}{word}"), &old.path).filter(|_| !before.ends_with('.') && !goes_on)
        } else if view_name(old) == Some(word) {
            self.is_view().then_some(Confidence::Likely)
        } else {
            self.as_module()
        }
    }

    /// Whether it is a whole string that names the template, as in `render "posts/row"` or `view('pages.copy')`.
    fn is_view(&self) -> bool {
        let &Self { index, old, before, start, .. } = self;
        let folder = folder_of(&old.path);
        let is_quoted =
            self.after.starts_with(['"', '\'']) && before[..before.len() - start.len()].ends_with(['"', '\'']);
        let is_in_folder = match start.replace('.', "/").trim_matches('/') {
            "" => folder == folder_of(index.path(self.file)),
            spelled => VIEW_FOLDERS.iter().any(|top| folder.ends_with(&format!("{top}/{spelled}"))),
        };
        is_quoted && is_in_folder && !old.neighbours(index).any(|other| bare_name(index.path(other)) == self.word)
    }

    /// `spelled` has slashes, and `own` is the old path in the same form: with or without its extension.
    fn as_path(&self, spelled: &str, own: &str) -> Option<Confidence> {
        let &Self { index, old, file, .. } = self;
        let spelled = spelled.rsplit(':').next().unwrap_or(spelled).replace('\\', "/");
        if index.root_of(file) == old.root && join(folder_of(index.path(file)), &spelled) == own {
            return Some(Confidence::Exact);
        }
        let starts_from_file = self.lang().has_references() && !self.lang().spec().files.are_scripts;
        if starts_from_file && spelled.starts_with('.') {
            return None;
        }
        let parts = spelled.split('/').skip_while(|part| part.is_empty() || part.starts_with(['.', '@', '~', '$']));
        let tail = Vec::from_iter(parts).join("/");
        // The import of a folder starts with the name of the project.
        let is_folder_import = old.lang.package_is_folder() && own != old.path && ends_with(&tail, own);
        let is_spelled = !tail.is_empty() && (ends_with(own, &tail) || is_folder_import);
        (is_spelled && !self.means_another(&tail, own)).then_some(Confidence::Likely)
    }

    /// Whether a file that is still there ends with `tail`, and is at least as likely to be meant as `own`.
    fn means_another(&self, tail: &str, own: &str) -> bool {
        let index = self.index;
        // A folder above the spelling is a likelier start for it than any other.
        let starts_above =
            |path: &str| is_within(index.path(self.file), path[..path.len() - tail.len()].trim_end_matches('/'));
        let is_own_likely = ends_with(own, tail) && starts_above(own);
        let mut forms = index.files().flat_map(|other| spelled_forms(index.path(other)));
        forms.any(|path| ends_with(path, tail) && (!is_own_likely || starts_above(path)))
    }

    /// The word is the last name of the module.
    fn as_module(&self) -> Option<Confidence> {
        let &Self { index, old, file, at, start, .. } = self;
        let (facts, imports) = (index.facts(file), old.lang.spec().modules.imports);
        let is_import = self.is_in_import();
        let is_text = facts.span_at(at).is_some() || !self.lang().has_references();
        let may_name_module = is_import && self.lang().mixes_with(old.lang) || is_text && !start.is_empty();
        let leads_somewhere =
            facts.refs_at(at).iter().any(|used| self.navigator.resolver.meaning(file, used.expr).inside().is_some());
        if imports == Imports::ByName || !may_name_module || leads_somewhere || is_replaced(index, old) {
            return None;
        }
        if matches!(imports, Imports::Dotted | Imports::Tree(_)) {
            return self.as_qualified_name(is_import);
        }
        let rest = self.after.trim_start_matches("/index").trim_start_matches(COMPILED_ENDING);
        let is_reached = start.contains('/') || old.is_importable_from(index, file);
        let is_code = is_import || start.starts_with(['.', '@', '~']);
        if !rest.starts_with(['"', '\'', '`']) || !is_reached || !is_code {
            return None;
        }
        self.as_path(&format!("{start}{}", self.word), &old.module())
    }

    fn is_in_import(&self) -> bool {
        let (facts, at) = (self.index.facts(self.file), self.at);
        let is_declared = |keyword| self.line().trim_end().ends_with(&format!("{keyword} {};", self.word));
        facts.outline.imports.iter().any(|it| (it.start..it.end).contains(&at) && it.end - at < MAX_IMPORT_BYTES)
            || facts.span_at(at).is_some_and(|span| span.role == Role::Import)
            || self.module_keyword().is_some_and(is_declared)
    }

    /// The keyword by which the file declares the modules below it, if it does.
    fn module_keyword(&self) -> Option<&'static str> {
        if let Imports::Tree(keyword) = self.lang().spec().modules.imports { Some(keyword) } else { None }
    }

    /// For a module that is spelled as `shop.tax` or `shop::tax`.
    fn as_qualified_name(&self, is_import: bool) -> Option<Confidence> {
        let &Self { index, old, file, word, .. } = self;
        let (module, path, line) = (old.module(), index.path(file), self.line().trim_start());
        if self.module_keyword().is_some_and(|keyword| line.contains(&format!("{keyword} "))) {
            let is_child = [folder_of(path), without_extension(path)].contains(&folder_of(&module));
            return is_child.then_some(Confidence::Likely);
        }
        let qualifier = if self.start.is_empty() && is_import {
            keywords::imported_from(line).filter(|from| from.split('.').next() != Some(word)).unwrap_or_default()
        } else {
            self.start
        };
        let spelled = with_slashes(qualifier, word);
        if !spelled.contains('/') {
            let is_defined = self.module_keyword().is_some() && !definitions_named(index, word, self.lang()).is_empty();
            return (is_import && !is_defined && old.is_importable_from(index, file)).then_some(Confidence::Likely);
        }
        self.as_path(&spelled, &module).filter(|_| is_import || old.lang.spec().modules.imports == Imports::Dotted)
    }
}

/// `./../shop/tax` for the qualifier `..shop.` and the name `tax`.
fn with_slashes(qualifier: &str, name: &str) -> String {
    let names = qualifier.trim_start_matches('.');
    let start = match qualifier.len() - names.len() {
        0 => String::new(),
        dots => format!("./{}", "../".repeat(dots - 1)),
    };
    let parts = names.split(['.', ':']).filter(|part| !part.is_empty() && !keywords::RELATIVE_STEPS.contains(part));
    start + &Vec::from_iter(parts.chain([name])).join("/")
}

/// Whether another file now answers to the same import.
fn is_replaced(index: &Index, old: &OldPath) -> bool {
    let module = old.module();
    let mut starts = vec![format!("{module}.")];
    starts.extend(INDEX_STEMS.iter().map(|stem| format!("{module}/{stem}.")));
    index.files_below(old.root, folder_of(&module)).map(|file| index.path(FileId(file))).any(|path| {
        starts.iter().filter_map(|start| path.strip_prefix(start)).any(|extension| !extension.contains('/'))
            && classify::lang_of(path, "").mixes_with(old.lang)
    })
}

fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// A path with and without its extension, and its folder if the file stands for that.
fn spelled_forms(path: &str) -> [&str; 3] {
    let bare = without_extension(path);
    [path, bare, if INDEX_STEMS.contains(&stem_of(path)) { folder_of(path) } else { bare }]
}
