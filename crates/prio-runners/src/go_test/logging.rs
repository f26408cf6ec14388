//! Gets hold of the log in which each test binary tells Go's result cache what it has read.
//!
//! Where Go uses that cache it asks for the logs itself, and `-work` keeps it from deleting them.
//! Elsewhere a script asks for them, which would have turned the cache off.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::event::{Action, Event};
use super::packages::Packages;
use super::script::Script;
use super::work_folder::WorkFolder;
use crate::process::faithful_shell;

pub(super) struct Logs {
    /// Where each package's log ends up.
    files: HashMap<String, PathBuf>,
    /// The packages whose tests came to their end. A panic leaves only a part of the log.
    whole: HashSet<String>,
    pub(super) work_folder: Option<WorkFolder>,
}

impl Logs {
    /// Has the command leave its logs in `scratch`. `None` if that cannot be done.
    pub(super) fn ask_for(
        packages: &Packages,
        arguments: &mut Arguments,
        script: &mut Script,
        scratch: &Path,
    ) -> Option<Self> {
        // That may run the tests on another machine, where they would fail to write a log.
        if arguments.has("exec") || packages.settings.cross_runner().is_some() {
            return None;
        }
        let mut logs = Self { files: HashMap::new(), whole: HashSet::new(), work_folder: None };
        for (number, package) in packages.named.iter().enumerate() {
            logs.files.insert(package.clone(), scratch.join(format!("{number}.log")));
        }
        if script.is_empty() && arguments.lets_go_cache(packages.settings.minor_version()) {
            logs.work_folder = Some(WorkFolder::keep(arguments));
            return Some(logs);
        }
        faithful_shell()?;
        for package in &packages.named {
            script.log(&packages.all[package].dir, &logs.files[package]);
        }
        Some(logs)
    }

    /// Whether `event` is there only because prio has asked for the logs.
    pub(super) fn take_own(&self, event: &Event) -> bool {
        event.action == Action::BuildOutput
            && self.work_folder.as_ref().is_some_and(|folder| folder.take_own(&event.output))
    }

    pub(super) fn add(&mut self, event: &Event) {
        if event.test.is_some() {
            return;
        }
        if event.action == Action::Pass || event.output.trim_end() == "FAIL" {
            self.whole.insert(event.package.clone());
        }
        if matches!(event.action, Action::Pass | Action::Fail)
            && let Some(folder) = &mut self.work_folder
            && let Some(file) = self.files.get(&event.package)
        {
            folder.move_log(&event.package, file);
        }
    }

    /// `None` if the package's tests did not run to their end, as when Go had cached their result.
    pub(super) fn of(&self, package: &str) -> Option<Vec<u8>> {
        if !self.whole.contains(package) {
            return None;
        }
        fs::read(self.files.get(package)?).ok()
    }
}
