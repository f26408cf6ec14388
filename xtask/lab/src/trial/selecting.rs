//! Runs a trial's tests through a tool that selects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Trial;
use super::runner::Runner;
use super::seen::Seen;
use super::tool::Tool;
use super::variation::Variation;

/// What a tool starts from.
struct Start {
    data: PathBuf,
    /// A tool that learns nothing is told the commit that the change starts from.
    base: &'static str,
    traces_by_coverage: bool,
}

impl Trial {
    pub fn knows_direct(&self) -> Result<bool> {
        let help = Command::new(&self.prio).args(["run", "--select=direct", "--help"]).output()?;
        Ok(help.status.success())
    }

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
    pub fn select(&self, tool: Tool, variation: &Variation) -> Result<Seen> {
        let traces_by_coverage = self.runner == Runner::Nextest;
        let start = Start { data: self.data_of(tool), base: "HEAD^", traces_by_coverage };
        self.run_through(tool, &start, variation)
    }

    /// The same for edits that are not committed, on a copy of what it has learnt.
    pub fn try_out(&self, tool: Tool, variation: &Variation) -> Result<Seen> {
        let copy = self.home.join("scratch");
        make_empty(&copy)?;
        for file in fs::read_dir(self.data_folder(tool))? {
            let file = file?;
            fs::copy(file.path(), copy.join(file.file_name()))?;
        }
        let start = Start { data: copy.join("data"), base: "HEAD", traces_by_coverage: false };
        self.run_through(tool, &start, variation)
    }

    fn run_through(&self, tool: Tool, start: &Start, variation: &Variation) -> Result<Seen> {
        let mut own = self.runner.without_result_cache(variation);
        match tool {
            Tool::Prio => return self.run(&self.prio_run("--select", start), &own),
            Tool::Direct => return self.run(&self.prio_run("--select=direct", start), &own),
            Tool::Cache => return self.run(&[], variation),
            Tool::Testmon => {
                own.variables.insert("TESTMON_DATAFILE".into(), start.data.display().to_string());
                own.add_flags(["--testmon-forceselect"]);
            }
            Tool::Changed => own.add_flags(["--passWithNoTests", "--changed", start.base]),
            Tool::Related => {
                // It wants at least one path, and no test imports `.git`.
                own.add_flags(["--passWithNoTests", "--findRelatedTests", ".git"]);
                own.add_flags(self.git(&["diff", "--name-only", start.base])?.lines());
                own.add_flags(self.git(&["ls-files", "--others", "--exclude-standard"])?.lines());
            }
        }
        self.run(&[], &own)
    }

    fn prio_run(&self, select: &str, start: &Start) -> Vec<String> {
        let mut words = vec![self.prio.display().to_string(), "run".into(), select.into()];
        // A second try would count as tests that the selection kept.
        words.push("--no-confirm".into());
        if start.traces_by_coverage {
            words.push("--coverage".into());
        }
        words.extend(["--store".into(), start.data.display().to_string(), "--".into()]);
        words
    }
}

fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
