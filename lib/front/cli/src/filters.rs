//! The filter flags that all queries share.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use cx_note::{Culprit, Flag};
use cx_record::path::{is_within, join, locate, to_text};
use cx_record::{Choice, Filter, PathFilter, Record};
use cx_store::{Denied, Index, Reach, Selection, Workspace, git, is_confined};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Filters (each takes a comma-separated list; ! negates)")]
pub struct Filters {
    /// Only results in these files or folders
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    scope: Vec<String>,

    /// Only results in files that match, as in .gitignore
    #[arg(short, long, value_name = "GLOB")]
    glob: Vec<String>,

    /// Only these languages: go, rust, python, java, typescript, javascript, c, markdown, yaml, text, ...
    #[arg(long, value_name = "LANG")]
    lang: Vec<String>,

    /// Only these areas: source, test, config, generated, vendored, doc
    #[arg(long, value_name = "AREA")]
    area: Vec<String>,

    /// Only these roles: definition, declaration, implementation, call, write, type, reference, import, string,
    /// comment, text
    #[arg(long, value_name = "ROLE")]
    role: Vec<String>,

    /// Only these kinds: function, method, struct, class, interface, field, ...
    #[arg(long, value_name = "KIND")]
    kind: Vec<String>,

    /// At most N results; 0 for all
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

impl Filters {
    fn filter(&self) -> Result<Filter> {
        Ok(Filter {
            glob: PathFilter::new(&self.glob)?,
            lang: Choice::of_words("--lang", &self.lang)?,
            area: Choice::of_words("--area", &self.area)?,
            role: Choice::of_words("--role", &self.role)?,
            kind: Choice::of_words("--kind", &self.kind)?,
        })
    }

    fn scopes(&self, current: &Path) -> impl Iterator<Item = &str> {
        // A comma may be part of a name.
        self.scope.iter().flat_map(move |list| {
            let is_one_path = locate(current, list.trim_start_matches('!')).exists();
            list.split(move |c| c == ',' && !is_one_path)
        })
    }

    /// Filters records whose files need not exist, and names the filters that removed any.
    pub fn apply_by_path(&self, current: &Path, records: &mut Vec<Record>) -> Result<BTreeSet<Culprit>> {
        if !self.scope.is_empty() && is_confined() {
            let denied = Denied::read(&Workspace::find_from(current)?)?;
            let mut wanted = self.scopes(current).filter(|path| !path.starts_with('!'));
            wanted.try_for_each(|path| denied.refuse(&locate(current, path), path))?;
        }
        let absolute =
            |path: &str| join(if path.starts_with('/') { String::new() } else { to_text(current) }.as_str(), path);
        let scopes = Choice::parse(self.scopes(current), |path| {
            let (location, scope) = (locate(current, path).canonicalize(), absolute(path));
            if location.is_err() && !records.iter().any(|record| is_within(&absolute(&record.path), &scope)) {
                bail!("{path}: no such file or folder; paths start at the current folder");
            }
            Ok(location.map_or(scope, |location| absolute(&to_text(&location))))
        })?;
        for path in self.scopes(current).filter(|path| is_in_other_worktree(current, path)) {
            let scope = absolute(path);
            if !records.iter().any(|record| is_within(&absolute(&record.path), &scope)) {
                bail!("{path} is in another worktree, which is a workspace of its own; run cx there");
            }
        }
        let (selection, mut culprits) = (Selection { scopes: Vec::new(), filter: self.filter()? }, BTreeSet::new());
        let rejection = |record: &Record| match &selection.filter {
            _ if !scopes.keeps(|scope| is_within(&absolute(&record.path), scope)) => Some(Culprit::Flag(Flag::Scope)),
            filter if !filter.lang.keeps_word(record.lang) => Some(Culprit::Flag(Flag::Lang)),
            filter if !filter.glob.keeps(record.path.trim_start_matches("../")) => Some(Culprit::Flag(Flag::Glob)),
            _ => selection.row_rejection(record.area, record.role, record.kind),
        };
        records.retain(|record| rejection(record).map(|name| culprits.insert(name)).is_none());
        Ok(culprits)
    }

    pub fn selection(&self, index: &mut Index) -> Result<Selection> {
        self.selection_within(index, Reach::Indexed)
    }

    /// A negated `--scope` covers what the query has read beyond the index so far.
    pub fn selection_within(&self, index: &mut Index, reach: Reach) -> Result<Selection> {
        let (filter, current) = (self.filter()?, index.workspace().current.clone());
        let paths = Choice::parse(self.scopes(&current), |path| Ok(path.to_owned()))?;
        let wanted = paths.wanted.iter().map(|path| index.select_named(path, reach)).collect::<Result<_>>()?;
        let unwanted = paths.unwanted.iter().map(|path| index.select_unwanted(path)).collect::<Result<_>>()?;
        Ok(Selection { scopes: vec![(Culprit::Flag(Flag::Scope), Choice { wanted, unwanted })], filter })
    }
}

fn is_in_other_worktree(current: &Path, path: &str) -> bool {
    let Ok(location) = locate(current, path).canonicalize() else { return false };
    let [own, other] = [current, &location].map(|place| git::repository_around(place));
    own.is_some() && own != other && other.is_some_and(git::is_linked_worktree)
}
