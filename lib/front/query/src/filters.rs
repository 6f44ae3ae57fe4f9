//! The filters that all questions take, as the user wrote them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use cx_note::{Culprit, Flag, GeneralNote, Note};
use cx_record::path::{is_within, join, locate, to_text};
use cx_record::{Choice, Filter, PathFilter, Record, Word};
use cx_store::{Index, Reach, Selection};
use cx_workspace::{Denied, Workspace};
use serde::{Deserialize, Serialize};

/// Each string is a comma-separated list, in which `!` negates an item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Filters {
    pub scope: Vec<String>,
    pub glob: Vec<String>,
    pub lang: Vec<String>,
    pub area: Vec<String>,
    pub role: Vec<String>,
    pub kind: Vec<String>,
    /// The most results, or 0 for all. Without it, each question has its own default.
    pub limit: Option<usize>,
}

impl Filters {
    /// The limit of a question that gives all results by default.
    pub(crate) fn limit_or_all(&self) -> usize {
        self.limit.unwrap_or(0)
    }

    pub(crate) fn selection(&self, index: &mut Index) -> Result<Selection> {
        self.selection_within(index, Reach::Indexed)
    }

    /// A negated scope covers what the query has read beyond the index so far.
    pub(crate) fn selection_within(&self, index: &mut Index, reach: Reach) -> Result<Selection> {
        let filter = self.filter()?;
        let paths = Choice::parse(self.scopes(|path| index.exists(path)), |path| Ok(path.to_owned()))?;
        let wanted = paths.wanted.iter().map(|path| index.select_scope(path, reach)).collect::<Result<_>>()?;
        let unwanted = paths.unwanted.iter().map(|path| index.select_unwanted(path)).collect::<Result<_>>()?;
        Ok(Selection { scopes: vec![(Culprit::Flag(Flag::Scope), Choice { wanted, unwanted })], filter })
    }

    /// Filters records whose files need not exist, such as deleted ones. Returns the filters that removed any.
    pub(crate) fn apply_by_path(&self, workspace: &Workspace, records: &mut Vec<Record>) -> Result<BTreeSet<Culprit>> {
        let scopes = self.absolute_scopes(workspace, records)?;
        let selection = Selection { scopes: Vec::new(), filter: self.filter()? };
        let rejection = |record: &Record| {
            let path = absolute(&workspace.current, &record.path);
            if !scopes.keeps(|scope| is_within(&path, scope)) {
                Some(Culprit::Flag(Flag::Scope))
            } else if !selection.filter.lang.keeps_word(record.lang) {
                Some(Culprit::Flag(Flag::Lang))
            } else if !selection.filter.glob.keeps(record.path.trim_start_matches("../")) {
                Some(Culprit::Flag(Flag::Glob))
            } else {
                selection.row_rejection(record.area, record.role, record.kind)
            }
        };
        let culprits = records.iter().filter_map(rejection).collect();
        records.retain(|record| rejection(record).is_none());
        Ok(culprits)
    }

    /// A scope must exist, or else hold one of the records.
    fn absolute_scopes(&self, workspace: &Workspace, records: &[Record]) -> Result<Choice<String>> {
        let current = &workspace.current;
        let exists = |path: &str| locate(current, path).exists();
        if !self.scope.is_empty() && workspace.access.is_confined {
            let denied = Denied::read(workspace)?;
            for path in self.scopes(exists).filter(|path| !path.starts_with('!')) {
                denied.refuse(&locate(current, path), path)?;
            }
        }
        let holds_a_record = |path: &str| {
            let scope = absolute(current, path);
            records.iter().any(|record| is_within(&absolute(current, &record.path), &scope))
        };
        let scopes = Choice::parse(self.scopes(exists), |path| match locate(current, path).canonicalize() {
            Ok(location) => Ok(absolute(current, &to_text(&location))),
            Err(_) if holds_a_record(path) => Ok(absolute(current, path)),
            Err(_) => bail!("{path}: no such file or folder; paths start at the current folder"),
        })?;
        for path in self.scopes(exists) {
            if is_in_other_worktree(current, path) && !holds_a_record(path) {
                bail!("{path} is in another worktree, which is a workspace of its own; run cx there");
            }
        }
        Ok(scopes)
    }

    fn scopes(&self, exists: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
        // A comma may be part of a name.
        self.scope.iter().flat_map(move |list| {
            let is_one_path = exists(list.trim_start_matches('!'));
            list.split(move |c| c == ',' && !is_one_path)
        })
    }

    fn filter(&self) -> Result<Filter> {
        Ok(Filter {
            glob: PathFilter::new(&self.glob)?,
            lang: choice_of(Flag::Lang, &self.lang)?,
            area: choice_of(Flag::Area, &self.area)?,
            role: choice_of(Flag::Role, &self.role)?,
            kind: choice_of(Flag::Kind, &self.kind)?,
        })
    }
}

/// Reads the comma-separated words that were given for `flag`.
pub(crate) fn choice_of<T: Word>(flag: Flag, lists: &[String]) -> Result<Choice<T>> {
    let items = lists.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|item| !item.is_empty());
    Choice::parse(items, |item| word_of(flag, item))
}

/// Reads one word that was given for `flag`.
pub fn word_of<T: Word>(flag: Flag, text: &str) -> Result<T> {
    let Some(word) = T::parse(&text.to_lowercase()) else {
        let known = T::ALL.iter().map(|word| word.as_str().to_owned()).collect();
        bail!(Note::from(GeneralNote::UnknownWord { flag, word: text.to_owned(), known }));
    };
    Ok(word)
}

fn absolute(current: &Path, path: &str) -> String {
    if path.starts_with('/') { join("", path) } else { join(&to_text(current), path) }
}

fn is_in_other_worktree(current: &Path, path: &str) -> bool {
    let Ok(location) = locate(current, path).canonicalize() else { return false };
    let own = cx_git::repository_around(current);
    let other = cx_git::repository_around(&location);
    own.is_some() && own != other && other.is_some_and(cx_git::is_linked_worktree)
}
