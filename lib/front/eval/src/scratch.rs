//! A throwaway checkout in which the tools see one commit and its history, and nothing later.

use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cx_git::Git;
use cx_text::Encoding;
use cx_workspace::Config;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::TempDir;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// It borrows the objects of the user's repository, and has none of its settings, hooks or branches.
pub struct Scratch {
    folder: TempDir,
    /// The signal that asked to stop, or 0.
    signal: Arc<AtomicUsize>,
}

impl Scratch {
    /// From here on a signal ends the run with an error, so that the folder is removed.
    pub fn of(origin: &Git) -> Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let folder = tempfile::Builder::new().prefix("cx-eval-").permissions(Permissions::from_mode(0o700)).tempdir();
        let scratch =
            Self { folder: folder.context("cannot make a scratch folder; set TMPDIR to a writable one")?, signal };
        std::fs::create_dir(scratch.tree())?;
        let format = format!("--object-format={}", origin.line(&["rev-parse", "--show-object-format"])?);
        scratch.git(&["init", "--quiet", "--template=", &format])?;
        let own = scratch.tree().join(".git");
        let objects = origin.path(&["rev-parse", "--git-path", "objects"])?;
        std::fs::create_dir_all(own.join("objects/info"))?;
        std::fs::write(own.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
        let shallow = origin.path(&["rev-parse", "--git-path", "shallow"])?;
        if shallow.is_file() {
            std::fs::copy(shallow, own.join("shallow"))?;
        }
        Ok(scratch)
    }

    pub fn tree(&self) -> PathBuf {
        self.folder.path().join("tree")
    }

    /// Rewrites only the files that differ, so that the index follows cheaply.
    pub fn move_to(&self, commit: &str, encoding: Encoding) -> Result<()> {
        self.stand_in_for_missing(commit)?;
        self.git(&["read-tree", "--reset", "-u", commit])?;
        self.git(&["update-ref", "--no-deref", "HEAD", commit])?;
        // The files may be older than the setting.
        Config::declare_encoding(&self.tree(), encoding)?;
        self.tool(&["cx-index"], &[])?;
        Ok(())
    }

    /// A partial clone lacks some files, and nothing may be fetched. They are checked out as binary, for neither side to find.
    fn stand_in_for_missing(&self, commit: &str) -> Result<()> {
        let objects = self.git(&["rev-list", "--objects", "--missing=print", &format!("{commit}^{{tree}}")])?;
        for missing in String::from_utf8_lossy(&objects).lines().filter_map(|line| line.strip_prefix('?')) {
            std::fs::write(self.folder.path().join("absent"), "\0absent from this clone")?;
            let blob = self.git(&["hash-object", "-w", "--no-filters", "../absent"])?;
            self.git(&["update-ref", &format!("refs/replace/{missing}"), String::from_utf8_lossy(&blob).trim()])?;
        }
        Ok(())
    }

    pub fn git(&self, args: &[&str]) -> Result<Vec<u8>> {
        let mut git = Git::at(&self.tree()).command();
        // The tree's attributes could name a filter that the user's own settings define.
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        self.run(git.args(args), "git", 0)
    }

    /// What a cx tool prints for `input`. Finding nothing is an answer too.
    pub fn tool(&self, words: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut tool = cx_store::tool(words[0]);
        let stdin = self.folder.path().join("stdin");
        std::fs::write(&stdin, input)?;
        tool.args(&words[1..]).current_dir(self.tree()).stdin(File::open(stdin)?);
        tool.env("CX_INDEX_DIR", self.folder.path().join("index")).env("CX_OFFLINE", "1").env("CX_FORMAT", "json");
        self.run(&mut tool, words[0], 1)
    }

    /// What a command prints. An exit code above `worst_code` is an error.
    fn run(&self, command: &mut Command, name: &str, worst_code: i32) -> Result<Vec<u8>> {
        // These would lead back to the user's repository or settings.
        for variable in ["GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"] {
            command.env_remove(variable);
        }
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.folder.path().join(name));
        let child = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn();
        let mut child = child.with_context(|| format!("{name} cannot be run; install it, or put it on PATH"))?;
        loop {
            let status = child.try_wait()?;
            if self.signal.load(Ordering::Relaxed) != 0 {
                child.kill().and_then(|()| child.wait()).ok();
                bail!("interrupted; fewer --commits take less time");
            }
            match status {
                None => std::thread::sleep(POLL_INTERVAL),
                Some(status) if status.code().is_some_and(|code| code <= worst_code) => {
                    return Ok(std::fs::read(stdout)?);
                }
                Some(status) => {
                    let complaint =
                        String::from_utf8_lossy(&std::fs::read(stderr).unwrap_or_default()).trim().to_owned();
                    bail!("{name} failed in the scratch checkout ({status}: {complaint}); check that TMPDIR has room")
                }
            }
        }
    }
}
