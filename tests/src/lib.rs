//! What the end-to-end tests share.
//!
//! A test that takes more than the checkout, git and a shell says so, as in
//! `#[ignore = "needs pytest and strace"]`. `cargo test-all` reads those words. Of the tests whose needs
//! are met it runs those in `tests/sample.txt`, and with `--rest` the others. No test ends early for
//! want of something: [`installed`] and [`shared`] panic.

pub mod s3;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in a workspace")
}

/// A path among the runners that `cargo test-all` installs.
#[track_caller]
pub fn installed(path: &str) -> PathBuf {
    let target = root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
    // `cargo xtask matrix` names the folder of other versions.
    let runners = env::var_os("TEST_RUNNERS").map_or(target.join("runners"), PathBuf::from);
    let full = runners.join(path);
    assert!(full.exists(), "this test needs {}, which `cargo test-all` installs", full.display());
    full
}

/// A path in the reference data beside the checkout.
#[track_caller]
pub fn shared(path: &str) -> PathBuf {
    let full = root().join("../shared").join(path);
    assert!(full.exists(), "this test needs ../shared/{path}");
    full
}

/// The binary under test.
pub fn binary() -> PathBuf {
    assert_cmd::cargo::cargo_bin("prio-under-test")
}

/// The bytes of each file below `folder`, but not behind a link.
pub fn files_below(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).expect("the folder can be listed") {
        let path = entry.expect("the folder can be listed").path();
        if path.is_symlink() {
            continue;
        }
        if path.is_dir() {
            files.append(&mut files_below(&path));
        } else {
            let bytes = fs::read(&path).expect("the file can be read");
            files.insert(path, bytes);
        }
    }
    files
}

/// What a finished command left behind.
#[derive(Debug, PartialEq)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Its stdout, if it exited with 0.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Its stdout as JSON, if it exited with 0.
    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        let json: serde_json::Value = serde_json::from_str(&self.ok()).expect("stdout is JSON");
        assert_eq!(json["schema"], 1);
        json
    }

    /// Its stderr, if it exited with 2.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!(self.code, Some(2), "{}\n{}", self.stdout, self.stderr);
        self.stderr
    }
}

/// An empty folder to run `prio` in, removed when dropped.
pub struct Sandbox(TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder can be made"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().expect("it lies in the sandbox")).expect("it is writable");
        fs::write(path, content).expect("it is writable");
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).expect("the file was written")
    }

    /// `program`, to be run here, cut off from the CI job or the `prio run` around the tests.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path());
        let outer = ["PRIO_", "GITHUB_", "CI_", "GIT_", "NEXTEST"];
        for (name, _) in env::vars_os() {
            if outer.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command
    }

    /// Runs `prio` here.
    pub fn prio(&self, args: &[&str]) -> Finished {
        Finished::of(self.command(binary()).args(args))
    }
}
