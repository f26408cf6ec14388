//! How each runner is watched, and which files are its code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use prio_source::{JavaScript, Language};
use serde::Deserialize;
use xtask::workspace;

use super::seen::Seen;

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

/// The code under test.
pub struct Code<'a> {
    folders: Vec<&'a str>,
}

impl Code<'_> {
    pub fn contains(&self, path: &str) -> bool {
        !is_of_tests(path) && self.folders.iter().any(|folder| path.starts_with(folder))
    }
}

impl Runner {
    /// `files` has a path on each line. The code lies in Python's packages, or in each `src`.
    pub fn code_among(self, files: &str) -> Code<'_> {
        let mut folders = Vec::new();
        for folder in files.lines().filter_map(|path| self.code_folder_of(path)) {
            let is_aside = ASIDE.iter().any(|aside| folder.starts_with(aside));
            if !is_aside && !is_of_tests(folder) {
                folders.push(folder);
            }
        }
        Code { folders }
    }

    fn code_folder_of(self, path: &str) -> Option<&str> {
        if self == Self::Pytest {
            return path.strip_suffix("__init__.py");
        }
        if !JavaScript.claims(path) {
            return None;
        }
        Some(&path[..path.find("src/")? + "src/".len()])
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
    pub(super) fn watch(self, home: &Path, tree: &Path, command: &mut Command) -> Result<()> {
        for report in self.reports(home, tree)?.iter().filter(|it| it.exists()) {
            fs::remove_file(report)?;
        }
        match self {
            Self::Jest => command.args(["--json", &format!("--outputFile={REPORT}")]),
            Self::Vitest => command.args(["--reporter=json", &format!("--outputFile={REPORT}")]),
            Self::Pytest => {
                let plugin = home.join("plugin");
                let path = env::join_paths([tree.join("src"), tree.into(), plugin])?;
                command.env("PYTHONPATH", path).env("PYTHONHASHSEED", "0");
                command.env("PYTEST_ADDOPTS", "-p prio_probe");
                command.env("PROBE_FILE", home.join("probe.json"))
            }
        };
        Ok(())
    }

    /// There is no report if the runner could not start, or its time ran out.
    pub(super) fn seen(self, home: &Path, tree: &Path) -> Result<Seen> {
        let reports = self.reports(home, tree)?.into_iter().filter_map(|path| fs::read(path).ok());
        let mut files = Vec::new();
        for report in reports {
            if self == Self::Pytest {
                return Ok(serde_json::from_slice(&report)?);
            }
            files.extend(serde_json::from_slice::<Report>(&report)?.test_results);
        }
        files.sort_by(|a, b| a.start_time.total_cmp(&b.start_time));
        let mut seen = Seen::default();
        for file in files {
            let id = file.name.strip_prefix(tree)?.display().to_string();
            if file.status == "failed" {
                seen.failed.insert(id.clone());
            }
            seen.ran.push((id, (file.end_time - file.start_time) / 1000.0));
        }
        Ok(seen)
    }

    fn reports(self, home: &Path, tree: &Path) -> Result<Vec<PathBuf>> {
        if self == Self::Pytest {
            return Ok(vec![home.join("probe.json")]);
        }
        let mut git = Command::new("git");
        let manifests =
            workspace::stdout(git.current_dir(tree).args(["ls-files", "*package.json"]))?;
        Ok(manifests.lines().map(|manifest| tree.join(manifest).with_file_name(REPORT)).collect())
    }
}

/// Whether the file at `path` belongs to the tests, and not to what they test.
pub fn is_of_tests(path: &str) -> bool {
    prio_techniques::names::is_named_as_tests(path)
        || path.split('/').any(|part| matches!(part, "test" | "tests" | "testing" | "conftest.py"))
}
