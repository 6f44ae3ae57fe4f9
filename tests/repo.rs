//! A throwaway repository with a home of its own, in which to run the tools.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub struct Repo {
    scratch: TempDir,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

/// Makes a test of each name, which gives that name to `check`.
macro_rules! test_each {
    ($check:ident: $($name:ident)*) => {$(
        #[test]
        fn $name() {
            $check(stringify!($name));
        }
    )*};
}
pub(crate) use test_each;

impl Repo {
    /// A folder that is not under version control.
    pub fn plain(files: &[(&str, &str)]) -> Self {
        let repo = Self { scratch: tempfile::tempdir().unwrap() };
        for folder in [repo.path(""), repo.home(), repo.outside("tmp")] {
            fs::create_dir_all(folder).unwrap();
        }
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    pub fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self::plain(files);
        fs::create_dir(repo.path(".git")).unwrap();
        repo
    }

    pub fn shop() -> Self {
        let repo = Self::new(&[]);
        repo.sh(&format!("cp -R '{}/shop/.' .", fixtures().display())).found();
        repo
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.outside("repo").join(path)
    }

    pub fn outside(&self, path: &str) -> PathBuf {
        self.scratch.path().canonicalize().unwrap().join(path)
    }

    pub fn home(&self) -> PathBuf {
        self.outside("home")
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// A shell with the tools on its path, and nothing of the user's environment.
    pub fn process(&self, script: &str) -> std::process::Command {
        let tools = Path::new(env!("CARGO_BIN_EXE_cx-index")).parent().unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script]).current_dir(self.path("")).env_clear();
        shell.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
        shell.env("HOME", self.home()).env("TMPDIR", self.outside("tmp")).env("CX_OFFLINE", "1");
        shell
    }

    pub fn shell(&self, script: &str) -> Command {
        Command::from_std(self.process(script))
    }

    pub fn sh(&self, script: &str) -> Run {
        Run::of(&mut self.shell(script))
    }

    pub fn pipe(&self, input: impl Into<Vec<u8>>, script: &str) -> Run {
        Run::of(self.shell(script).write_stdin(input))
    }

    /// Makes it a real repository with everything committed.
    pub fn commit(&self) {
        self.sh("git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm test")
            .found();
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("internal error") && !stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn found(self) -> Self {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self
    }

    /// Checks the exit code, and that stderr has `message`.
    #[track_caller]
    pub fn says(self, code: i32, message: &str) -> Self {
        assert!(self.code == code && self.stderr.contains(message), "exit {}: {}", self.code, self.stderr);
        self
    }

    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        assert!(self.code < 2, "{}", self.stderr);
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// For each record, the values of some keys joined by colons.
    #[track_caller]
    pub fn column(&self, keys: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.records()
            .iter()
            .map(|record| Vec::from_iter(keys.split(':').map(|key| text(&record[key]))).join(":"))
            .collect()
    }

    pub fn transcript(&self) -> String {
        format!("{}--- stderr, exit {}\n{}", self.stdout, self.code, self.stderr)
    }
}

/// The files of this checkout that lie below `folder` and have this extension.
pub fn files_below(folder: impl AsRef<Path>, extension: &str) -> Vec<String> {
    let paths = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|own| own == extension));
    let files: Vec<_> = wanted.map(|path| path.to_str().unwrap().to_owned()).collect();
    assert!(!files.is_empty());
    files
}
