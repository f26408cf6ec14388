use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_core::{Costs, Evidence, Faults, Step, Subject, detection_curve};
use prio_report::{Curve, amount, curves_svg};
use prio_techniques::{Contender, Score};
use serde::Serialize;
use serde_json::json;

use crate::failure::{bad_input, explain_format};
use crate::names::contender_parser;
use crate::out_dir;
use crate::output::{self, Format, percent};
use crate::subject_args::{SUBJECT_HELP, SubjectArgs, faults, read_subject};

/// Above this many tests, a technique that does not scale is left out of the default ones.
const LARGE_SUITE: usize = 10_000;

/// Measure how soon an order finds a subject's faults: APFD, APFDc and delay
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio score faults.csv
  prio score faults.csv --order my-order.txt --technique optimal --plot curves.svg
  prio score my-subject --suite suite1 --version v2")]
pub(crate) struct Args {
    #[arg(help = SUBJECT_HELP)]
    subject: PathBuf,

    /// An order to score, one test a line; may be repeated
    #[arg(long, value_name = "FILE")]
    order: Vec<PathBuf>,

    /// A technique to score; may be repeated. `random` is the exact mean over all orders [default:
    /// all that the subject allows, unless --order is given]
    #[arg(long, value_name = "NAME", value_parser = contender_parser())]
    technique: Vec<Contender<'static>>,

    /// Draw the curves of severity found against cost spent
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    step: SubjectArgs,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Row<'a> {
    technique: &'a str,
    apfd: Option<f64>,
    apfdc: Option<f64>,
    delay: Option<f64>,
    exact: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let subject = read_subject(&args.subject)?;
    let step = args.step.step(&subject)?;
    let faults = faults(&step)?;
    let scores = scores(&args, &subject, &step, faults)?;
    match (faults.undetected().len(), faults.count()) {
        (undetected, all) if undetected == all => {
            output::warn("no test detects a fault, so the scores are undefined")
        }
        (0, _) => {}
        (undetected, all) => {
            output::warn(format_args!(
                "{undetected} of {all} faults are detected by no test and are left out of APFDc"
            ));
        }
    }
    if let Some(file) = &args.plot {
        plot(file, &subject, &scores, step.evidence.costs(), faults)?;
    }
    if args.format.json {
        let rows = scores.iter().map(|(technique, score)| {
            let Score { apfd, apfdc, delay, exact, .. } = *score;
            Row { technique, apfd, apfdc, delay, exact }
        });
        return Ok(output::json(&json!({ "scores": rows.collect::<Vec<_>>() }))?);
    }
    let row = |(name, score): &(String, Score)| {
        vec![
            label(name, score),
            percent(score.apfd),
            percent(score.apfdc),
            score.delay.map_or("-".into(), amount),
        ]
    };
    Ok(output::table(&["technique", ">APFD", ">APFDc", ">delay"], scores.iter().map(row))?)
}

fn scores(
    args: &Args,
    subject: &Subject,
    step: &Step<'_>,
    faults: &Faults,
) -> Result<Vec<(String, Score)>> {
    let mut scores = Vec::new();
    for file in &args.order {
        let order = prio_formats::read_order(file, &step.tests).map_err(explain_format)?;
        if order.len() < step.tests.len() {
            let (file, held, all) = (file.display(), order.len(), step.tests.len());
            output::warn(format_args!(
                "{file} holds {held} of {all} tests, and a fault that it misses earns nothing"
            ));
        }
        scores.push((file.display().to_string(), Score::of(order, &step.evidence, faults)));
    }
    let takes_all = args.order.is_empty() && args.technique.is_empty();
    for contender in if takes_all { Contender::all().collect() } else { args.technique.clone() } {
        let name = contender.name();
        if takes_all && is_too_slow(contender, &step.evidence) {
            output::say(format_args!(
                "note: `{name}` is slow on so many tests, and runs only if named"
            ));
            continue;
        }
        match contender.score(&step.evidence, faults, 0) {
            Ok(score) => scores.push((name.into(), score)),
            Err(missing) if !takes_all => return Err(args.step.lacking(subject, name, missing)),
            Err(missing) if args.step.version_would_help(subject, missing) => {
                output::say(format_args!("note: `{name}` is left out, as it needs `--version`"));
            }
            Err(_) => {}
        }
    }
    Ok(scores)
}

fn is_too_slow(contender: Contender<'_>, evidence: &Evidence) -> bool {
    let Contender::Technique(technique) = contender else { return false };
    let has_coverage = evidence.finest_level().is_some();
    has_coverage && evidence.test_count() > LARGE_SUITE && !technique.scales_to_large_suites()
}

fn label(name: &str, score: &Score) -> String {
    if score.exact { name.into() } else { format!("{name} (greedy)") }
}

fn plot(
    file: &Path,
    subject: &Subject,
    scores: &[(String, Score)],
    costs: &Costs,
    faults: &Faults,
) -> Result<()> {
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return Err(bad_input(format_args!(
            "a plot is an SVG file, and {} does not end in .svg",
            file.display()
        )));
    }
    let curve = |(name, score): &(String, Score)| {
        let corners = detection_curve(score.order.as_ref()?, costs, faults)?;
        Some(Curve { name: label(name, score), corners, apfdc: score.apfdc? })
    };
    let curves: Vec<Curve> = scores.iter().filter_map(curve).collect();
    let random = scores.iter().any(|(_, score)| score.order.is_none()).then_some((costs, faults));
    out_dir::write_file(file, curves_svg(subject.name(), &curves, random))
}
