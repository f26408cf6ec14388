//! A base's tests without a fault: which of them pass, what they cost and what they enter.

use std::collections::{HashMap, HashSet};
use std::fs;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xtask::workspace;

use super::base::{Base, file_name, in_test_folder};
use super::methods::{Method, classes_in, methods_of};
use super::run::{Request, Run, Verdict};

const TIMED_RUNS: usize = 3;
const PATIENCE_SECONDS: u64 = 900;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    pub methods: Vec<Method>,
    /// The tests that passed in every run, each once, with its least time in a run without probes.
    pub run: Run,
}

impl Baseline {
    pub fn of(base: &Base, skipped: &[String]) -> Result<Self> {
        let methods = methods_of(&classes_in(&base.classes())?, &base.build.main_files);
        let list = base.folder.join("methods.txt");
        let lines: Vec<_> = methods.iter().map(|it| format!("{}.{}\n", it.class, it.key)).collect();
        fs::write(&list, lines.concat())?;
        let probed = base.folder.join("probed");
        let mut probes = base.java.java(&[], PATIENCE_SECONDS)?;
        workspace::run(probes.arg("Probes").args([&list, &base.classes(), &probed]))?;

        let classes = test_classes(&base.build.test_sources, skipped);
        let classes: Vec<&str> = classes.iter().map(String::as_str).collect();
        let plain =
            Request { classes: &classes, overlay: None, probes: 0, seconds: PATIENCE_SECONDS };
        let traced = Request { overlay: Some(&probed), probes: methods.len(), ..plain };
        let mut run = whole_run(base, &traced)?;
        let mut unsound = HashSet::new();
        unsound.extend(not_passed(&run));
        let mut times: HashMap<String, Vec<f64>> = HashMap::new();
        for _ in 0..TIMED_RUNS {
            let timed = whole_run(base, &plain)?;
            unsound.extend(not_passed(&timed));
            for test in timed.tests() {
                times.entry(test.name.clone()).or_default().push(test.seconds);
            }
        }
        for class in &mut run.classes {
            class.tests.retain_mut(|test| {
                // A suite may run a test again, and then only its first run finds the times.
                let times = times.remove(&test.name).unwrap_or_default();
                test.seconds = times.iter().copied().fold(f64::INFINITY, f64::min);
                times.len() >= TIMED_RUNS && !unsound.contains(&test.name)
            });
        }
        let kept = run.tests().count();
        eprintln!("{kept} tests always pass, and {} do not", unsound.len());
        Ok(Self { methods, run })
    }
}

fn whole_run(base: &Base, request: &Request) -> Result<Run> {
    let run = Run::of(base, request)?;
    run.with_context(|| format!("the tests in {} hang or exit; try --skip", base.tree().display()))
}

fn not_passed(run: &Run) -> impl Iterator<Item = String> {
    run.tests().filter(|test| test.verdict != Verdict::Passed).map(|test| test.name.clone())
}

/// Those that Maven takes for tests by their names.
fn test_classes(sources: &[String], skipped: &[String]) -> Vec<String> {
    let mut classes = Vec::new();
    for source in sources {
        let Some(path) = in_test_folder(source).and_then(|it| it.strip_suffix(".java")) else {
            continue;
        };
        let name = file_name(path);
        let is_test =
            name.starts_with("Test") || name.ends_with("Test") || name.ends_with("TestCase");
        let class = path.replace('/', ".");
        if is_test && !skipped.iter().any(|end| class.ends_with(end)) {
            classes.push(class);
        }
    }
    classes
}
