//! Runs a trial's tests through a tool that selects.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Trial;
use super::seen::Seen;
use super::tool::Tool;

impl Trial {
    /// The file in which `tool` keeps what it has learnt, alone in its folder.
    pub fn data_of(&self, tool: Tool) -> PathBuf {
        self.data_folder(tool).join("data")
    }

    fn data_folder(&self, tool: Tool) -> PathBuf {
        self.home.join(format!("{}-data", tool.name()))
    }

    pub fn forget(&self, tool: Tool) -> Result<()> {
        make_empty(&self.data_folder(tool))
    }

    /// Runs the tests that `tool` selects, and lets it learn from them.
    pub fn select(&self, tool: Tool) -> Result<Seen> {
        self.run_through(tool, &self.data_of(tool), "HEAD^")
    }

    /// The same for edits that are not committed, on a copy of what it has learnt.
    pub fn try_out(&self, tool: Tool) -> Result<Seen> {
        let copy = self.home.join("scratch");
        make_empty(&copy)?;
        for file in fs::read_dir(self.data_folder(tool))? {
            let file = file?;
            fs::copy(file.path(), copy.join(file.file_name()))?;
        }
        self.run_through(tool, &copy.join("data"), "HEAD")
    }

    /// A tool that learns nothing is told the commit that the change starts from.
    fn run_through(&self, tool: Tool, data: &Path, base: &str) -> Result<Seen> {
        match tool {
            Tool::Prio => {
                // A second try would count as tests that the selection kept.
                let flags = ["run", "--select", "--no-confirm", "--store"].map(OsStr::new);
                let store = [data.as_os_str(), OsStr::new("--")];
                self.run(&[&[self.prio.as_os_str()], &flags[..], &store].concat(), &[])
            }
            Tool::Testmon => {
                let variable = format!("TESTMON_DATAFILE={}", data.display());
                self.run(&["env".as_ref(), variable.as_ref()], &["--testmon-forceselect"])
            }
            Tool::Changed => self.run(&[], &["--passWithNoTests", "--changed", base]),
            Tool::Related => {
                // It wants at least one path, and no test imports `.git`.
                let mut flags = vec!["--passWithNoTests", "--findRelatedTests", ".git"];
                let changed = self.git(&["diff", "--name-only", base])?;
                flags.extend(changed.lines());
                self.run(&[], &flags)
            }
        }
    }
}

fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
