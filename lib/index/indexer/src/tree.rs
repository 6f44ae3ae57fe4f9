//! The files to publish: those of a repository's commit, read from git, or else those of a plain folder.
//!
//! Nothing of a repository's work tree is read, so what is not committed cannot be published.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use cx_disk::hash;
use cx_git::{Git, TreeEntry};
use cx_record::path::{ancestors, bytes_to_text, folder_of, is_within, join, locate, name_of};
use cx_store::{MAX_FILE_BYTES, Skip};
use cx_text::Encoding;
use cx_workspace::{CONFIG_FILE, Config, IGNORE_FILES, INTERNAL_NAMES, Workspace};
use rayon::prelude::*;

use crate::ignores::{self, Ignores, Verdict};
use crate::walk;

const MAX_LINK_STEPS: usize = 8;
const INCOMPLETE_CLONE: &str = "this clone lacks files of its commit; clone it without --filter";

pub struct Tree {
    /// For a plain folder, this is a hash of its files.
    pub commit: String,
    pub files: Vec<TreeFile>,
    /// Symbolic links that stay inside, as (link, target), in order.
    pub links: Vec<(String, String)>,
    pub config: Config,
    folder: PathBuf,
    git: Option<Git>,
}

pub struct TreeFile {
    pub path: String,
    /// Tells the versions of all files apart.
    pub version: u64,
    blob: String,
}

impl Tree {
    /// `folder` is the top of a repository.
    pub fn of_head(folder: &Path) -> Result<Self> {
        let git = Git::at(folder);
        git.run(&["rev-parse", "--git-dir"])?;
        let commit = git.resolve("HEAD", "commit").context("the repository has no commit; commit its files first")?;
        let entries = BTreeMap::from_iter(git.tree(&commit)?.into_iter().map(|it| (bytes_to_text(&it.path), it)));
        let is_setting = |path: &str| path == CONFIG_FILE || IGNORE_FILES[1..].contains(&name_of(path));
        let settings = texts_of(&git, &entries, |path, entry| !entry.is_link && is_setting(path))?;
        let config = settings.get(CONFIG_FILE).map(|bytes| Config::parse(&Encoding::UTF_8.decode(bytes).text));
        let config = config.transpose().context("mend .cx.toml, and commit it")?.unwrap_or_default();

        let mut rules = Rules::new(folder, &config, &settings);
        let mut files = Vec::new();
        for (path, entry) in &entries {
            if !entry.is_link && rules.keep(path) {
                let version = hash(format!("{} {path}", entry.blob).as_bytes());
                files.push(TreeFile { path: path.clone(), version, blob: entry.blob.clone() });
            }
        }
        let targets = texts_of(&git, &entries, |_, entry| entry.is_link)?;
        let mut links = inner_links(&targets, &entries);
        links.retain(|(link, _)| rules.keep(link));
        Ok(Self { commit, files, links, config, folder: folder.to_owned(), git: Some(git) })
    }

    /// The files that `cx-index` would take.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let mut workspace = Workspace::at(folder, folder);
        workspace.config = Config::read(folder)?;
        let listing = walk::list(&workspace, &workspace.roots[0], None);
        let mut paths = Vec::new();
        for listed in &listing.stamps.folders {
            let entries = listed.names.iter().zip(&listed.entries);
            let wanted = entries.filter(|(_, entry)| matches!(entry.skip, None | Some(Skip::Unreadable)));
            paths.extend(wanted.map(|(name, _)| join(&listed.path, name)));
        }
        let with_version = |path: String| match cx_disk::read_regular(&locate(folder, &path), MAX_FILE_BYTES) {
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => None,
            Err(error) => {
                Some(Err(error).with_context(|| format!("cannot read {path}; mend that, or list it in .cxignore")))
            }
            Ok(bytes) => {
                let version = hash(format!("{} {path}", hash(&bytes)).as_bytes());
                Some(Ok(TreeFile { path, version, blob: String::new() }))
            }
        };
        let files: Vec<_> = paths.into_par_iter().filter_map(with_version).collect::<Result<_>>()?;
        let versions = Vec::from_iter(files.iter().flat_map(|file| file.version.to_le_bytes()));
        let commit = format!("{:016x}", hash(&versions));
        Ok(Self { commit, files, links: listing.links, config: workspace.config, folder: folder.to_owned(), git: None })
    }

    /// The size of each file. Git must look at each, so this is only for those that are to be read.
    pub fn sizes(&self, files: &[&TreeFile]) -> Result<Vec<u64>> {
        let on_disk = |file: &&TreeFile| Ok(locate(&self.folder, &file.path).metadata()?.len());
        match &self.git {
            Some(git) => git.sizes(&blobs_of(files)),
            None => files.iter().map(on_disk).collect(),
        }
    }

    /// The bytes of each file. There are none for one that a partial clone lacks.
    pub fn read(&self, files: &[&TreeFile]) -> Result<Vec<Option<Vec<u8>>>> {
        let from_disk = |file: &&TreeFile| {
            let bytes = cx_disk::read_regular(&locate(&self.folder, &file.path), MAX_FILE_BYTES);
            bytes.map(Some).with_context(|| format!("cannot read {}", file.path))
        };
        match &self.git {
            Some(git) => git.blobs(&blobs_of(files)),
            None => files.iter().map(from_disk).collect(),
        }
    }
}

fn blobs_of<'a>(files: &[&'a TreeFile]) -> Vec<&'a str> {
    files.iter().map(|file| file.blob.as_str()).collect()
}

/// The content of the entries that are `wanted`, by path.
fn texts_of<'a>(
    git: &Git,
    entries: &'a BTreeMap<String, TreeEntry>,
    wanted: impl Fn(&str, &TreeEntry) -> bool,
) -> Result<BTreeMap<&'a str, Vec<u8>>> {
    let chosen = entries.iter().filter(|(path, entry)| wanted(path, entry));
    let (paths, blobs): (Vec<_>, Vec<_>) = chosen.map(|(path, entry)| (path.as_str(), entry.blob.as_str())).unzip();
    let contents = if blobs.is_empty() { Vec::new() } else { git.blobs(&blobs)? };
    paths.into_iter().zip(contents).map(|(path, bytes)| Ok((path, bytes.context(INCOMPLETE_CLONE)?))).collect()
}

/// The links that lead to something in the commit, each with where it ends.
fn inner_links(targets: &BTreeMap<&str, Vec<u8>>, entries: &BTreeMap<String, TreeEntry>) -> Vec<(String, String)> {
    let end_of = |link: &str| {
        let mut path = link.to_owned();
        for _ in 0..MAX_LINK_STEPS {
            let Some((link, target)) = ancestors(&path).find_map(|above| targets.get_key_value(above)) else {
                let below = format!("{path}/");
                let is_folder = entries.range(below.clone()..).next().is_some_and(|(next, _)| next.starts_with(&below));
                return (path.is_empty() || is_folder || entries.contains_key(&path)).then_some(path);
            };
            let target = Some(bytes_to_text(target)).filter(|target| !target.starts_with('/'))?;
            path =
                Some(join(&join(folder_of(link), &target), &path[link.len()..])).filter(|it| !is_within(it, ".."))?;
        }
        None
    };
    targets.keys().filter_map(|link| Some(((*link).to_owned(), end_of(link)?))).collect()
}

/// What a commit's own settings leave out. Git's ignore files do not hide what git tracks.
struct Rules<'a> {
    top: &'a Path,
    encoding: Encoding,
    settings: &'a BTreeMap<&'a str, Vec<u8>>,
    excluded: Option<ignore::gitignore::Gitignore>,
    /// By folder. There are none in one that is left out.
    within: BTreeMap<String, Option<Arc<Ignores>>>,
}

impl<'a> Rules<'a> {
    fn new(top: &'a Path, config: &Config, settings: &'a BTreeMap<&'a str, Vec<u8>>) -> Self {
        let excluded = ignores::rules(top, config.exclude.iter().map(String::as_str));
        Self { top, encoding: config.encoding, settings, excluded, within: BTreeMap::new() }
    }

    fn keep(&mut self, path: &str) -> bool {
        self.in_folder(folder_of(path)).is_some_and(|rules| self.admit(&rules, path, false))
    }

    fn admit(&self, rules: &Ignores, path: &str, is_folder: bool) -> bool {
        let location = self.top.join(path);
        !INTERNAL_NAMES.contains(&name_of(path))
            && !self.excluded.as_ref().is_some_and(|it| it.matched(&location, is_folder).is_ignore())
            && rules.verdict(&location, is_folder) != Verdict::Ignored
    }

    fn in_folder(&mut self, folder: &str) -> Option<Arc<Ignores>> {
        if let Some(known) = self.within.get(folder) {
            return known.clone();
        }
        let above = if folder.is_empty() { None } else { Some(self.in_folder(folder_of(folder))?) };
        let rules = above.as_ref().is_none_or(|above| self.admit(above, folder, true)).then(|| {
            let text_of =
                |name| Some(self.encoding.decode(self.settings.get(&*join(folder, name))?).with_line_feeds().text);
            let texts = IGNORE_FILES.map(text_of);
            Ignores::of_texts(&self.top.join(folder), above.as_ref(), texts.each_ref().map(Option::as_deref))
        });
        self.within.insert(folder.to_owned(), rules.clone());
        rules
    }
}
