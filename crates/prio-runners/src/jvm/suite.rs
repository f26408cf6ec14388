//! One suite, from its plugin's description to its results.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use indexmap::IndexMap;
use prio_core::Outcome;
use prio_formats::Case;
use prio_impact::ClassPath;
use prio_suite::Listing;
use serde::Deserialize;
use serde_json::{Value, json};

use super::build::{Build, Entries};
use super::candidates::{Picked, is_disabled, may_hold_tests, picked_by, test_of, with_slashes};
use super::disk::Disk;
use super::environment::{self, Jdk};
use super::hits::Process;
use super::sources::Sources;
use super::traces::Tracer;
use crate::inputs::way_from;
use crate::paths::resolve;
use crate::protocol::files_with_extension;
use crate::{Ran, SuiteRun, Warning};

const OLDEST_JAVA: u32 = 8;

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("its agent needs Java {OLDEST_JAVA} or later, and the tests run on Java {0}")]
    OldJava(u32),
    #[error("tests that run in the build tool's own JVM are not traced")]
    NoFork,
    #[error(
        "prio follows JUnit and TestNG, and has no results of the framework that ran these tests"
    )]
    UnknownFramework,
}

pub(super) struct Suite {
    build: Build,
    root: PathBuf,
    module: PathBuf,
    jdk: Jdk,
    is_traced: bool,
    entries: Entries,
    /// The project's own entries, from the root.
    class_path: Vec<String>,
    /// The listed tests, in the tool's own order.
    tests: Vec<String>,
    /// The keys of the settings that reach every test.
    settings: Vec<String>,
    planned: Vec<String>,
    started: SystemTime,
}

impl Suite {
    pub(super) fn read(message: &Value, root: &Path, is_traced: bool) -> io::Result<Self> {
        let build = Build::deserialize(&message["own"])?;
        let jdk = Jdk::of(&build.java);
        if let Some(major) = jdk.major
            && major < OLDEST_JAVA
        {
            return Err(io::Error::other(Obstacle::OldJava(major)));
        }
        let entries = build.split_class_path(root);
        Ok(Self {
            class_path: entries.own.iter().map(|entry| way_from(root, entry)).collect(),
            entries,
            module: resolve(&PathBuf::deserialize(&message["project"])?),
            root: root.into(),
            build,
            jdk,
            is_traced,
            tests: Vec::new(),
            settings: Vec::new(),
            planned: Vec::new(),
            started: SystemTime::now(),
        })
    }

    pub(super) fn add_tests_to(&mut self, message: &mut Value) {
        let disk = Disk(&self.root);
        let classes = ClassPath::new(&disk, &self.class_path);
        let sources = Sources::of_module(&self.module);
        let mut files = BTreeMap::new();
        let mut others = Vec::new();
        for (test, members) in self.classes_by_test() {
            let is_picked = picked_by(&self.build.patterns, test) != Picked::Nothing;
            if !is_picked || !members.iter().any(|class| may_hold_tests(class, &classes)) {
                continue;
            }
            let name = classes.class(&with_slashes(test)).and_then(|it| it.source_file.clone());
            let file = name.and_then(|name| sources.find(test, &name));
            // A class that comes from a library has no source here.
            let file = file.cloned().unwrap_or_else(|| self.module.join(with_slashes(test)));
            files.insert(test.to_string(), file);
            others.push(test.to_string());
        }
        let (mut tests, mut others): (Vec<String>, _) = others.into_iter().partition(|test| {
            self.build.failed_before.iter().any(|failed| test_of(failed) == test)
        });
        tests.append(&mut others);

        // The tool's own order is the file system's, and every shard must list alike.
        let sorted: Vec<&String> = files.keys().collect();
        let own_order = tests.iter().filter_map(|test| sorted.binary_search(&test).ok());
        message["cached_order"] = own_order.collect();
        message["files"] =
            files.iter().map(|(id, path)| json!({"path": path, "tests": [id]})).collect();
        message["unit"] = "file".into();
        message["part"] = json!(self.build.part);
        if message["filtered"] != true {
            message["complete"] = json!([""]);
        }
        self.tests = tests;
    }

    pub(super) fn add_environment_to(&mut self, message: &mut Value) {
        let settings = environment::of_all(&self.build, &self.entries, &self.jdk, &self.root);
        self.settings = settings.keys().cloned().collect();
        message["environment"] = json!({
            "interpreter": self.jdk.title(),
            "settings": settings,
            "settings_if_read": environment::if_read(&self.build, &self.entries, &self.root),
        });
    }

    fn classes_by_test(&self) -> IndexMap<&str, Vec<&str>> {
        let mut by_test: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for class in &self.build.classes {
            by_test.entry(test_of(class)).or_default().push(class);
        }
        by_test
    }

    /// Writes the lists that the plugin and the agent read, with an item on each line.
    pub(super) fn write_plan(&mut self, folder: &Path, order: Option<&[&str]>) -> io::Result<()> {
        self.planned = match order {
            Some(order) => order.iter().map(|test| test.to_string()).collect(),
            None => self.tests.clone(),
        };
        let mut by_test = self.classes_by_test();
        let mut classes: Vec<&str> = Vec::new();
        for test in &self.planned {
            classes.extend(&by_test[test.as_str()]);
        }
        // The framework has the last word on those that hold no test, unless that alone would start it.
        if !self.planned.is_empty() || self.tests.is_empty() {
            let listed: HashSet<&str> = self.tests.iter().map(String::as_str).collect();
            by_test.retain(|test, _| !listed.contains(test));
            classes.extend(by_test.values().flatten());
        }
        let Entries { own, libraries } = &self.entries;
        let traced = if self.is_traced { &own[..] } else { &[] };
        write_list(folder, "classes", classes)?;
        write_list(folder, "tests", &self.tests)?;
        write_list(folder, "root", [self.root.display()])?;
        write_list(folder, "traced", traced.iter().map(|entry| entry.display()))?;
        write_list(folder, "class-path", own.iter().chain(libraries).map(|it| it.display()))
    }

    pub(super) fn complete_run(
        &self,
        folder: &Path,
        listing: &Listing,
        run: &mut SuiteRun,
        ran: &mut Ran,
    ) {
        for case in &mut run.cases {
            if self.build.picks_methods || picked_by(&self.build.patterns, &case.id) != Picked::All
            {
                // What did not run may be what failed last time.
                run.ran_in_part.insert(case.id.clone());
                if case.outcome == Outcome::Passed {
                    case.outcome = Outcome::Skipped;
                }
            }
        }
        let has_stopped = self.build.stops_early && run.exit_code != Some(0);
        if run.exit_code.is_none() || has_stopped || ran.interrupted || run.has_lost_results {
            return;
        }
        if !self.is_traced || self.planned.is_empty() {
            return;
        }
        if !self.build.is_traceable {
            return ran.warn(Warning::particular(Obstacle::NoFork));
        }
        let files = files_with_extension(folder, "hits");
        let processes: Option<Vec<Process>> = files.iter().map(|it| Process::read(it)).collect();
        let Some(processes) = processes else {
            return ran.warn(Warning::TracesLost(listing.runner.clone()));
        };
        if processes.is_empty() {
            return;
        }
        let silent = self.silent_tests(run, &processes);
        if run.cases.is_empty() && silent.len() < self.planned.len() {
            return ran.warn(Warning::particular(Obstacle::UnknownFramework));
        }
        run.cases.extend(silent.iter().map(|test| Case::new(test, 0.0, Outcome::Skipped)));
        self.add_traces(&processes, &silent, listing, run);
    }

    /// The planned classes in which the framework has found nothing to run.
    fn silent_tests(&self, run: &SuiteRun, processes: &[Process]) -> BTreeSet<String> {
        let mut silent = BTreeSet::from_iter(self.planned.iter().cloned());
        for case in &run.cases {
            silent.remove(&case.id);
        }
        for class in processes.iter().flat_map(Process::classes_that_ran_outside) {
            silent.remove(test_of(&class.replace('/', ".")));
        }
        silent
    }

    fn add_traces(
        &self,
        processes: &[Process],
        silent: &BTreeSet<String>,
        listing: &Listing,
        run: &mut SuiteRun,
    ) {
        let Some(environment) = &listing.environment else { return };
        let disk = Disk(&self.root);
        let classes = ClassPath::new(&disk, &self.class_path);
        for case in &run.cases {
            let is_idle = silent.contains(&case.id) || is_disabled(&case.id, &classes);
            let is_whole = !self.build.picks_methods && !run.ran_in_part.contains(&case.id);
            if case.outcome == Outcome::Skipped && is_idle && is_whole {
                run.skipped_for_good.insert(case.id.clone());
            }
        }
        let mut tracer =
            Tracer::new(&self.root, &self.class_path, &classes, environment, &self.settings);
        for process in processes {
            tracer.add(process, &self.tests, silent);
        }
        run.traced = Some(tracer.finish(self.started));
    }
}

fn write_list(
    folder: &Path,
    name: &str,
    items: impl IntoIterator<Item = impl std::fmt::Display>,
) -> io::Result<()> {
    let mut text = String::new();
    for item in items {
        text += &format!("{item}\n");
    }
    fs::write(folder.join(format!("{name}.txt")), text)
}
