//! One release, unpacked and installed in a virtual environment of its own.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use prio_runners::{Ran, Request};
use xtask::source_package::{download, unpack};
use xtask::workspace;

use super::args::Args;

/// What projects call the extra or the dependency group for their tests.
const TEST_GROUPS: [&str; 3] = ["test", "tests", "testing"];

pub struct Checkout {
    pub version: String,
    /// Where its measurements are kept.
    pub results: PathBuf,
    /// The source as it was released.
    pub source: PathBuf,
    /// A copy that is installed, tested and seeded with faults.
    pub tree: PathBuf,
    python: PathBuf,
    arguments: Vec<String>,
}

impl Checkout {
    pub fn install(args: &Args, version: &str, folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let folder = &folder.canonicalize()?;
        let source = folder.join("source");
        let tree = folder.join("tree");
        if !source.exists() {
            let archive = download(&args.python, &args.package, version, folder)?;
            unpack(&archive, &tree)?;
            unpack(&archive, &source)?;
        }
        let editable = format!("--editable={}[{}]", tree.display(), TEST_GROUPS.join(","));
        let grouped = grouped_requirements(&args.python, &source)?;
        let mut requirements = vec![editable.as_str(), "pytest", "coverage"];
        requirements.extend(grouped.lines().chain(args.with.iter().map(String::as_str)));
        let python = workspace::python_with(&args.python, &folder.join("venv"), &requirements)?;

        // Runs with other requirements or arguments may have had other tests.
        let results = folder.join("results");
        let stamp = results.join("settings");
        let settings = format!("{:?}", [&args.with, &args.pytest]);
        if fs::read_to_string(&stamp).is_ok_and(|earlier| earlier != settings) {
            fs::remove_dir_all(&results)?;
        }
        fs::create_dir_all(&results)?;
        fs::write(stamp, settings)?;

        let arguments = args.pytest.clone();
        let checkout = Self { version: version.into(), results, source, tree, python, arguments };
        checkout.remove_fault()?;
        Ok(checkout)
    }

    /// Runs the tests in their own order, heard through prio's plugin. `seconds` of 0 is no limit.
    pub fn test(&self, coverage: bool, seconds: u64) -> Result<Ran> {
        let command = self.pytest(seconds, &["-p", "no:cacheprovider"]);
        let request = Request { command, root: self.tree.clone(), coverage, ..Request::default() };
        let pytest = prio_runners::named("pytest").expect("it is one of the runners");
        let ran = prio_runners::run(pytest, &request, &mut |_: &_| None)?;
        ensure!(!ran.interrupted, "interrupted; the same command goes on from here");
        Ok(ran)
    }

    /// The command line for pytest, whose output goes to [`Self::log`].
    pub fn pytest(&self, seconds: u64, flags: &[&str]) -> Vec<OsString> {
        let launcher =
            [self.python.clone(), script("limited_pytest.py"), self.tree.clone(), self.log()];
        let seconds = seconds.to_string();
        let words = [&seconds, "--tb=no", "--maxfail=0"].into_iter().chain(flags.iter().copied());
        let words = words.chain(self.arguments.iter().map(String::as_str));
        launcher.into_iter().map(OsString::from).chain(words.map(OsString::from)).collect()
    }

    pub fn log(&self) -> PathBuf {
        self.results.join("pytest.log")
    }

    /// Does `work` while the file at `path` holds `text`.
    pub fn with_fault<T>(
        &self,
        path: &str,
        text: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        fs::write(self.fault_marker(), path)?;
        self.replace(path, text)?;
        let outcome = work();
        self.remove_fault()?;
        outcome
    }

    /// Names the file that holds a fault, in case this process is killed.
    fn fault_marker(&self) -> PathBuf {
        self.tree.with_file_name("seeded")
    }

    fn remove_fault(&self) -> Result<()> {
        let path = fs::read_to_string(self.fault_marker()).unwrap_or_default();
        if !path.is_empty() {
            self.replace(&path, &fs::read_to_string(self.source.join(&path))?)?;
            fs::remove_file(self.fault_marker())?;
        }
        Ok(())
    }

    fn replace(&self, path: &str, text: &str) -> Result<()> {
        let file = self.tree.join(path);
        // Python would trust its bytecode for a text of the same size from the same second.
        let bytecode = file.with_file_name("__pycache__");
        if bytecode.exists() {
            fs::remove_dir_all(bytecode)?;
        }
        Ok(fs::write(file, text)?)
    }
}

fn script(name: &str) -> PathBuf {
    workspace::root().join("xtask/lab/src/measure").join(name)
}

fn grouped_requirements(python: &str, source: &Path) -> Result<String> {
    let pyproject = source.join("pyproject.toml");
    if !pyproject.exists() {
        return Ok(String::new());
    }
    let mut reader = Command::new(python);
    workspace::stdout(reader.arg(script("requirements.py")).arg(pyproject).args(TEST_GROUPS))
}
