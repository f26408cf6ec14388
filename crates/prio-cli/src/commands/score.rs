use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_console::failure::{bad_input, explain_format};
use prio_console::names::contender_parser;
use prio_console::out_dir;
use prio_console::output::{self, Format, percent};
use prio_core::{Costs, Evidence, Faults, Step, Subject, detection_curve};
use prio_report::{Curve, amount, curves_svg};
use prio_techniques::{Contender, Score};
use serde::Serialize;
use serde_json::json;

use crate::subject_args::{SUBJECT_HELP, SubjectArgs, faults, read_subject};

/// The seed for techniques that break ties at random.
const SEED: u64 = 0;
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

/// An order's file or a technique, and how it did.
struct Scored {
    name: String,
    score: Score,
}

#[derive(Serialize)]
struct ScoreJson<'a> {
    technique: &'a str,
    apfd: Option<f64>,
    apfdc: Option<f64>,
    delay: Option<f64>,
    exact: bool,
}

impl Scored {
    fn label(&self) -> String {
        if self.score.exact { self.name.clone() } else { format!("{} (greedy)", self.name) }
    }

    fn to_json(&self) -> ScoreJson<'_> {
        let Score { apfd, apfdc, delay, exact, .. } = self.score;
        ScoreJson { technique: &self.name, apfd, apfdc, delay, exact }
    }

    fn cells(&self) -> Vec<String> {
        vec![
            self.label(),
            percent(self.score.apfd),
            percent(self.score.apfdc),
            self.score.delay.map_or("-".into(), amount),
        ]
    }

    /// `None` for `random`, which has no one order, and where no fault is detected.
    fn curve(&self, costs: &Costs, faults: &Faults) -> Option<Curve> {
        let corners = detection_curve(self.score.order.as_ref()?, costs, faults)?;
        Some(Curve { name: self.label(), corners, apfdc: self.score.apfdc? })
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    let subject = read_subject(&args.subject)?;
    let step = args.step.step(&subject)?;
    let faults = faults(&step)?;

    let mut scores = Vec::new();
    for file in &args.order {
        scores.push(score_file(file, &step, faults)?);
    }
    for contender in &args.technique {
        let name = contender.name();
        match contender.score(&step.evidence, faults, SEED) {
            Ok(score) => scores.push(Scored { name: name.into(), score }),
            Err(missing) => return Err(args.step.lacking(&subject, name, missing)),
        }
    }
    if args.order.is_empty() && args.technique.is_empty() {
        scores = score_all_that_apply(&args, &subject, &step.evidence, faults);
    }
    warn_of_undetected(faults);

    if let Some(file) = &args.plot {
        plot(file, &subject, &scores, step.evidence.costs(), faults)?;
    }
    if args.format.json {
        let scores: Vec<_> = scores.iter().map(Scored::to_json).collect();
        output::json(&json!({ "scores": scores }))?;
    } else {
        let titles = ["technique", ">APFD", ">APFDc", ">delay"];
        output::table(&titles, scores.iter().map(Scored::cells))?;
    }
    Ok(())
}

fn score_file(file: &Path, step: &Step<'_>, faults: &Faults) -> Result<Scored> {
    let name = file.display().to_string();
    let order = prio_formats::read_order(file, &step.tests).map_err(explain_format)?;
    if order.len() < step.tests.len() {
        output::warn(format_args!(
            "{name} holds {} of {} tests, and a fault that it misses earns nothing",
            order.len(),
            step.tests.len()
        ));
    }
    Ok(Scored { name, score: Score::of(order, &step.evidence, faults) })
}

/// Nobody asked for these by name, so one that lacks its evidence is no error.
fn score_all_that_apply(
    args: &Args,
    subject: &Subject,
    evidence: &Evidence,
    faults: &Faults,
) -> Vec<Scored> {
    let mut scores = Vec::new();
    for contender in Contender::all() {
        let name = contender.name();
        if is_too_slow(contender, evidence) {
            output::say(format_args!(
                "note: `{name}` is slow on so many tests, and runs only if named"
            ));
            continue;
        }
        match contender.score(evidence, faults, SEED) {
            Ok(score) => scores.push(Scored { name: name.into(), score }),
            Err(missing) if args.step.version_would_help(subject, missing) => {
                output::say(format_args!("note: `{name}` is left out, as it needs `--version`"));
            }
            Err(_) => {}
        }
    }
    scores
}

fn is_too_slow(contender: Contender<'_>, evidence: &Evidence) -> bool {
    let Contender::Technique(technique) = contender else { return false };
    let has_coverage = evidence.finest_level().is_some();
    has_coverage && evidence.test_count() > LARGE_SUITE && !technique.scales_to_large_suites()
}

fn warn_of_undetected(faults: &Faults) {
    let undetected = faults.undetected().len();
    let all = faults.count();
    if undetected == all {
        output::warn("no test detects a fault, so the scores are undefined");
    } else if undetected > 0 {
        output::warn(format_args!(
            "{undetected} of {all} faults are detected by no test and are left out of APFDc"
        ));
    }
}

fn plot(
    file: &Path,
    subject: &Subject,
    scores: &[Scored],
    costs: &Costs,
    faults: &Faults,
) -> Result<()> {
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return Err(bad_input(format_args!(
            "a plot is an SVG file, and {} does not end in .svg",
            file.display()
        )));
    }
    let curves: Vec<Curve> =
        scores.iter().filter_map(|scored| scored.curve(costs, faults)).collect();
    let has_random = scores.iter().any(|scored| scored.score.order.is_none());
    let random = if has_random { Some((costs, faults)) } else { None };
    out_dir::write_file(file, curves_svg(subject.name(), &curves, random))
}
