//! `prio select` on a generated project whose traces are simulated. Half its files are modules of
//! twenty functions, and half are their tests. Each test enters twenty functions of four modules.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};
use prio_core::{Outcome, Run, TestResult};
use prio_impact::{Context, Observed, Owner, Texts, Traces, Use};
use prio_store::{Batch, Store};

use super::timing::{alternate, peak_megabytes, process, show};
use super::{Target, row};
use crate::workspace;

const FUNCTIONS: usize = 20;
const TESTS_IN_A_FILE: usize = 40;
const SCOPE: &str = "generated";

struct Project<'a> {
    folder: &'a Path,
    /// For each module, how often its first test has been renamed.
    renamed: Vec<usize>,
}

pub fn run(prio: &Path, scratch: &Path) -> Result<()> {
    large(prio, &scratch.join("large"))?;
    after_many_runs(prio, &scratch.join("long"))
}

fn large(prio: &Path, folder: &Path) -> Result<()> {
    let project = Project::new(folder, 2500)?;
    project.record(0, &Vec::from_iter(0..2500), &[])?;
    // Half get another body, and half another constant.
    for module in 0..1000 {
        let (from, to) =
            if module % 2 == 0 { ("total + 0", "total - 0") } else { ("RATE = 2", "RATE = 3") };
        fs::write(folder.join(format!("app/m{module}.py")), code(module).replace(from, to))?;
    }
    let is_reached = |test: &usize| {
        let (module, number) = (test / TESTS_IN_A_FILE, test % TESTS_IN_A_FILE);
        project
            .entered(module, number)
            .any(|(it, function)| it < 1000 && (it % 2 == 1 || function == 0))
    };
    let expected = (0..2500 * TESTS_IN_A_FILE).filter(is_reached).count();
    let time = project.select_time(prio, expected)?;
    let work = "`prio select`, 100,000 tests, 1,000 of 5,000 files edited";
    row(&format!("{work}: time"), "", time, " s", Target::AtMost(2.0));
    row(
        &format!("{work}: memory"),
        "",
        peak_megabytes(&project.select(prio))?,
        " MB",
        Target::AtMost(500.0),
    );
    Ok(())
}

/// Each run follows the renaming of a test, and runs the tests of its file.
fn after_many_runs(prio: &Path, folder: &Path) -> Result<()> {
    let mut project = Project::new(folder, 100)?;
    project.record(0, &Vec::from_iter(0..100), &[])?;
    let mut figures = Vec::new();
    for run in 1..=500 {
        let module = run % 100;
        let deleted = project.test_id(module, 0);
        project.renamed[module] += 1;
        fs::write(folder.join(format!("tests/test_m{module}.py")), project.tests(module))?;
        project.record(run, &[module], &[deleted])?;
        if run == 10 || run == 500 {
            let traces = Store::open(Store::default_path(folder))?.traces(SCOPE, None)?;
            figures.push((
                project.select_time(prio, 0)?,
                traces.context("they were recorded")?.len() as f64,
            ));
        }
    }
    let [(early, small), (late, large)] = figures[..] else {
        unreachable!("two runs are measured")
    };
    let work = "`prio select`, 4,000 tests, after 500 runs against after 10";
    row(
        &format!("{work}: time"),
        &format!("{} to {}", show(early), show(late)),
        late / early,
        "×",
        Target::AtMost(1.5),
    );
    let sizes = format!("{:.0} kB to {:.0} kB", small / 1e3, large / 1e3);
    row(&format!("{work}: traces"), &sizes, large / small, "×", Target::AtMost(1.5));
    Ok(())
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
        ["app", "tests"].iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
        project.files().try_for_each(|(path, text)| fs::write(folder.join(path), text))?;
        workspace::stdout(
            Command::new("sh").current_dir(folder).args(["-c", "git init && git add ."]),
        )?;
        Ok(project)
    }

    fn files(&self) -> impl Iterator<Item = (String, String)> {
        let both = |it| {
            [(format!("app/m{it}.py"), code(it)), (format!("tests/test_m{it}.py"), self.tests(it))]
        };
        (0..self.renamed.len()).flat_map(both)
    }

    fn test_name(&self, module: usize, number: usize) -> String {
        format!("test_{number}_v{}", if number == 0 { self.renamed[module] } else { 0 })
    }

    fn test_id(&self, module: usize, number: usize) -> String {
        format!("tests/test_m{module}.py::{}", self.test_name(module, number))
    }

    fn tests(&self, module: usize) -> String {
        let test = |it| {
            format!(
                "\ndef {}():\n    assert m{module}.f{}([])\n",
                self.test_name(module, it),
                it % FUNCTIONS
            )
        };
        format!("from app import m{module}\n{}", (0..TESTS_IN_A_FILE).map(test).collect::<String>())
    }

    /// The modules and the functions in them that a test enters.
    fn entered(&self, module: usize, number: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..20).map(move |at| {
            ((module + at / 5 * (number + 1)) % self.renamed.len(), (number + at) % FUNCTIONS)
        })
    }

    fn observed(&self, modules: &[usize]) -> Observed {
        let mut observed = Observed::default();
        for (module, number) in
            modules.iter().flat_map(|&it| (0..TESTS_IN_A_FILE).map(move |n| (it, n)))
        {
            let (file, first) = (format!("tests/test_m{module}.py"), observed.uses.len() as u32);
            for (module, function) in self.entered(module, number) {
                observed.sources.insert(format!("app/m{module}.py"));
                observed
                    .uses
                    .push(Use::Enters(format!("app/m{module}.py"), 6 + 6 * function as u32));
            }
            observed.uses.push(Use::Enters(file.clone(), 3 + 3 * number as u32));
            observed.uses.extend([
                Use::Names(file.clone(), self.test_name(module, number)),
                Use::Within(file),
            ]);
            observed
                .tests
                .insert(self.test_id(module, number), vec![observed.contexts.len() as u32]);
            observed.contexts.push(Context {
                owner: Owner::Tests,
                uses: (first..observed.uses.len() as u32).collect(),
            });
        }
        observed
    }

    /// Records a green run of the tests of `modules`, as `prio run` would.
    fn record(&self, number: usize, modules: &[usize], deleted: &[String]) -> Result<()> {
        let (observed, tree) = (self.observed(modules), Texts::new(self.files()));
        let mut batch = Batch { partial: number > 0, deleted: deleted.into(), ..Batch::default() };
        let result = |test: &String| {
            TestResult::new(batch.history.tests.intern(test), 0.01, Outcome::Passed)
        };
        let results = observed.tests.keys().map(result).collect();
        batch.history.runs.push(Run::new(number.to_string(), results));
        let store = Store::create(Store::default_path(self.folder))?;
        store.record(SCOPE, &batch, &Default::default())?;
        Ok(store.update_traces(SCOPE, "", |bytes| {
            let earlier = bytes.and_then(|it| Traces::from_bytes(&it).ok()).unwrap_or_default();
            let newer = observed.into_traces(&tree, &(), Some(&earlier));
            earlier.merged(newer, deleted, &tree, &()).to_bytes()
        })?)
    }

    fn select(&self, prio: &Path) -> Command {
        let mut command = Command::new(prio);
        command.current_dir(self.folder).arg("select");
        command
    }

    fn select_time(&self, prio: &Path, expected: usize) -> Result<f64> {
        let mut time =
            || process(&mut self.select(prio), |stdout| stdout.lines().count() == expected);
        Ok(alternate(7, [&mut time])?[0])
    }
}
