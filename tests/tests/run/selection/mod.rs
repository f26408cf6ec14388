//! What `--select` keeps, by the traces of the real runners.

mod files;
mod frameworks;
mod go_test;
mod nextest;
mod node_inputs;
mod once;
mod pytest;
mod runs;
mod scenarios;
mod scripts;
mod skipping;
mod states;

use std::collections::BTreeSet;

use crate::project::Project;

impl Project {
    fn recorded_ids(&self) -> BTreeSet<String> {
        self.recorded().iter().map(|test| test["test"].as_str().unwrap().to_string()).collect()
    }

    /// The ids that `prio select` keeps, sorted.
    #[track_caller]
    fn selected(&self) -> Vec<String> {
        self.sorted_lines_of(&["select"])
    }

    /// The same without those that are only exposed.
    #[track_caller]
    fn reached(&self) -> Vec<String> {
        self.sorted_lines_of(&["select", "--direct"])
    }

    /// Those that it keeps for a reason of their own, and not only because it keeps all.
    #[track_caller]
    fn kept_in_particular(&self) -> Vec<String> {
        let mut kept = Vec::new();
        for entry in self.prio(&["select", "--json"]).json()["tests"].as_array().unwrap() {
            if !entry["reason"].as_str().unwrap().ends_with("(all tests)") {
                kept.push(entry["test"].as_str().unwrap().to_string());
            }
        }
        crate::project::sorted(kept)
    }

    #[track_caller]
    fn sorted_lines_of(&self, args: &[&str]) -> Vec<String> {
        crate::project::sorted(self.prio(args).ok().lines().map(String::from).collect())
    }
}
