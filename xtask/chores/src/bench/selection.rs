//! `prio select` on a generated project whose traces are simulated. Half its files are modules of
//! twenty functions, and half are their tests. Each test enters twenty functions of four modules.

use std::fmt::Write;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use prio_core::{Outcome, Run, TestResult};
use prio_impact::{Observed, Texts, Traces, Use};
use prio_store::{Batch, Choice, PassingState, Store};
use xtask::workspace;

use super::table::{Target, row};
use super::timing::{alternate, peak_megabytes, process, show};

const FUNCTIONS: usize = 20;
const TESTS_IN_A_FILE: usize = 40;
const SCOPE: &str = "generated";

struct Project<'a> {
    folder: &'a Path,
    /// For each module, how often its first test has been renamed.
    renamed: Vec<usize>,
}

/// A function that a test enters.
struct Call {
    module: usize,
    function: usize,
}

pub fn run(prio: &Path, scratch: &Path) -> Result<()> {
    large(prio, &scratch.join("large"))?;
    after_many_runs(prio, &scratch.join("long"))
}

fn large(prio: &Path, folder: &Path) -> Result<()> {
    const MODULES: usize = 2500;
    const EDITED: usize = 1000;
    let project = Project::new(folder, MODULES)?;
    project.record(0, &Vec::from_iter(0..MODULES), &[])?;
    for module in 0..EDITED {
        // Half get another first function, and half another constant, which all functions use.
        let edited = match module % 2 {
            0 => code(module).replace("total + 0", "total - 0"),
            _ => code(module).replace("RATE = 2", "RATE = 3"),
        };
        fs::write(folder.join(code_path(module)), edited)?;
    }
    let mut expected = 0;
    for module in 0..MODULES {
        for number in 0..TESTS_IN_A_FILE {
            let is_reached = project
                .calls(module, number)
                .iter()
                .any(|call| call.module < EDITED && (call.module % 2 == 1 || call.function == 0));
            expected += usize::from(is_reached);
        }
    }
    let work = "`prio select`, 100,000 tests, 1,000 of 5,000 files edited";
    let time = project.select_time(prio, expected)?;
    row(&format!("{work}: time"), "", time, " s", Target::AtMost(2.0));
    let memory = peak_megabytes(&project.select(prio))?;
    row(&format!("{work}: memory"), "", memory, " MB", Target::AtMost(400.0));
    Ok(())
}

fn after_many_runs(prio: &Path, folder: &Path) -> Result<()> {
    let mut project = Project::new(folder, 100)?;
    project.record(0, &Vec::from_iter(0..100), &[])?;
    project.rename_and_record(1..=10)?;
    let early = project.select_time(prio, 0)?;
    let small = project.size_of_traces()?;
    project.rename_and_record(11..=500)?;
    let late = project.select_time(prio, 0)?;
    let large = project.size_of_traces()?;

    let work = "`prio select`, 4,000 tests, after 500 runs against after 10";
    let times = format!("{} to {}", show(early), show(late));
    row(&format!("{work}: time"), &times, late / early, "×", Target::AtMost(1.5));
    let sizes = format!("{:.0} kB to {:.0} kB", small / 1e3, large / 1e3);
    row(&format!("{work}: traces"), &sizes, large / small, "×", Target::AtMost(1.5));
    Ok(())
}

fn code_path(module: usize) -> String {
    format!("app/m{module}.py")
}

fn tests_path(module: usize) -> String {
    format!("tests/test_m{module}.py")
}

fn code(module: usize) -> String {
    let mut text = format!("import math\n\nRATE = 2\nNAME = 'm{module}'\n");
    for function in 0..FUNCTIONS {
        let body =
            "total = 0\n    for item in items:\n        total += math.floor(item.price * RATE)";
        let _ =
            write!(text, "\ndef f{function}(items):\n    {body}\n    return total + {function}\n");
    }
    text
}

impl<'a> Project<'a> {
    fn new(folder: &'a Path, modules: usize) -> Result<Self> {
        let project = Self { folder, renamed: vec![0; modules] };
        fs::create_dir_all(folder.join("app"))?;
        fs::create_dir_all(folder.join("tests"))?;
        for (path, text) in project.files() {
            fs::write(folder.join(path), text)?;
        }
        workspace::stdout(
            Command::new("sh").current_dir(folder).args(["-c", "git init && git add ."]),
        )?;
        Ok(project)
    }

    fn files(&self) -> Vec<(String, String)> {
        let mut files = Vec::new();
        for module in 0..self.renamed.len() {
            files.push((code_path(module), code(module)));
            files.push((tests_path(module), self.tests(module)));
        }
        files
    }

    fn test_name(&self, module: usize, number: usize) -> String {
        format!("test_{number}_v{}", if number == 0 { self.renamed[module] } else { 0 })
    }

    fn test_id(&self, module: usize, number: usize) -> String {
        format!("{}::{}", tests_path(module), self.test_name(module, number))
    }

    fn tests(&self, module: usize) -> String {
        let mut text = format!("from app import m{module}\n");
        for number in 0..TESTS_IN_A_FILE {
            let name = self.test_name(module, number);
            let function = number % FUNCTIONS;
            let _ = write!(text, "\ndef {name}():\n    assert m{module}.f{function}([])\n");
        }
        text
    }

    /// The functions that a test enters: five of each of four modules.
    fn calls(&self, module: usize, number: usize) -> [Call; 20] {
        std::array::from_fn(|call| Call {
            module: (module + call / 5 * (number + 1)) % self.renamed.len(),
            function: (number + call) % FUNCTIONS,
        })
    }

    fn observed(&self, modules: &[usize]) -> Observed {
        let mut observed = Observed::default();
        for &module in modules {
            for number in 0..TESTS_IN_A_FILE {
                let mut uses = Vec::new();
                for call in self.calls(module, number) {
                    uses.push(Use::Enters(code_path(call.module), 6 + 6 * call.function as u32));
                }
                uses.push(Use::Enters(tests_path(module), 3 + 3 * number as u32));
                uses.push(Use::Names(tests_path(module), self.test_name(module, number)));
                uses.push(Use::Within(tests_path(module)));
                observed.add_test(&self.test_id(module, number), uses);
            }
        }
        observed
    }

    /// Each run follows the renaming of a test, and runs the tests of its file.
    fn rename_and_record(&mut self, runs: RangeInclusive<usize>) -> Result<()> {
        for run in runs {
            let module = run % self.renamed.len();
            let deleted = self.test_id(module, 0);
            self.renamed[module] += 1;
            fs::write(self.folder.join(tests_path(module)), self.tests(module))?;
            self.record(run, &[module], &[deleted])?;
        }
        Ok(())
    }

    /// Records a green run of the tests of `modules`, as `prio run` would.
    fn record(&self, number: usize, modules: &[usize], deleted: &[String]) -> Result<()> {
        let observed = self.observed(modules);
        let mut batch = Batch { partial: number > 0, deleted: deleted.into(), ..Batch::default() };
        let mut results = Vec::new();
        for test in observed.tests.keys() {
            results.push(TestResult::new(batch.history.tests.intern(test), 0.01, Outcome::Passed));
        }
        batch.history.runs.push(Run::new(number.to_string(), results));
        let store = Store::create(Store::default_path(self.folder))?;
        store.record(SCOPE, &batch, &Default::default())?;

        let tree = Texts::new(self.files());
        store.update_traces(SCOPE, "", Choice::NEWEST, |bytes| {
            let earlier = bytes.and_then(|bytes| Traces::from_bytes(&bytes).ok());
            let newer = observed.into_traces(&tree, &(), earlier.as_ref());
            let traces = earlier.unwrap_or_default().merged(newer, deleted, &tree, &());
            let outline = traces.outline(&tree, "").to_bytes();
            PassingState { outline, traces: traces.to_bytes(), ..PassingState::default() }
        })?;
        Ok(())
    }

    fn size_of_traces(&self) -> Result<f64> {
        let traces =
            Store::open(Store::default_path(self.folder))?.traces(SCOPE, None, Choice::NEWEST)?;
        Ok(traces.context("they were recorded")?.len() as f64)
    }

    fn select(&self, prio: &Path) -> Command {
        let mut command = Command::new(prio);
        command.current_dir(self.folder).arg("select");
        command
    }

    fn select_time(&self, prio: &Path, expected: usize) -> Result<f64> {
        let mut command = self.select(prio);
        let [seconds] =
            alternate(7, [&mut || process(&mut command, |out| out.lines().count() == expected)])?;
        Ok(seconds)
    }
}
