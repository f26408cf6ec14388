//! How each runner is watched, and which files are its code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use prio_source::class_file::is_compiled_to_classes;
use prio_source::{JavaScript, Language};
use xtask::workspace;

use super::reports::{go, jest, maven, nextest};
use super::seen::Seen;
use super::variation::{Until, Variation};

/// Each package of a workspace writes its own, where no tool takes it for a change.
const REPORT: &str = "node_modules/.probe.json";
const ASIDE: [&str; 3] = ["docs/", "examples/", "benchmarks/"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Runner {
    Pytest,
    Jest,
    Vitest,
    Go,
    Nextest,
    Maven,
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
    /// `files` has a path on each line. The code lies in Python's packages, Go's modules, or in each `src`.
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
        let is_code = match self {
            Self::Pytest => return path.strip_suffix("__init__.py"),
            Self::Go => return path.strip_suffix("go.mod"),
            Self::Jest | Self::Vitest => JavaScript.claims(path),
            Self::Nextest => path.ends_with(".rs"),
            Self::Maven => is_compiled_to_classes(path),
        };
        if !is_code {
            return None;
        }
        Some(&path[..path.find("src/")? + "src/".len()])
    }

    /// These build a file again only if it is newer than the last build.
    pub fn builds_by_time(self) -> bool {
        matches!(self, Self::Nextest | Self::Maven)
    }

    /// Writes into `home` what all runs need.
    pub(super) fn install_probe(self, home: &Path) -> Result<()> {
        if self != Self::Pytest {
            return Ok(());
        }
        fs::create_dir_all(home.join("plugin"))?;
        fs::write(home.join("plugin/prio_probe.py"), include_str!("probe.py"))?;
        if home.starts_with(workspace::root()) {
            // Keeps pytest from taking this workspace's settings for the project's.
            fs::create_dir_all(home.join("clone"))?;
            fs::write(home.join("clone/pytest.ini"), "")?;
        }
        Ok(())
    }

    /// Go's cache is a rival, so no other run may use it or add to it.
    pub(super) fn without_result_cache(self, variation: &Variation) -> Variation {
        let mut variation = variation.clone();
        if self == Self::Go {
            variation.flags.insert(0, "-count=1".into());
        }
        variation
    }

    /// `command` with the flags that have it report its tests, and those of `variation`.
    pub(super) fn words(self, command: &[String], variation: &Variation) -> Vec<String> {
        let mut flags = Vec::from_iter(self.own_flags(variation.until).map(String::from));
        if matches!(self, Self::Jest | Self::Vitest) {
            flags.push(format!("--outputFile={REPORT}"));
        }
        flags.extend_from_slice(&variation.flags);

        // What follows these words is for the test binary.
        let end_of_flags = match self {
            Self::Go => command.iter().position(|word| word == "-args"),
            Self::Nextest => command.iter().position(|word| word == "--"),
            Self::Pytest | Self::Jest | Self::Vitest | Self::Maven => None,
        };
        let (before, after) = command.split_at(end_of_flags.unwrap_or(command.len()));
        [before, &flags, after].concat()
    }

    fn own_flags(self, until: Until) -> impl Iterator<Item = &'static str> {
        let flags = match (self, until) {
            (Self::Pytest, Until::Red) => "-x",
            (Self::Pytest, _) => "",
            (Self::Jest, Until::Red) => "--json --bail=1",
            (Self::Jest, _) => "--json",
            (Self::Vitest, Until::Red) => "--reporter=json --reporter=default --bail=1",
            (Self::Vitest, _) => "--reporter=json --reporter=default",
            (Self::Go, Until::Red) => "-json -failfast",
            (Self::Go, _) => "-json",
            (Self::Nextest, Until::Red) => "--message-format=libtest-json --fail-fast",
            (Self::Nextest, _) => "--message-format=libtest-json --no-fail-fast",
            (Self::Maven, _) => "--batch-mode",
        };
        flags.split_whitespace()
    }

    /// What the runner prints when a part of the suite does not load, though it then goes on.
    pub(super) fn signs_to_stop(self, until: Until) -> &'static [&'static str] {
        if until == Until::End {
            return &[];
        }
        match self {
            Self::Jest => &["Test suite failed to run"],
            Self::Vitest => &["(0 test)"],
            Self::Go => &[r#""Action":"build-fail""#],
            Self::Pytest | Self::Nextest | Self::Maven => &[],
        }
    }

    /// Has `command` report its tests, and forgets the last run's.
    pub(super) fn watch(
        self,
        home: &Path,
        tree: &Path,
        variation: &Variation,
        command: &mut Command,
    ) -> Result<()> {
        for report in self.reports(home, tree)? {
            if report.exists() {
                fs::remove_file(report)?;
            }
        }
        if self == Self::Nextest {
            command.env("NEXTEST_EXPERIMENTAL_LIBTEST_JSON", "1");
        }
        if self == Self::Pytest {
            let path = env::join_paths([tree.join("src"), tree.into(), home.join("plugin")])?;
            command.env("PYTHONPATH", path).env("PYTHONHASHSEED", "0");
            command.env("PYTEST_ADDOPTS", "-p prio_probe");
            // Or each run would compile every module anew.
            command.env_remove("PYTHONDONTWRITEBYTECODE");
            command.env("PROBE_FILE", home.join("probe.json"));
            if variation.until != Until::End {
                command.env("PROBE_MUST_LOAD", "1");
            }
            fs::write(home.join("broken.json"), serde_json::to_vec(&variation.broken)?)?;
        }
        Ok(())
    }

    /// There is no report if the runner could not start, or its time ran out.
    pub(super) fn seen(self, home: &Path, tree: &Path, stdout: &str) -> Result<Seen> {
        let reports = self.read_reports(home, tree)?;
        Ok(match self {
            // A run that is ended may leave half a report.
            Self::Pytest => serde_json::from_slice(&reports.concat()).unwrap_or_default(),
            Self::Jest | Self::Vitest => jest::read(&reports, tree),
            Self::Go => go::read(stdout),
            Self::Nextest => nextest::read(stdout),
            Self::Maven => maven::read(stdout),
        })
    }

    pub(super) fn read_reports(self, home: &Path, tree: &Path) -> Result<Vec<Vec<u8>>> {
        let mut reports = Vec::new();
        for path in self.reports(home, tree)? {
            reports.extend(fs::read(path).ok());
        }
        Ok(reports)
    }

    fn reports(self, home: &Path, tree: &Path) -> Result<Vec<PathBuf>> {
        match self {
            Self::Pytest => return Ok(vec![home.join("probe.json")]),
            Self::Go | Self::Nextest | Self::Maven => return Ok(Vec::new()),
            Self::Jest | Self::Vitest => {}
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
