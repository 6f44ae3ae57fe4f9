//! Runs git in a repository that nobody has vouched for.
//!
//! Its settings can name programs for git to run, so all of those are turned off, and so are the network and writing.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};

use crate::repository::repository_around;

const NO_GIT: &str = "git cannot be run; install it, or put it on PATH";
const SAFE_SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    "protocol.allow=never",
    "gc.auto=0",
];

/// A command that compares content must also pass `--no-textconv` and `--no-ext-diff`.
pub struct Git {
    folder: PathBuf,
    /// The keys of the settings that define filters.
    filter_keys: Vec<Vec<u8>>,
    /// The file with what is about to be committed, when a hook of this repository runs.
    staging: Option<PathBuf>,
}

impl Git {
    /// For commands that never read the files of the work tree. It starts no process.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), filter_keys: Vec::new(), staging: None }
    }

    /// For any command. Even a listing runs the clean filter of a file whose time stamp leaves doubt, so this asks git
    /// for the filters and turns them off.
    pub fn open(folder: &Path) -> Result<Self> {
        let mut git = Self::at(folder);
        git.staging = staging_of_hook(&git.path(&["rev-parse", "--git-dir"])?);
        let keys = git.run(&["config", "-z", "--name-only", "--list"])?;
        git.filter_keys = fields(&keys).filter(|key| key.starts_with(b"filter.")).map(<[u8]>::to_vec).collect();
        Ok(git)
    }

    /// The command without its arguments, for a caller that needs more than the methods below.
    pub fn command(&self) -> Command {
        let mut git = Command::new("git");
        git.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]);
        git.args(SAFE_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        // A partial clone would fetch what it lacks, by whatever transport its settings name.
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("GIT_TERMINAL_PROMPT", "0");
        // Inside a git hook the first three point at the hook's repository. The last would hide filters from `open`.
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE").env_remove("GIT_CONFIG");
        git.envs(self.staging.iter().map(|file| ("GIT_INDEX_FILE", file)));
        // Unlike `-c`, these variables take a filter with `=` in its name. An empty value is no command, and false.
        for (nth, key) in self.filter_keys.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{nth}"), OsStr::from_bytes(key)).env(format!("GIT_CONFIG_VALUE_{nth}"), "");
        }
        if !self.filter_keys.is_empty() {
            git.env("GIT_CONFIG_COUNT", self.filter_keys.len().to_string());
        }
        git.env("LC_ALL", "C").current_dir(&self.folder).stdin(Stdio::null());
        git
    }

    /// What git prints, or its complaint as an error.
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

    /// Runs git on `input`. A failure is no error here, since what git printed until then may be of use.
    pub fn feed(&self, args: &[&str], input: &[u8]) -> Result<Output> {
        let mut git = self.command();
        git.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = git.spawn().context(NO_GIT)?;
        let stdin = child.stdin.take();
        // Git answers while it reads, so one thread alone could fill both pipes and wait for ever.
        std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            Ok(child.wait_with_output()?)
        })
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
}

/// What a [`Git::command`] prints, or its complaint as an error.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context(NO_GIT)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("git failed ({}); check the repository with `git status`", complaint.trim());
    }
    Ok(output.stdout)
}

/// Splits what git prints with `-z`.
pub fn fields(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

/// The files that git tracks at or below the entry `name` of `folder`, from `folder`. `None` if git does not say.
pub fn tracked_files(folder: &Path, name: &str) -> Option<Vec<Vec<u8>>> {
    repository_around(folder)?;
    let listing = Git::at(folder).run(&["ls-files", "-z", "--", name]).ok()?;
    Some(fields(&listing).map(<[u8]>::to_vec).collect())
}

/// `git commit -a` and `git commit PATH` stage into a file of their own, which they name to their hooks.
fn staging_of_hook(git_dir: &Path) -> Option<PathBuf> {
    let file = Path::new(&std::env::var_os("GIT_INDEX_FILE")?).canonicalize().ok()?;
    // It says nothing of another root, or of a submodule.
    (file.parent()? == git_dir.canonicalize().ok()?).then_some(file)
}
