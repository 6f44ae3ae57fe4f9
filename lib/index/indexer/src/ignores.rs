//! The ignore rules in force in a folder, with ripgrep's precedence. Git's rules yield to what git tracks.
//!
//! The walker could read them itself, but it follows an ignore file that is a link, even to a device or a pipe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cx_disk::read_regular;
use cx_text::Encoding;
use cx_workspace::IGNORE_FILES;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::tracked::Tracked;

const MAX_IGNORE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Ignores {
    above: Option<Arc<Self>>,
    /// One for each of [`IGNORE_FILES`], which is from the weakest to the strongest.
    own: [Option<Gitignore>; 3],
    /// At the top of a repository or of the walk: `info/exclude`, then the user's own. Git's rules from above end here.
    top: Option<[Option<Gitignore>; 2]>,
    /// What git tracks below the nearest top.
    tracked: Arc<Tracked>,
    /// Whether this is inside a folder that is entered only for the files that git tracks.
    only_tracked: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Kept,
    /// Left out, but for what git tracks.
    UnlessTracked,
    Ignored,
}

fn read(folder: &Path, file: &Path, encoding: Encoding) -> Option<Gitignore> {
    let decoded = encoding.decode(&read_regular(file, MAX_IGNORE_BYTES).ok()?).with_line_feeds();
    let is_garbled = |line: &str| !line.starts_with('#') && line.contains(char::REPLACEMENT_CHARACTER);
    if let Some(encoding) = decoded.misread_as.filter(|_| decoded.text.lines().any(is_garbled)) {
        let fault = format!("a pattern in {} is not {}, and matches nothing", file.display(), encoding.name());
        cx_record::tell("cx-index", &format!("{fault}; {}", cx_note::ENCODING_REMEDY));
    }
    rules(folder, decoded.text.lines())
}

pub fn rules<'a>(folder: &Path, lines: impl Iterator<Item = &'a str>) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    // Like git, it passes over a pattern that it cannot read.
    for line in lines {
        builder.add_line(None, line).ok();
    }
    builder.build().ok()
}

impl Ignores {
    /// The rules inside `folder`. Each file that they depend on is added to `files`.
    pub fn within(folder: &Path, above: Option<&Arc<Self>>, encoding: Encoding, files: &mut Vec<PathBuf>) -> Arc<Self> {
        let own = IGNORE_FILES.map(|name| folder.join(name)).map(|file| {
            file.symlink_metadata().ok()?;
            files.push(file.clone());
            read(folder, &file, encoding)
        });
        let exclude = cx_git::common_dir(folder).map(|common| common.join("info/exclude"));
        let top = (exclude.is_some() || above.is_none()).then(|| {
            // The user's own file may well be a link.
            let global = ignore::gitignore::gitconfig_excludes_path().map(|file| file.canonicalize().unwrap_or(file));
            [exclude, global].map(|file| {
                files.extend(file.clone());
                // Neither is among the files whose encoding the workspace declares.
                read(folder, &file?, Encoding::UTF_8)
            })
        });
        match above {
            Some(above) if top.is_none() && own.iter().all(Option::is_none) => above.clone(),
            Some(above) if top.is_none() => {
                let tracked = above.tracked.clone();
                Arc::new(Self { above: Some(above.clone()), own, top, tracked, only_tracked: above.only_tracked })
            }
            _ => {
                let tracked = Arc::new(Tracked::below(folder));
                Arc::new(Self { above: above.cloned(), own, top, tracked, only_tracked: false })
            }
        }
    }

    /// The rules inside a folder of a commit, given the text of each of its [`IGNORE_FILES`].
    pub fn of_texts(folder: &Path, above: Option<&Arc<Self>>, texts: [Option<&str>; 3]) -> Arc<Self> {
        let own = texts.map(|text| rules(folder, text?.lines()));
        Arc::new(Self { above: above.cloned(), own, ..Self::default() })
    }

    /// The same rules, for entering a folder of which only the tracked files count.
    pub fn for_tracked_only(self: &Arc<Self>) -> Arc<Self> {
        Arc::new(Self {
            above: Some(self.clone()),
            tracked: self.tracked.clone(),
            only_tracked: true,
            ..Self::default()
        })
    }

    pub fn tracked(&self) -> &Tracked {
        &self.tracked
    }

    pub fn verdict(&self, path: &Path, is_folder: bool) -> Verdict {
        let levels = || std::iter::successors(Some(self), |level| level.above.as_deref());
        let of_kind = |kind: usize| levels().map(move |level| &level.own[kind]);
        let in_repository = levels().position(|level| level.top.is_some()).map_or(usize::MAX, |top| top + 1);
        let of_top = levels().find_map(|level| level.top.as_ref()).into_iter().flatten();
        let by_git = || first_says_ignore(of_kind(0).take(in_repository).chain(of_top), path, is_folder);
        match first_says_ignore(of_kind(2).chain(of_kind(1)), path, is_folder) {
            Some(true) => Verdict::Ignored,
            _ if self.only_tracked => Verdict::UnlessTracked,
            None if by_git() == Some(true) => Verdict::UnlessTracked,
            _ => Verdict::Kept,
        }
    }
}

/// Whether the first of `rules` that matches ignores the path, as opposed to keeping it.
fn first_says_ignore<'a>(
    rules: impl Iterator<Item = &'a Option<Gitignore>>,
    path: &Path,
    is_folder: bool,
) -> Option<bool> {
    let first = rules.flatten().map(|rules| rules.matched(path, is_folder)).find(|it| !it.is_none())?;
    Some(matches!(first, Match::Ignore(_)))
}
