//! Whole commands: how they grow with the subject, and how the study gains from a second thread.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use prio_core::{Level, Subject, apfdc};
use prio_techniques::{REDUCERS, RISK, SELECTORS, TECHNIQUES};
use serde_json::Value;

use super::generated::{self, LARGE, TENTH};
use super::timing::{alternate, peak_megabytes, process, show};
use super::{Target, row};

pub fn run(prio: &Path, scratch: &Path) -> Result<()> {
    let subjects = [generated::subject(TENTH)?, generated::subject(LARGE)?];
    let folders = ["tenth", "large"].map(|name| scratch.join(name));
    for (subject, folder) in subjects.iter().zip(&folders) {
        prio_formats::write_subject(subject, folder)?;
    }
    let scoring = scoring_flags(&subjects[0]);
    for name in ["order", "score", "select", "reduce"] {
        let command = |size: usize| {
            let mut command = Command::new(prio);
            command.arg(name).arg(&folders[size]).args(if name == "score" {
                &scoring[..]
            } else {
                &[]
            });
            command
        };
        let checks = [checker(name, &subjects[0])?, checker(name, &subjects[1])?];
        let time = |size: usize| process(&mut command(size), &checks[size]);
        let [small, large] = alternate(5, [&mut || time(0), &mut || time(1)])?;
        let work = format!("`prio {name}` on ten times the pairs");
        row(
            &format!("{work}: time"),
            &format!("{} to {}", show(small), show(large)),
            large / small,
            "×",
            Target::AtMost(15.0),
        );
        let [small, large] = [peak_megabytes(&command(0))?, peak_megabytes(&command(1))?];
        row(
            &format!("{work}: memory"),
            &format!("{small:.0} MB to {large:.0} MB"),
            large / small,
            "×",
            Target::AtMost(12.0),
        );
        if name == "order" {
            row(
                "`prio order` on the large subject: memory",
                "",
                large,
                " MB",
                Target::AtMost(200.0),
            );
        }
    }
    study(prio, scratch)
}

/// By itself `prio score` runs more techniques on the small subject than on the large one.
fn scoring_flags(subject: &Subject) -> Vec<String> {
    let evidence = subject.step(None, None).evidence;
    let usable = TECHNIQUES
        .iter()
        .filter(|it| it.scales_to_large_suites() && it.order(&evidence, 0).is_ok());
    let names = usable.map(|it| it.name()).chain(["optimal"]);
    names.map(|name| format!("--technique={name}")).chain(["--json".into()]).collect()
}

type Check = Box<dyn Fn(&str) -> bool>;

/// Accepts the output that the libraries give for the subject as it was before it was written.
fn checker(command: &str, subject: &Subject) -> Result<Check> {
    let step = subject.step(None, None);
    let tests = match command {
        "select" => SELECTORS[0].select(&step.evidence)?.kept().to_vec(),
        "reduce" => REDUCERS[0].reduce(&step.evidence, Level::Function)?.kept().to_vec(),
        "order" => RISK.order(&step.evidence, 0)?.to_vec(),
        _ => {
            let faults = step.faults.as_ref().context("it has faults")?;
            let expected = apfdc(&RISK.order(&step.evidence, 0)?, step.evidence.costs(), faults);
            return Ok(Box::new(move |stdout| {
                let json: Value = serde_json::from_str(stdout).unwrap_or_default();
                let mut scores = json["scores"].as_array().into_iter().flatten();
                scores.any(|score| {
                    score["technique"] == RISK.name() && score["apfdc"].as_f64() == expected
                })
            }));
        }
    };
    let expected: Vec<String> = tests.iter().map(|&test| step.tests[test].into()).collect();
    Ok(Box::new(move |stdout| stdout.lines().eq(&expected)))
}

fn study(prio: &Path, scratch: &Path) -> Result<()> {
    let time = |threads: &str| {
        let mut command = Command::new(prio);
        command.args(["study", "--simulate", "space", "--seeds=0", "--threads", threads, "--out"]);
        process(command.arg(scratch.join(threads)), |_| true)
    };
    let [one, two] = alternate(5, [&mut || time("1"), &mut || time("2")])?;
    let observations =
        |threads: &str| fs::read_to_string(scratch.join(threads).join("observations.csv"));
    let (first, second) = (observations("1")?, observations("2")?);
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
