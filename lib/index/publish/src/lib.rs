//! Sends a repository's commit to the engine: what has changed since the last publication, and a new list of all files.
//!
//! It needs no local index, so a fresh clone costs no more than a kept one. [`upload`] parses and sends the files,
//! [`tables`] adds their terms to those of the others, and [`areas`] settles what depends on other files. `cx_engine` makes the result visible in one step.
//!
//! Internal to cx: the API may change in any release.

mod areas;
mod tables;
mod upload;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cx_engine::{Engine, Outcome, Traffic, Writer};
use cx_git::{Checkout, Git};
use cx_indexer::Tree;
use cx_record::path::to_text;
use cx_store::published::{FileList, Key, Repository, origin_hash};
use cx_store::{Part, log_to_publish};

use upload::Upload;

pub use upload::{MAX_PUBLISHED_BYTES, Model};

/// What a publication did.
pub struct Summary {
    pub repository: Repository,
    pub sent: usize,
    pub removed: usize,
    /// The text files that are too large, or that the clone lacks.
    pub left_out: Vec<String>,
    /// Whether it was published like this already.
    pub is_unchanged: bool,
}

/// The top of the repository around `current`, or else that folder itself.
pub struct Source<'a> {
    folder: &'a Path,
    git: Option<Git>,
}

impl<'a> Source<'a> {
    pub fn around(current: &'a Path) -> Self {
        let top = cx_git::repository_around(current);
        Self { folder: top.unwrap_or(current), git: top.map(Git::at) }
    }

    /// The path of its `origin`, such as `team/api`, or else the name of its folder.
    pub fn default_name(&self) -> Result<String> {
        // Without this, a slip could publish a home folder.
        let git =
            self.git.as_ref().context("this is no git repository; to publish the folder as it is, give --name")?;
        let of_origin = git.origin().and_then(|address| Some(address.split_once('/')?.1.to_owned()));
        Ok(of_origin.unwrap_or_else(|| to_text(self.folder.file_name().unwrap_or_default().as_ref())))
    }

    pub fn publish(
        &self,
        engine: &Arc<Engine>,
        traffic: &Arc<Traffic>,
        name: &str,
        model: Model<'_>,
    ) -> Result<Summary> {
        let mut writer = Writer::begin(engine, traffic, name)?;
        let tree = if self.git.is_some() { Tree::of_head(self.folder)? } else { Tree::of_folder(self.folder)? };
        loop {
            if let Some(summary) = self.try_to_publish(&writer, name, &tree, model)? {
                return Ok(summary);
            }
            // Each round follows another publisher's success, and only a commit that is not older goes on.
            writer = Writer::begin(engine, traffic, name)?;
            let Some(Repository { commit, .. }) = writer.published() else {
                bail!("{name} was removed meanwhile, and stays so; run cx-publish again to bring it back");
            };
            let is_ancestor = |git: &Git| {
                git.resolve(&commit, "commit").is_some()
                    && git.merge_base(&commit, &tree.commit).as_ref() == Some(&commit)
            };
            if commit != tree.commit && !self.git.as_ref().is_some_and(is_ancestor) {
                bail!(
                    "another publisher has published {commit} as {name} meanwhile; run cx-publish again to replace that"
                );
            }
        }
    }

    /// `None` if another publisher was quicker.
    fn try_to_publish(&self, writer: &Writer, name: &str, tree: &Tree, model: Model<'_>) -> Result<Option<Summary>> {
        let published = writer.published();
        let last = writer.intact_list()?;
        let Upload { mut list, sent, left_out } = upload::changed_files(writer, tree, last.as_ref(), model)?;
        areas::settle(writer, self.folder, &tree.config, &mut list, last.as_ref())?;

        let mut repository = Repository {
            name: name.to_owned(),
            commit: tree.commit.clone(),
            tags: self.git.iter().flat_map(|git| git.tags_of(&tree.commit)).collect(),
            origin: self.git.as_ref().and_then(Git::origin).map(|address| origin_hash(&address)),
            list: published.as_ref().map_or(0, |published| published.list),
            log: self.log(writer, published.as_ref())?,
            files: list.files().len() as u32,
            bytes: list.files().iter().map(|file| u64::from(file.info.bytes)).sum(),
            lines: list.files().iter().map(|file| u64::from(file.info.lines)).sum(),
            table_bytes: list.table_bytes(),
            left_out: left_out.len() as u32,
        };
        let is_unchanged = published.as_ref() == Some(&repository) && last.as_ref() == Some(&list);
        if !is_unchanged && writer.commit(&mut repository, &list, last.as_ref())? == Outcome::Overtaken {
            return Ok(None);
        }
        let is_gone = |last: &FileList, position: usize| list.find(last.path(position)).is_none();
        let removed = last.map_or(0, |last| (0..last.files().len()).filter(|&it| is_gone(&last, it)).count());
        Ok(Some(Summary { repository, sent, removed, left_out, is_unchanged }))
    }

    /// Publishes the recent commits, unless those are as before.
    fn log(&self, writer: &Writer, published: Option<&Repository>) -> Result<Option<Key>> {
        let Some(checkout) = self.git.as_ref().and_then(|_| Checkout::at(self.folder)) else { return Ok(None) };
        let last_key = published.and_then(|published| published.log);
        // If it is lost, git is asked about every commit again.
        let last = last_key.and_then(|key| writer.part(key, Part::Whole).ok());
        match log_to_publish(&checkout, last.as_deref()) {
            Some(log) if last.as_deref() == Some(&log) => Ok(last_key),
            log => log.map(|log| writer.add_parts(&[(Part::Whole, &log)])).transpose(),
        }
    }
}
