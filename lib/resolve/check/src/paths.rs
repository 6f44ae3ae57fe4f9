//! The imports and paths that still spell a file which was moved or deleted.

use cx_facts::Expr;
use cx_language::Lang;
use cx_record::path::{self, ancestors, folder_of, is_within, join, name_of, stem_of};
use cx_record::{Area, Confidence, Role};
use cx_store::{FileId, Index};
use cx_text::classify;
use cx_text::words::is_identifier_char;

use super::in_text::{is_in_comment, is_prose, occurrences};
use super::removed::definitions_named;
use cx_resolver::resolution::Navigator;
use cx_resolver::resolver::{Meaning, Value};
use cx_resolver::rules::{self, has_references};

/// The stems of files that stand for their folder.
const FOLDER_FILES: [&str; 3] = ["index", "mod", "__init__"];

/// Where a file was before the change.
#[derive(Clone, Debug)]
pub struct OldPath {
    pub root: usize,
    pub path: String,
    /// The file that is there now, if any.
    pub file: Option<FileId>,
}

/// An offset in a file, and how sure it is that what stands there is left over.
pub type Spelled = (FileId, u32, Confidence);

impl OldPath {
    /// `shown` is a path from the current folder.
    pub fn of(index: &Index, shown: &str) -> Option<Self> {
        let workspace = index.workspace();
        let whole = join(&path::to_text(&workspace.current), shown);
        let inside = |(root, folder): (usize, String)| {
            is_within(&whole, &folder).then(|| (root, whole[folder.len()..].trim_start_matches('/').to_owned()))
        };
        let folders = workspace.roots.iter().map(|root| join("", &path::to_text(&root.folder)));
        let (root, path) = folders.enumerate().filter_map(inside).min_by_key(|(_, path)| path.len())?;
        Some(Self { root, file: index.find_file(root, &path), path })
    }

    fn lang(&self) -> Lang {
        classify::lang_of(&self.path, "")
    }

    /// The path that imports spell: without the extension, or the folder for a file that stands for it.
    fn module(&self) -> String {
        let (folder, stem) = (folder_of(&self.path), stem_of(&self.path));
        if self.lang() == Lang::Go || FOLDER_FILES.contains(&stem) { folder.to_owned() } else { join(folder, stem) }
    }

    /// Whether an import in `file` could have reached it by its last name alone.
    pub fn is_importable_from(&self, index: &Index, file: FileId) -> bool {
        let module = self.module();
        let folder = folder_of(&module);
        let is_above = ancestors(folder_of(index.path(file))).any(|above| above == folder);
        match self.lang() {
            Lang::Python => {
                let is_package = index.find_file(self.root, &join(folder, "__init__.py")).is_some();
                !is_package
                    && (is_above || index.info(file).area != Area::Test || matches!(name_of(folder), "src" | "lib"))
            }
            Lang::Ruby => name_of(folder) == "lib" || folder == folder_of(index.path(file)),
            Lang::Rust => is_above || join(folder_of(index.path(file)), stem_of(index.path(file))) == folder,
            _ => false,
        }
    }

    /// Everything that names the file, which is gone.
    pub fn spellings(&self, navigator: &Navigator<'_>) -> Vec<Spelled> {
        let (index, module) = (navigator.resolver.index, self.module());
        let is_package_left = self.lang() == Lang::Go && self.has_folder(index);
        let words = [Some(name_of(&self.path)), Some(name_of(&module)).filter(|_| !is_package_left)];
        let mut found = Vec::new();
        for word in
            words.into_iter().chain([self.view_name()]).flatten().filter(|word| !word.is_empty() && self.file.is_none())
        {
            for file in index.files_that_may_hold(word.as_bytes()).into_iter().filter(|file| !is_prose(index, *file)) {
                let offsets = occurrences(index.source(file).text(), word);
                found.extend(offsets.filter_map(|at| Some((file, at, self.judge(navigator, file, at, word)?))));
            }
        }
        found
    }

    /// What code calls a template by: its name without any extension, or the underscore of a partial.
    fn view_name(&self) -> Option<&str> {
        let is_view = self.path.split('/').any(|folder| matches!(folder, "views" | "templates"));
        let is_markup = !has_references(self.lang()) || self.path.ends_with(".blade.php");
        name_of(&self.path).trim_start_matches('_').split('.').next().filter(|_| is_view && is_markup)
    }

    /// `start` and `word` are a whole string, as in `render "posts/row"` or `view('pages.copy')`.
    fn judge_view(&self, index: &Index, file: FileId, start: &str, word: &str) -> Option<Confidence> {
        let (folder, spelled) = (folder_of(&self.path), start.replace('.', "/"));
        let is_spelled = match spelled.trim_matches('/') {
            "" => folder == folder_of(index.path(file)),
            spelled => ["views", "templates"].iter().any(|top| folder.ends_with(&format!("{top}/{spelled}"))),
        };
        let mut beside = index.files_below(self.root, folder).map(|file| index.path(FileId(file)));
        let is_same = |path: &str| {
            folder_of(path) == folder && name_of(path).trim_start_matches('_').split('.').next() == Some(word)
        };
        (is_spelled && !beside.any(is_same)).then_some(Confidence::Likely)
    }

    fn has_folder(&self, index: &Index) -> bool {
        let folder = folder_of(&self.path);
        let mut below = index.files_below(self.root, folder).map(FileId);
        below.any(|file| folder_of(index.path(file)) == folder && index.info(file).lang == self.lang())
    }

    fn judge(&self, navigator: &Navigator<'_>, file: FileId, at: u32, word: &str) -> Option<Confidence> {
        let (index, source) = (navigator.resolver.index, navigator.resolver.index.source(file));
        let span = index.facts(file).span_at(at);
        let is_directive = source.line(source.line_of(at)).starts_with("//go:embed");
        if !is_directive && span.map_or_else(|| is_in_comment(index, file, at), |span| span.role == Role::Comment) {
            return None;
        }
        let is_in_path = |c: char| is_identifier_char(c) || "./\\:@~$-".contains(c);
        let (before, after) = (source.slice(0, at), &source.text()[at as usize + word.len()..]);
        let start = &before[before.trim_end_matches(is_in_path).len()..];
        let is_in_name = before.ends_with('-') || after.starts_with(['-', '/']) && self.lang() != Lang::Python;
        if is_in_name || start.contains("://") {
            None
        } else if word == name_of(&self.path) {
            let is_whole =
                !before.ends_with('.') && !after.strip_prefix('.').is_some_and(|it| it.starts_with(is_identifier_char));
            self.judge_path(index, file, &format!("{start}{word}"), &self.path).filter(|_| is_whole)
        } else if self.view_name() == Some(word) {
            let is_quoted =
                after.starts_with(['"', '\'']) && before[..before.len() - start.len()].ends_with(['"', '\'']);
            self.judge_view(index, file, start, word).filter(|_| is_quoted)
        } else {
            self.judge_module(navigator, file, at, start, word)
        }
    }

    /// `spelled` has slashes, and `own` is this path in the same form: with or without its extension.
    fn judge_path(&self, index: &Index, file: FileId, spelled: &str, own: &str) -> Option<Confidence> {
        let spelled = spelled.rsplit(':').next().unwrap_or(spelled).replace('\\', "/");
        if index.root_of(file) == self.root && join(folder_of(index.path(file)), &spelled) == own {
            return Some(Confidence::Exact);
        }
        let is_relative =
            spelled.starts_with('.') && has_references(index.info(file).lang) && index.info(file).lang != Lang::Shell;
        let tail = Vec::from_iter(
            spelled.split('/').skip_while(|part| part.is_empty() || part.starts_with(['.', '@', '~', '$'])),
        )
        .join("/");
        let ends_with = |path: &str, tail: &str| path == tail || path.ends_with(&format!("/{tail}"));
        // A Go import starts with the name of its module.
        let is_spelled = ends_with(own, &tail) || self.lang() == Lang::Go && own != self.path && ends_with(&tail, own);
        // A folder above the spelling is a likelier start for it than any other.
        let starts_above =
            |path: &str| is_within(index.path(file), path[..path.len() - tail.len()].trim_end_matches('/'));
        let means_another = || {
            let forms = index.files().flat_map(|other| spelled_forms(index.path(other)));
            forms
                .filter(|path| ends_with(path, &tail))
                .any(|path| starts_above(path) || !ends_with(own, &tail) || !starts_above(own))
        };
        (!is_relative && !tail.is_empty() && is_spelled && !means_another()).then_some(Confidence::Likely)
    }

    /// `word` is the module's last name, and `start` what the same token has before it.
    fn judge_module(
        &self,
        navigator: &Navigator<'_>,
        file: FileId,
        at: u32,
        start: &str,
        word: &str,
    ) -> Option<Confidence> {
        let (r, index) = (&navigator.resolver, navigator.resolver.index);
        let (facts, lang) = (index.facts(file), index.info(file).lang);
        let line = index.source(file).line(index.source(file).line_of(at)).trim_start();
        let is_import = facts
            .outline
            .imports
            .iter()
            .any(|import| (import.start..import.end).contains(&at) && import.end - at < 400)
            || facts.span_at(at).is_some_and(|span| span.role == Role::Import)
            || lang == Lang::Rust && line.trim_end().ends_with(&format!("mod {word};"));
        let is_text = facts.span_at(at).is_some() || !has_references(lang);
        let leads_somewhere = facts.refs_at(at).iter().any(|used| r.meaning(file, used.expr).inside().is_some());
        let is_by_path = matches!(self.lang(), Lang::Python | Lang::Ruby | Lang::Go | Lang::Rust)
            || rules::are_compatible(self.lang(), Lang::TypeScript);
        if !is_by_path
            || leads_somewhere
            || !(is_import && rules::are_compatible(lang, self.lang()) || is_text && !start.is_empty())
        {
            return None;
        }
        let module = self.module();
        let is_replaced = ["", "/index", "/mod", "/__init__"].iter().any(|end| {
            let files = index.files_below(self.root, folder_of(&module)).map(|file| index.path(FileId(file)));
            files.into_iter().any(|path| {
                path.strip_prefix(&format!("{module}{end}.")).is_some_and(|rest| {
                    !rest.contains('/') && rules::are_compatible(classify::lang_of(path, ""), self.lang())
                })
            })
        });
        let after = &index.source(file).text()[at as usize + word.len()..];
        if is_replaced {
            return None;
        }
        match self.lang() {
            Lang::Python | Lang::Rust => {
                let qualifier = if start.is_empty() && is_import { imported_from(line, word) } else { start };
                let dots = qualifier.len() - qualifier.trim_start_matches('.').len();
                let relative = if dots > 0 { format!("./{}", "../".repeat(dots - 1)) } else { String::new() };
                let parts = qualifier[dots..]
                    .split(['.', ':'])
                    .filter(|part| !matches!(*part, "" | "crate" | "self" | "super"));
                let spelled = relative + &Vec::from_iter(parts.chain([word])).join("/");
                let is_alone = !spelled.contains('/');
                let is_defined = lang == Lang::Rust && !definitions_named(index, word, lang).is_empty();
                if lang == Lang::Rust && line.contains("mod ") {
                    let [beside, below] = [folder_of(index.path(file)), index.path(file).trim_end_matches(".rs")];
                    return [beside, below].contains(&folder_of(&module)).then_some(Confidence::Likely);
                } else if is_alone {
                    return (is_import && !is_defined && self.is_importable_from(index, file))
                        .then_some(Confidence::Likely);
                }
                self.judge_path(index, file, &spelled, &module).filter(|_| is_import || self.lang() == Lang::Python)
            }
            _ => {
                // TypeScript imports `./a.js` for `a.ts`.
                let ends_here =
                    after.trim_start_matches("/index").trim_start_matches(".js").starts_with(['"', '\'', '`']);
                let is_reached = start.contains('/') || self.is_importable_from(index, file);
                let is_code = is_import || start.starts_with(['.', '@', '~']);
                self.judge_path(index, file, &format!("{start}{word}"), &module)
                    .filter(|_| ends_here && is_reached && is_code)
            }
        }
    }

    /// What the moved `file` itself reached from its old folder, and now does not.
    pub fn lost_by(&self, navigator: &Navigator<'_>, file: FileId) -> Vec<Spelled> {
        let (r, index) = (&navigator.resolver, navigator.resolver.index);
        let (facts, source, lang) = (index.facts(file), index.source(file), index.info(file).lang);
        let old_folder = folder_of(&self.path);
        if index.root_of(file) != self.root || old_folder == folder_of(index.path(file)) {
            return Vec::new();
        }
        let is_lost = |meaning: Meaning<'_>| matches!(meaning, Meaning::Unknown | Meaning::Value(Value::Outside(..)));
        let mut lost = Vec::new();
        for expr in facts.outline.exprs.iter().chain(&facts.body.exprs) {
            let Expr::Module(spelling) = expr else { continue };
            let spelling = facts.name(*spelling);
            let was_there = self.had_beside(index, lang, spelling);
            if was_there
                && is_lost(r.rules(file).module(r, file, spelling))
                && !self.with_folder_of(index, file).had_beside(index, lang, spelling)
            {
                lost.extend(source.text().find(spelling).map(|at| (file, at as u32, Confidence::Exact)));
            }
        }
        if matches!(lang, Lang::Go | Lang::Java | Lang::Kotlin | Lang::Scala) {
            for used in facts.body.refs.iter().filter(|used| matches!(navigator.named(file, used), Expr::Name { .. })) {
                let is_neighbour = |def: &cx_resolver::DefRef| {
                    let found = def.get(index);
                    found.parent.is_none()
                        && found.kind != cx_record::Kind::Method
                        && folder_of(index.path(def.file)) == old_folder
                };
                let is_imported = facts.outline.imports.iter().any(|import| import.alias == used.name);
                if !is_imported
                    && is_lost(r.meaning(file, used.expr))
                    && definitions_named(index, facts.name(used.name), lang).iter().any(is_neighbour)
                {
                    lost.push((file, used.at, Confidence::Likely));
                }
            }
        }
        lost
    }

    fn with_folder_of(&self, index: &Index, file: FileId) -> Self {
        Self { path: index.path(file).to_owned(), ..self.clone() }
    }

    /// Whether a relative import, read from this path's folder, leads to something.
    fn had_beside(&self, index: &Index, lang: Lang, spelling: &str) -> bool {
        let relative = match lang {
            Lang::Python => {
                let dots = spelling.len() - spelling.trim_start_matches('.').len();
                let Some(up) = dots.checked_sub(1) else { return false };
                "../".repeat(up) + &spelling[dots..].replace('.', "/")
            }
            _ if spelling.starts_with('.') || matches!(lang, Lang::C | Lang::Cpp | Lang::Ruby) => spelling.to_owned(),
            _ => return false,
        };
        let target = join(folder_of(&self.path), &relative);
        let bare = target.trim_end_matches(".js");
        let mut beside = index.files_below(self.root, folder_of(&target)).map(|file| index.path(FileId(file)));
        beside.any(|path| path.strip_prefix(bare).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/'])))
    }
}

/// The module in Python's `from MODULE import word`.
fn imported_from<'l>(line: &'l str, word: &str) -> &'l str {
    let module = line.strip_prefix("from ").and_then(|rest| rest.split_once(" import")).map(|(module, _)| module);
    module.filter(|module| module.split('.').next() != Some(word)).unwrap_or_default()
}

/// A path with and without its extension, and its folder if the file stands for that.
fn spelled_forms(path: &str) -> [&str; 3] {
    let bare = path.rsplit_once('.').map_or(path, |(bare, _)| bare);
    [path, bare, if FOLDER_FILES.contains(&stem_of(path)) { folder_of(path) } else { bare }]
}
