//! What `--status`, `--skipped` and `--list` say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use cx_embed::Model;
use cx_record::path::{self, join, locate, to_text};
use cx_record::{Row, Word, count_of};
use cx_store::{Catalog, Damage, DeepVectors, Index, Manifest, Segment, Skip, Stamps};
use cx_workspace::{FORMAT_VERSION, INTERNAL_NAMES, ModelChoice, Workspace};
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct Status {
    /// The workspace's folder.
    path: String,
    index: String,
    state: State,
    roots: Vec<String>,
    files: usize,
    lines: u64,
    languages: BTreeMap<&'static str, usize>,
    skipped: usize,
    source_bytes: u64,
    index_bytes: u64,
    model: String,
    deep_model: String,
    /// How many cards and chunks have a deep vector, and how many there are.
    deep_done: usize,
    deep_total: usize,
    format: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Fresh,
    Stale,
    Damaged,
    #[default]
    Missing,
}

/// Describes the index as it is, without updating it.
pub fn status(workspace: &Workspace) -> Result<Status> {
    let roots = workspace.roots.iter().map(|root| root.name.clone()).collect();
    let mut status = Status { path: to_text(&workspace.folder), roots, format: FORMAT_VERSION, ..Status::default() };
    let Some(home) = workspace.indexed_homes().first().copied() else { return Ok(status) };
    status.index = to_text(home.folder());
    status.deep_model = ModelChoice::read(workspace).ok().and_then(|choice| choice.deep).unwrap_or_default();
    status.state = match status.measure(workspace, &home.data_folder()) {
        Err(error) if error.is::<Damage>() => State::Damaged,
        state => state?,
    };
    Ok(status)
}

impl Status {
    pub fn exists(&self) -> bool {
        self.state != State::Missing
    }

    /// Verifies every segment, and counts what the index holds.
    fn measure(&mut self, workspace: &Workspace, folder: &Path) -> Result<State> {
        let Some(manifest) = Manifest::read(folder)? else { return Ok(State::Stale) };
        self.model = manifest.model.as_ref().map(|model| model.name.clone()).unwrap_or_default();
        self.index_bytes = manifest.parts().map(|part| part.length).sum();
        let onnx = Some(&self.deep_model).filter(|name| !name.is_empty()).and_then(|name| Model { name }.onnx());
        let deep = onnx.map(|onnx| (Catalog::read(workspace), DeepVectors::open(workspace, onnx.id())));
        for entry in manifest.roots.iter().flat_map(|root| &root.segments) {
            let segment = Segment::open(folder, entry)?;
            segment.verify()?;
            for (doc, file) in entry.live(&segment) {
                if !self.deep_model.is_empty() {
                    self.deep_total += file.chunk_count as usize + 1;
                }
                if let Some((catalog, vectors)) = &deep {
                    let keys = catalog.keys(segment.path(doc), file).unwrap_or_default();
                    self.deep_done += keys.iter().filter(|&&key| vectors.get(key).is_some()).count();
                }
                self.files += 1;
                self.lines += u64::from(file.lines);
                self.source_bytes += u64::from(file.bytes);
                *self.languages.entry(file.lang.as_str()).or_default() += 1;
            }
        }
        let stamps = manifest.stamps.map(|part| Stamps::read(folder, part)).transpose()?.unwrap_or_default();
        self.skipped =
            stamps.0.iter().flat_map(|root| root.entries()).filter(|(_, entry)| entry.skip.is_some()).count();
        Ok(if manifest.fits(workspace) && stamps.are_current(workspace, None) { State::Fresh } else { State::Stale })
    }
}

impl Row for Status {
    fn path(&self) -> &str {
        &self.path
    }

    fn as_text(&self) -> String {
        self.lines().join("; ")
    }

    fn lines(&self) -> Vec<String> {
        let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
        let mut languages: Vec<_> = self.languages.iter().collect();
        languages.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let languages: Vec<_> = languages.iter().map(|(lang, count)| format!("{lang} {count}")).collect();
        let state = match self.state {
            State::Missing => "missing; run `cx-index`",
            State::Stale => "stale; the next query updates it",
            State::Damaged => "damaged; `cx-index` repairs it",
            State::Fresh => "fresh",
        };
        let Self { deep_model: name, deep_done: done, deep_total: total, .. } = self;
        let deep = match name.as_str() {
            "" => "none; `cx-index --deep` adds transformer vectors".to_owned(),
            _ if done == total => format!("{name}, all {}", count_of(*total, "text")),
            _ => format!("{name}, {done} of {total} texts ({}%); `cx-index` does the rest", done * 100 / total),
        };
        let size = format!("{}, {}", count_of(self.lines as usize, "line"), megabytes(self.source_bytes));
        let model = if self.model.is_empty() { "none; `cx-index` downloads it" } else { &self.model };
        let mut rows =
            vec![("workspace", self.path.clone()), ("roots", self.roots.join(", ")), ("state", state.into())];
        if self.exists() {
            rows.extend([
                ("files", format!("{} ({size}); {} skipped", self.files, self.skipped)),
                ("languages", languages.join(", ")),
                ("index", format!("{} ({}, format {})", self.index, megabytes(self.index_bytes), self.format)),
                ("model", model.to_owned()),
                ("deep", deep),
            ]);
        }
        rows.iter().map(|(label, value)| format!("{label:10} {value}")).collect()
    }
}

#[derive(Debug, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    path: String,
    reason: &'static str,
    why: &'static str,
}

impl Row for Skipped {
    fn path(&self) -> &str {
        &self.path
    }

    fn as_text(&self) -> String {
        format!("{}: [{}] {}", self.path, self.reason, self.why)
    }
}

fn explain(skip: Skip) -> (&'static str, &'static str) {
    match skip {
        Skip::Binary => ("binary", "holds a NUL byte"),
        Skip::TooLarge => ("too_large", "over 256 MiB"),
        Skip::Unreadable => ("unreadable", "cannot be read; check its permissions"),
        Skip::Special => ("special", "a pipe, socket or device"),
        Skip::Secret => ("secret", "a key file; tools read it only when it is named"),
        Skip::InnerLink => ("link", "a link within the root; its target is indexed once"),
        Skip::OuterLink => ("outer_link", "a link out of the root; add its target with `cx-index --add`"),
        Skip::DanglingLink => ("dangling_link", "a link to nothing"),
        Skip::Dependencies => ("dependencies", "installed packages that git does not track"),
        Skip::Worktree => ("worktree", "a linked worktree, which is a workspace of its own"),
        Skip::OtherRoot => ("root", "indexed as a root of its own"),
    }
}

/// Each file or folder that the index leaves out, and each source file that it holds only as text.
pub fn skipped(index: &Index) -> Result<Vec<Skipped>> {
    let workspace = index.workspace();
    let mut rows = Vec::new();
    for (root, stamps) in workspace.roots.iter().zip(index.stamps()?.0) {
        let mut add = |path: &str, (reason, why)| {
            let path = to_text(&path::relative(&workspace.current, &locate(&root.folder, path)));
            rows.push(Skipped { path, reason, why });
        };
        let mut known: BTreeSet<_> = stamps.folders.iter().map(|folder| folder.path.clone()).collect();
        for (path, entry) in stamps.entries() {
            if let Some(skip) = entry.skip {
                add(&path, explain(skip));
            }
            known.insert(path);
        }
        for folder in &stamps.folders {
            let names = cx_disk::list_folder(&locate(&root.folder, &folder.path))
                .map(|entry| to_text(entry.file_name().as_ref()))
                .filter(|name| !INTERNAL_NAMES.contains(&name.as_str()));
            for path in names.map(|name| join(&folder.path, &name)).filter(|path| !known.contains(path)) {
                add(&path, ("ignored", "matched by .gitignore, .ignore or .cxignore"));
            }
        }
    }
    let unparsed =
        index.files().filter(|&file| cx_syntax::has_grammar(index.info(file).lang) && !index.info(file).parsed);
    rows.extend(unparsed.map(|file| Skipped {
        path: index.shown_path(file),
        reason: "text_only",
        why: "searchable, but too large or slow to parse",
    }));
    rows.retain(|row| !index.denied().covers(&locate(&workspace.current, &row.path)));
    rows.sort();
    Ok(rows)
}

#[derive(Debug, Serialize)]
pub struct RootRow {
    path: String,
    /// As records name it.
    root: String,
    files: usize,
    lines: u64,
}

impl Row for RootRow {
    fn path(&self) -> &str {
        &self.path
    }

    fn as_text(&self) -> String {
        format!("{}: {}, {}", self.path, count_of(self.files, "file"), count_of(self.lines as usize, "line"))
    }
}

pub fn roots(index: &Index) -> Vec<RootRow> {
    let workspace = index.workspace();
    let row = |(nth, root): (usize, &cx_workspace::Root)| {
        let files = index.files_below(nth, "");
        let path = to_text(&path::relative(&workspace.current, &root.folder));
        RootRow {
            path: if path.is_empty() { ".".to_owned() } else { path },
            root: root.name.clone(),
            files: files.len(),
            lines: files.map(|file| u64::from(index.info(cx_store::FileId(file)).lines)).sum(),
        }
    };
    workspace.roots.iter().enumerate().map(row).collect()
}
