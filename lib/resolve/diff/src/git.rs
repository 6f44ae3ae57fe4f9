//! Asks git which files differ, and for their content. All comparing of content happens in cx.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

const SUBMODULE_MODE: &str = "160000";
const NO_GIT: &str = "git cannot be run; install it, or put it on PATH";

/// One side of a file that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub mode: String,
    /// `None` where only the work tree has the content.
    pub blob: Option<String>,
}

impl Entry {
    pub fn is_regular(&self) -> bool {
        self.mode.starts_with("100")
    }
}

pub struct Difference {
    pub path: Vec<u8>,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Difference {
    pub fn is_submodule(&self) -> bool {
        [&self.old, &self.new].into_iter().flatten().any(|entry| entry.mode == SUBMODULE_MODE)
    }
}

pub struct Git {
    folder: PathBuf,
    /// The settings that turn off each filter.
    overrides: Vec<Vec<u8>>,
    /// What is about to be committed, when a hook of this repository runs.
    staging: Option<PathBuf>,
}

/// What a command prints, or its complaint as an error.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context(NO_GIT)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("git failed ({}); check the repository with `git status`", complaint.trim());
    }
    Ok(output.stdout)
}

pub fn fields(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

/// `git commit -a` and `git commit PATH` stage into a file of their own, which they name to their hooks.
fn hook_staging(git_dir: &Path) -> Option<PathBuf> {
    let file = Path::new(&std::env::var_os("GIT_INDEX_FILE")?).canonicalize().ok()?;
    // It says nothing of another root, or of a submodule.
    (file.parent()? == git_dir.canonicalize().ok()?).then_some(file)
}

impl Git {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut git = Self { folder: folder.to_owned(), overrides: Vec::new(), staging: None };
        let git_dir = git.path(&["rev-parse", "--git-dir"])?;
        git.staging = hook_staging(&git_dir);
        // Even a listing runs the clean filter of a file whose time stamp leaves doubt.
        let settings = git.run(&["config", "-z", "--name-only", "--list"])?;
        git.overrides = fields(&settings).filter(|key| key.starts_with(b"filter.")).map(<[u8]>::to_vec).collect();
        Ok(git)
    }

    fn command(&self) -> Command {
        let mut command = cx_store::git::command(&self.folder);
        // Unlike `-c`, these take a filter with `=` in its name. An empty value is no command, and false.
        for (nth, key) in self.overrides.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{nth}"), OsStr::from_bytes(key))
                .env(format!("GIT_CONFIG_VALUE_{nth}"), "");
        }
        if !self.overrides.is_empty() {
            command.env("GIT_CONFIG_COUNT", self.overrides.len().to_string());
        }
        command.envs(self.staging.iter().map(|file| ("GIT_INDEX_FILE", file)));
        command.env_remove("GIT_CONFIG");
        command
    }

    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>> {
        output_of(self.command().args(args))
    }

    pub fn line(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(args)?).trim_end().to_owned())
    }

    pub fn path(&self, args: &[&str]) -> Result<PathBuf> {
        let mut path = self.run(args)?;
        path.pop_if(|last| *last == b'\n');
        Ok(self.folder.join(OsStr::from_bytes(&path)))
    }

    /// The hexadecimal name of the `commit` or `tree` that `revision` stands for. Only such names are passed on.
    pub fn resolve(&self, revision: &str, kind: &str) -> Option<String> {
        let verify = |text: &str| {
            let name = self.line(&["rev-parse", "--verify", "--quiet", text]).ok()?;
            name.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(name)
        };
        let object = Some(revision).filter(|text| !text.starts_with('-')).and_then(verify)?;
        verify(&format!("{object}^{{{kind}}}"))
    }

    /// Whether some commit has had `blob` at `path`.
    pub fn has_stored(&self, blob: &str, path: &Path) -> bool {
        let mut log = self.command();
        log.args(["log", "--all", "-1", "--format=%H", &format!("--find-object={blob}"), "--"]).arg(path);
        output_of(&mut log).is_ok_and(|commit| !commit.is_empty())
    }

    pub fn empty_tree(&self) -> Result<String> {
        self.line(&["hash-object", "-t", "tree", "--no-filters", "--stdin"])
    }

    /// The commit that is staged for each submodule below the folder.
    pub fn staged_submodules(&self) -> Result<BTreeMap<Vec<u8>, String>> {
        let listing = self.run(&["ls-files", "-z", "--stage"])?;
        let submodule = |entry: &[u8]| {
            let (header, path) = entry.split_at(entry.iter().position(|&byte| byte == b'\t')?);
            let commit = str::from_utf8(header).ok()?.strip_prefix(SUBMODULE_MODE)?.split_whitespace().next()?;
            Some((path[1..].to_vec(), commit.to_owned()))
        };
        Ok(fields(&listing).filter_map(submodule).collect())
    }

    /// Runs one of git's `diff-*` commands below the folder. Of a submodule, it compares only the commit.
    pub fn differences(&self, command: &str, operands: &[&str]) -> Result<Vec<Difference>> {
        let options = [
            "-r",
            "-z",
            "--raw",
            "--relative",
            "--no-renames",
            "--no-ext-diff",
            "--no-textconv",
            // To look inside one, git would run with that one's own filters.
            "--ignore-submodules=dirty",
        ];
        let listing = self.run(&[&[command], &options[..], operands, &["--"]].concat())?;
        let (mut fields, mut differences) = (fields(&listing), Vec::new());
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let header = String::from_utf8_lossy(header);
            let [old_mode, new_mode, old, new, status] = Vec::from_iter(header.trim_start_matches(':').split(' '))[..]
            else {
                bail!("git listed a change as `{header}`; use git 2.31 or later");
            };
            let is_set = |digits: &str| digits.contains(|digit| digit != '0');
            let entry = |mode: &str, blob: &str| {
                is_set(mode).then(|| Entry { mode: mode.to_owned(), blob: is_set(blob).then(|| blob.to_owned()) })
            };
            // A file in conflict has no one version in git's index.
            let new = entry(if status == "U" { old_mode } else { new_mode }, new);
            differences.push(Difference { path: path.to_vec(), old: entry(old_mode, old), new });
        }
        Ok(differences)
    }

    /// The content of each blob, or `None` for one that the repository lacks.
    pub fn blobs(&self, names: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut command = self.command();
        command
            .args(["cat-file", "--batch", "--buffer"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().context(NO_GIT)?;
        let (stdin, request) = (child.stdin.take(), String::from_iter(names.iter().flat_map(|name| [name, "\n"])));
        let output = std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(request.as_bytes())));
            child.wait_with_output()
        })?;
        let mut rest = &output.stdout[..];
        let next = |_| {
            let (header, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            rest = after;
            let size: usize = str::from_utf8(header).ok()?.split_whitespace().nth(2)?.parse().ok()?;
            let (content, after) = rest.split_at_checked(size + 1)?;
            rest = after;
            Some(content[..size].to_vec())
        };
        Ok(names.iter().map(next).collect())
    }
}
