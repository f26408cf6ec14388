//! The package under test as a git repository of two releases, and pytest in it.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::measure::checkout::{download, unpack};
use crate::workspace;

pub const PACKAGE: &str = "marshmallow";
/// The release that old coverage is of, and the one that is broken.
pub const RELEASES: [&str; 2] = ["4.3.0", "4.4.0"];
const REQUIREMENTS: [&str; 5] =
    ["pytest==9.2.0", "coverage==7.18.0", TESTMON, "simplejson==4.3.0", "tzdata==2026.6"];
pub const TESTMON: &str = "pytest-testmon==2.4.2";

pub struct Project {
    pub home: PathBuf,
    /// Where a run of pytest leaves its files.
    folder: PathBuf,
    pub tree: PathBuf,
    pub python: PathBuf,
}

/// What one run of pytest did.
#[derive(Debug, Default, Deserialize)]
pub struct Seen {
    pub selected: Vec<String>,
    /// What each test that ran took.
    pub seconds: BTreeMap<String, f64>,
    pub failed: Vec<String>,
    #[serde(skip)]
    pub code: Option<i32>,
    #[serde(skip)]
    pub wall: f64,
}

impl Project {
    /// Commits the releases in turn under their own names as tags, unless that was done before.
    pub fn prepare(python: &str) -> Result<Self> {
        let home = &workspace::target().join("faults");
        fs::create_dir_all(home)?;
        let interpreter = workspace::python_with(python, &home.join("venv"), &REQUIREMENTS)?;
        fs::write(home.join("probe.py"), include_str!("probe.py"))?;
        let project = Self {
            home: home.into(),
            folder: home.into(),
            tree: home.join("tree"),
            python: interpreter,
        };
        if project.git(&["checkout", "--force", "main"]).is_err() {
            fs::create_dir_all(&project.tree)?;
            project.git(&["init", "--initial-branch=draft"])?;
            RELEASES.iter().try_for_each(|release| project.commit(python, release))?;
            project.git(&["reset", "--hard"])?;
            project.git(&["branch", "--move", "main"])?;
        }
        Ok(project)
    }

    /// A copy for one job, in which a fault disturbs no other.
    pub fn copy(&self, job: usize) -> Result<Self> {
        let folder = self.home.join(format!("job-{job}"));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let tree = folder.join("tree");
        workspace::stdout(Command::new("git").arg("clone").args([&self.tree, &tree]))?;
        let copy = Self { home: self.home.clone(), folder, tree, python: self.python.clone() };
        // Leaves the bytecode that every later run finds.
        copy.pytest(&[], &["--collect-only"])?;
        Ok(copy)
    }

    fn commit(&self, python: &str, release: &str) -> Result<()> {
        let folder = self.home.join(release);
        let source = folder.join("source");
        unpack(&download(python, PACKAGE, release, &folder)?, &source)?;
        self.git(&[&format!("--work-tree={}", source.display()), "add", "--all"])?;
        self.git(&["commit", "--allow-empty", "-m", release])?;
        self.git(&["tag", "--force", release]).map(drop)
    }

    /// Names the repository outright, since it lies inside prio's own.
    pub fn git(&self, args: &[&str]) -> Result<String> {
        let mut git = Command::new("git");
        git.current_dir(&self.tree).args(["--git-dir=.git", "--work-tree=."]);
        git.args(["-c", "user.name=xtask", "-c", "user.email=", "-c", "commit.gpgsign=false"]);
        workspace::stdout(git.args(args))
    }

    /// Does `work` while the file at `path` holds `text`.
    pub fn with_text<T>(
        &self,
        path: &str,
        text: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let original = fs::read(self.tree.join(path))?;
        self.write(path, text.as_bytes())?;
        let outcome = work();
        self.write(path, &original)?;
        outcome
    }

    /// Python would trust a file's bytecode for a text of the same size from the same second, so
    /// each text gets a second of its own.
    fn write(&self, path: &str, text: &[u8]) -> Result<()> {
        let path = self.tree.join(path);
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        fs::write(&path, text)?;
        let time = UNIX_EPOCH + Duration::from_secs(hasher.finish() % (1 << 30));
        Ok(fs::File::options().write(true).open(path)?.set_modified(time)?)
    }

    /// Runs pytest with `flags`, behind the words of `wrapper`.
    pub fn pytest(&self, wrapper: &[&str], flags: &[&str]) -> Result<Seen> {
        let python = self.python.to_str().context("the path is not UTF-8")?;
        let own =
            [python, "-m", "pytest", "-q", "--tb=no", "-p", "probe", "-p", "no:cacheprovider"];
        let words = [wrapper, &own, flags].concat();
        let (probed, log) =
            (self.folder.join("probe.json"), fs::File::create(self.folder.join("pytest.log"))?);
        fs::write(&probed, "")?;
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.tree).stdin(Stdio::null());
        command.env("PYTHONPATH", std::env::join_paths([&self.tree.join("src"), &self.home])?);
        command.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1").env("PYTHONHASHSEED", "0");
        command.env_remove("PYTHONDONTWRITEBYTECODE");
        command.env("PROBE_FILE", &probed).env("TESTMON_DATAFILE", self.scratch());
        let start = Instant::now();
        let code = command.stdout(log.try_clone()?).stderr(log).status()?.code();
        let wall = start.elapsed().as_secs_f64();
        // The probe writes nothing if the package cannot be imported, or the time runs out.
        Ok(Seen { code, wall, ..serde_json::from_slice(&fs::read(probed)?).unwrap_or_default() })
    }

    /// The store or the data of testmon that a run works on.
    pub fn scratch(&self) -> PathBuf {
        self.folder.join("scratch/data")
    }
}
