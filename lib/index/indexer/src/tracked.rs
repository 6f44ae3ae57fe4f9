//! The files that git tracks, which git's own ignore rules do not hide.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Git is asked only when the first path is, since a walk that meets nothing ignored does not depend on it.
#[derive(Default)]
pub struct Tracked {
    folder: PathBuf,
    answer: OnceLock<Answer>,
}

#[derive(Default)]
struct Answer {
    /// From the folder, in order of their bytes. A submodule is one path.
    paths: Vec<Vec<u8>>,
    depends_on: Vec<PathBuf>,
}

impl Tracked {
    pub fn below(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), answer: OnceLock::new() }
    }

    /// Whether git tracks `path`, or anything below it.
    pub fn holds(&self, path: &Path) -> bool {
        let Ok(inner) = path.strip_prefix(&self.folder) else { return false };
        let paths = &self.answer.get_or_init(|| self.ask_git()).paths;
        let mut wanted = inner.as_os_str().as_encoded_bytes().to_vec();
        if paths.binary_search(&wanted).is_ok() {
            return true;
        }
        wanted.push(b'/');
        paths.get(paths.partition_point(|other| *other < wanted)).is_some_and(|next| next.starts_with(&wanted))
    }

    /// The files whose change may alter what [`Self::holds`] has said so far.
    pub fn depends_on(&self) -> &[PathBuf] {
        self.answer.get().map_or(&[], |answer| &answer.depends_on)
    }

    fn ask_git(&self) -> Answer {
        let Some(git_dir) = self.folder.ancestors().find_map(cx_git::git_dir) else { return Answer::default() };
        let git_index = git_dir.join("index");
        let listed = if git_index.exists() { cx_git::tracked_files(&self.folder, ".") } else { Some(Vec::new()) };
        let mut depends_on = vec![git_index];
        if listed.is_none() {
            // Where git refuses a repository, the cure is a line in the user's settings.
            depends_on.extend(cx_git::user_settings());
        }
        let mut paths = listed.unwrap_or_default();
        paths.sort_unstable();
        Answer { paths, depends_on }
    }
}
