//! The tools that select.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Seen, Trial};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    /// `prio run --select`
    Prio,
    /// pytest-testmon, which must be installed beside pytest
    Testmon,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Prio => "prio",
            Self::Testmon => "testmon",
        }
    }

    /// The file in which it keeps what it has learnt, alone in its folder.
    pub fn data(self, trial: &Trial) -> PathBuf {
        trial.home.join(format!("{}-data/data", self.name()))
    }

    pub fn forget(self, trial: &Trial) -> Result<()> {
        empty_folder_of(&self.data(trial))
    }

    /// Runs the tests that it selects, and learns from them.
    pub fn run(self, trial: &Trial) -> Result<Seen> {
        self.run_on(trial, &self.data(trial))
    }

    /// The same on a copy of what it has learnt.
    pub fn try_out(self, trial: &Trial) -> Result<Seen> {
        let (data, copy) = (self.data(trial), trial.home.join("scratch/data"));
        empty_folder_of(&copy)?;
        for file in fs::read_dir(data.parent().unwrap_or(&data))? {
            let file = file?;
            fs::copy(file.path(), copy.with_file_name(file.file_name()))?;
        }
        self.run_on(trial, &copy)
    }

    fn run_on(self, trial: &Trial, data: &Path) -> Result<Seen> {
        match self {
            Self::Prio => {
                let mut prio = Command::new(&trial.prio);
                trial.run(
                    prio.args(["run", "--select", "--store"])
                        .arg(data)
                        .arg("--")
                        .args(&trial.command),
                    "",
                )
            }
            Self::Testmon => {
                let mut pytest = Command::new(&trial.command[0]);
                trial.run(
                    pytest.args(&trial.command[1..]).env("TESTMON_DATAFILE", data),
                    "--testmon-forceselect",
                )
            }
        }
    }
}

fn empty_folder_of(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
