//! Whole commands: how they grow with the subject, and how the study gains from a second thread.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use prio_core::{Level, Subject, apfdc};
use prio_techniques::{REDUCERS, RISK, SELECTORS, TECHNIQUES};
use serde_json::Value;

use super::generated::{self, LARGE, TENTH};
use super::table::{Target, row};
use super::timing::{alternate, peak_megabytes, process, show};

pub fn run(prio: &Path, scratch: &Path) -> Result<()> {
    let small = Written::new(generated::subject(TENTH)?, scratch.join("tenth"))?;
    let large = Written::new(generated::subject(LARGE)?, scratch.join("large"))?;
    let scoring = scoring_flags(&small.subject);
    for name in ["order", "score", "select", "reduce"] {
        let flags = if name == "score" { &scoring[..] } else { &[] };
        growth(name, small.job(prio, name, flags)?, large.job(prio, name, flags)?)?;
    }
    study(prio, scratch)
}

fn growth(name: &str, mut small: Job, mut large: Job) -> Result<()> {
    let work = format!("`prio {name}` on ten times the pairs");
    let [short, long] = alternate(5, [&mut || small.time(), &mut || large.time()])?;
    let times = format!("{} to {}", show(short), show(long));
    row(&format!("{work}: time"), &times, long / short, "×", Target::AtMost(15.0));

    let less = peak_megabytes(&small.command)?;
    let more = peak_megabytes(&large.command)?;
    let sizes = format!("{less:.0} MB to {more:.0} MB");
    row(&format!("{work}: memory"), &sizes, more / less, "×", Target::AtMost(12.0));
    if name == "order" {
        row("`prio order` on the large subject: memory", "", more, " MB", Target::AtMost(200.0));
    }
    Ok(())
}

/// A subject, and the folder that it is written to.
struct Written {
    subject: Subject,
    folder: PathBuf,
}

impl Written {
    fn new(subject: Subject, folder: PathBuf) -> Result<Self> {
        prio_formats::write_subject(&subject, &folder)?;
        Ok(Self { subject, folder })
    }

    fn job(&self, prio: &Path, name: &str, flags: &[String]) -> Result<Job> {
        let mut command = Command::new(prio);
        command.arg(name).arg(&self.folder).args(flags);
        Ok(Job { command, expected: Expected::of(name, &self.subject)? })
    }
}

struct Job {
    command: Command,
    expected: Expected,
}

impl Job {
    fn time(&mut self) -> Result<f64> {
        process(&mut self.command, |stdout| self.expected.is_in(stdout))
    }
}

/// By itself `prio score` runs more techniques on the small subject than on the large one.
fn scoring_flags(subject: &Subject) -> Vec<String> {
    let evidence = subject.step(None, None).evidence;
    let mut flags = Vec::new();
    for technique in TECHNIQUES {
        if technique.scales_to_large_suites() && technique.order(&evidence, 0).is_ok() {
            flags.push(format!("--technique={}", technique.name()));
        }
    }
    flags.extend(["--technique=optimal".into(), "--json".into()]);
    flags
}

/// What the libraries give for the subject as it was before it was written.
enum Expected {
    Tests(Vec<String>),
    ScoreOfRisk(Option<f64>),
}

impl Expected {
    fn of(command: &str, subject: &Subject) -> Result<Self> {
        let step = subject.step(None, None);
        let tests = match command {
            "select" => SELECTORS[0].select(&step.evidence)?.kept().to_vec(),
            "reduce" => REDUCERS[0].reduce(&step.evidence, Level::Function)?.kept().to_vec(),
            "order" => RISK.order(&step.evidence, 0)?.to_vec(),
            _ => {
                let faults = step.faults.as_ref().context("it has faults")?;
                let order = RISK.order(&step.evidence, 0)?;
                return Ok(Self::ScoreOfRisk(apfdc(&order, step.evidence.costs(), faults)));
            }
        };
        Ok(Self::Tests(tests.iter().map(|&test| step.tests[test].into()).collect()))
    }

    fn is_in(&self, stdout: &str) -> bool {
        match self {
            Self::Tests(tests) => stdout.lines().eq(tests),
            Self::ScoreOfRisk(expected) => {
                let json: Value = serde_json::from_str(stdout).unwrap_or_default();
                let mut scores = json["scores"].as_array().into_iter().flatten();
                let risk = scores.find(|score| score["technique"] == RISK.name());
                risk.is_some_and(|score| score["apfdc"].as_f64() == *expected)
            }
        }
    }
}

fn study(prio: &Path, scratch: &Path) -> Result<()> {
    let [mut on_one, mut on_two] = ["1", "2"].map(|threads| {
        let mut command = Command::new(prio);
        command.args(["study", "--simulate", "space", "--seeds=0", "--threads", threads, "--out"]);
        command.arg(scratch.join(threads));
        command
    });
    let [one, two] = alternate(
        5,
        [&mut || process(&mut on_one, |_| true), &mut || process(&mut on_two, |_| true)],
    )?;
    let first = fs::read_to_string(scratch.join("1/observations.csv"))?;
    let second = fs::read_to_string(scratch.join("2/observations.csv"))?;
    ensure!(first == second && first.lines().count() == 18_001, "the two studies differ");
    let measured = format!("{} on 1, {} on 2", show(one), show(two));
    row(
        "`prio study --simulate space --seeds 0` on 2 threads",
        &measured,
        one / two,
        "×",
        Target::AtLeast(1.7),
    );
    Ok(())
}
