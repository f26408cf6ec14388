//! How each runner is watched, and which files are its code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use prio_source::{JavaScript, Language};
use serde::Deserialize;

use super::{Seen, Trial};

/// Each package of a workspace writes its own, where no tool takes it for a change.
const REPORT: &str = "node_modules/.probe.json";
const ASIDE: [&str; 3] = ["docs/", "examples/", "benchmarks/"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Runner {
    Pytest,
    Jest,
    Vitest,
}

/// The JSON report of Jest, which Vitest writes too.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<FileResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileResult {
    name: PathBuf,
    status: String,
    start_time: f64,
    end_time: f64,
}

impl Runner {
    /// Tells the code under test among `files`, which lies in Python's packages, or in each `src`.
    pub fn is_code(self, files: &str) -> impl Fn(&str) -> bool {
        let folders = self.code_folders(files);
        move |path| !is_of_tests(path) && folders.iter().any(|folder| path.starts_with(folder))
    }

    fn code_folders(self, files: &str) -> Vec<&str> {
        let folder = |path| match self {
            Self::Pytest => str::strip_suffix(path, "__init__.py"),
            _ => path.find("src/").filter(|_| JavaScript.claims(path)).map(|at| &path[..at + 4]),
        };
        let is_aside = |folder: &str| ASIDE.iter().any(|it| folder.starts_with(it));
        files.lines().filter_map(folder).filter(|it| !is_of_tests(it) && !is_aside(it)).collect()
    }

    /// Writes into `home` what all runs need.
    pub(super) fn install_probe(self, home: &Path) -> Result<()> {
        if self == Self::Pytest {
            fs::create_dir_all(home.join("plugin"))?;
            fs::write(home.join("plugin/prio_probe.py"), include_str!("probe.py"))?;
            // Keeps pytest from taking the settings of the folders above for the project's.
            fs::write(home.join("pytest.ini"), "")?;
        }
        Ok(())
    }

    /// Has `command` report its tests, and forgets the last run's.
    pub(super) fn watch(self, trial: &Trial, command: &mut Command) -> Result<()> {
        for report in self.reports(trial)?.iter().filter(|it| it.exists()) {
            fs::remove_file(report)?;
        }
        match self {
            Self::Jest => command.args(["--json", &format!("--outputFile={REPORT}")]),
            Self::Vitest => command.args(["--reporter=json", &format!("--outputFile={REPORT}")]),
            Self::Pytest => {
                let plugin = trial.home.join("plugin");
                let path = env::join_paths([trial.tree.join("src"), trial.tree.clone(), plugin])?;
                command.env("PYTHONPATH", path).env("PYTHONHASHSEED", "0");
                command.env("PYTEST_ADDOPTS", "-p prio_probe");
                command.env("PROBE_FILE", trial.home.join("probe.json"))
            }
        };
        Ok(())
    }

    /// There is no report if the runner could not start, or its time ran out.
    pub(super) fn seen(self, trial: &Trial) -> Result<Seen> {
        let reports = self.reports(trial)?.into_iter().filter_map(|path| fs::read(path).ok());
        let (mut seen, mut files) = (Seen::default(), Vec::new());
        for report in reports {
            if self == Self::Pytest {
                return Ok(serde_json::from_slice(&report)?);
            }
            files.extend(serde_json::from_slice::<Report>(&report)?.test_results);
        }
        files.sort_by(|a, b| a.start_time.total_cmp(&b.start_time));
        for file in files {
            let id = file.name.strip_prefix(&trial.tree)?.display().to_string();
            seen.failed.extend((file.status == "failed").then(|| id.clone()));
            seen.ran.push((id, (file.end_time - file.start_time) / 1000.0));
        }
        Ok(seen)
    }

    fn reports(self, trial: &Trial) -> Result<Vec<PathBuf>> {
        if self == Self::Pytest {
            return Ok(vec![trial.home.join("probe.json")]);
        }
        let manifests = trial.git(&["ls-files", "*package.json"])?;
        let beside = |manifest| trial.tree.join(Path::new(manifest).with_file_name(REPORT));
        Ok(manifests.lines().map(beside).collect())
    }
}

/// Whether the file at `path` belongs to the tests, and not to what they test.
pub fn is_of_tests(path: &str) -> bool {
    prio_techniques::names::is_named_as_tests(path)
        || path.split('/').any(|part| matches!(part, "test" | "tests" | "testing" | "conftest.py"))
}
