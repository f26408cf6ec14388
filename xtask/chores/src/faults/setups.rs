//! The ways to run the suite that are compared.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::project::{Project, Seen};

const TESTMON_FLAGS: [&str; 3] = ["-p", "testmon.pytest_testmon", "--testmon"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Setup {
    Pytest,
    Testmon,
    /// `prio run --select` with coverage of this release
    Coverage,
    /// The same with coverage of the older release
    OldCoverage,
    /// The same with no coverage
    NoCoverage,
}

impl Setup {
    pub const ALL: [Self; 5] =
        [Self::Pytest, Self::Testmon, Self::Coverage, Self::OldCoverage, Self::NoCoverage];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Testmon => "testmon",
            Self::Coverage => "coverage",
            Self::OldCoverage => "old-coverage",
            Self::NoCoverage => "no-coverage",
        }
    }

    pub fn is_prio(self) -> bool {
        !matches!(self, Self::Pytest | Self::Testmon)
    }

    /// Where its data and its results are kept.
    pub fn folder(self, project: &Project) -> PathBuf {
        project.home.join(if self.is_prio() { "prio" } else { "peers" }).join(self.name())
    }

    /// Lets the tool learn from green runs, unless it has.
    pub fn learn(self, project: &Project, prio: &Path, older: &str) -> Result<()> {
        let learnt = self.folder(project).join("learnt");
        if learnt.exists() {
            return Ok(());
        }
        let scratch = empty_scratch(project)?;
        let green = |seen: Seen| {
            ensure!(
                seen.code == Some(0),
                "the suite fails; see {}/pytest.log",
                project.home.display()
            );
            Ok(())
        };
        if self == Self::OldCoverage {
            project.git(&["checkout", "--detach", older])?;
        }
        if matches!(self, Self::Coverage | Self::OldCoverage) {
            green(under_prio(project, prio, &["--coverage"], &[])?)?;
        }
        project.git(&["checkout", "main"])?;
        match self {
            Self::Pytest => {}
            Self::Testmon => green(project.pytest(&[], &TESTMON_FLAGS)?)?,
            _ => (0..2).try_for_each(|_| green(under_prio(project, prio, &[], &[])?))?,
        }
        fs::create_dir_all(self.folder(project))?;
        Ok(fs::rename(scratch, learnt)?)
    }

    /// Runs the suite up to its first failure, on a fresh copy of what was learnt.
    pub fn run(self, project: &Project, prio: &Path) -> Result<Seen> {
        let scratch = empty_scratch(project)?;
        for file in fs::read_dir(self.folder(project).join("learnt"))? {
            let file = file?;
            fs::copy(file.path(), scratch.join(file.file_name()))?;
        }
        match self {
            Self::Pytest => project.pytest(&[], &["-x"]),
            Self::Testmon => project.pytest(&[], &[&TESTMON_FLAGS[..], &["-x"]].concat()),
            _ => under_prio(project, prio, &["--select"], &["-x"]),
        }
    }
}

fn under_prio(project: &Project, prio: &Path, own: &[&str], flags: &[&str]) -> Result<Seen> {
    let store = project.scratch();
    let (prio, store) = prio.to_str().zip(store.to_str()).context("a path is not UTF-8")?;
    project.pytest(&[&[prio, "run", "--store", store], own, &["--"]].concat(), flags)
}

fn empty_scratch(project: &Project) -> Result<PathBuf> {
    let folder = project.scratch().parent().context("it lies in a folder")?.to_owned();
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
