//! `prio study`.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;
use indicatif::{ProgressBar, ProgressStyle};
use prio_core::Subject;
use prio_report::{RealReport, RealSubject, StudyReport, StudySettings, SubjectsReport, Unreal};
use prio_study::{DEFAULT_SEED, Error, Simulation};
use prio_techniques::Contender;

use crate::failure::bad_input;
use crate::inputs::{distinct_names, read_subject};
use crate::names::{contender_parser, one_of};
use crate::{out_dir, output};

/// Run the studies of two papers on subjects, and write a report with their figures
#[derive(Clone, clap::Args)]
#[command(after_help = "\
Examples:
  prio study data/space --out space            The 2001 paper's 18,000 observations
  prio study data/bash --out bash              The 2002 paper's three experiments
  prio study my-subject --out results --technique risk --technique optimal
  prio study A B C --out all --all-techniques  Compare the techniques across subjects
  prio study A B C --out real --real-faults    Whole suites, with real costs and severities")]
pub struct Args {
    /// Subject folders, series, grids, mutation reports or SIR fault matrices. Several get a folder
    /// each, and a page that compares them
    #[arg(required_unless_present = "simulate", value_name = "SUBJECT")]
    pub subjects: Vec<PathBuf>,
    /// Study a simulated stand-in for a paper's own subject
    #[arg(long, value_name = "NAME", conflicts_with = "subjects", value_parser = simulations())]
    simulate: Option<Simulation>,
    /// Run the study of real faults in place of the papers': each version's whole suite, with measured
    /// costs and the subject's own severities
    #[arg(long, conflicts_with_all = ["simulate", "seeds", "without_change", "without_fault_index", "suite_time"])]
    pub real_faults: bool,
    /// The folder for report.html, summary.json, the CSV files, the figures and the LaTeX tables
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The seed of every draw
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Judge the papers' claims again with each seed from 1 to N, and say which verdicts turn; 0 is
    /// quickest
    #[arg(long, value_name = "N", default_value_t = StudySettings::SEEDS,
        value_parser = clap::value_parser!(u64).range(..=1000))]
    seeds: u64,
    /// Add a technique to the 2001 study, on the same draws (may be repeated)
    #[arg(long = "technique", value_name = "NAME", value_parser = contender_parser())]
    pub techniques: Vec<Contender<'static>>,
    /// Add every technique that a subject has the evidence for
    #[arg(long, conflicts_with = "techniques")]
    pub all_techniques: bool,
    /// Give the 2001 study's techniques no list of changed functions. The fault index still tells
    /// of them
    #[arg(long)]
    without_change: bool,
    /// Give them no fault index or code metrics
    #[arg(long)]
    without_fault_index: bool,
    /// How long a suite takes, such as 40m or 7weeks, for the report's figures in real time
    /// [default: the measured costs as seconds, or else 7weeks]
    #[arg(long, value_name = "TIME", value_parser = suite_time)]
    suite_time: Option<Duration>,
    /// How many threads to use; the output is the same on any [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    #[command(flatten)]
    format: output::Format,
}

fn simulations() -> impl TypedValueParser<Value = Simulation> {
    let find = |name: &str| Simulation::ALL.iter().copied().find(|it| it.name() == name);
    one_of(Simulation::ALL.iter().map(|it| it.name()), find)
}

fn suite_time(text: &str) -> Result<Duration> {
    Some(humantime::parse_duration(text)?).filter(|it| !it.is_zero()).context("it must be above 0")
}

/// Runs the studies, writes their files and prints the findings.
pub fn run(args: Args) -> Result<()> {
    let threads = args.threads.map_or(0, |count| count.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    pool.install(|| match (args.simulate, args.subjects.as_slice()) {
        (Some(simulation), _) => study_one(&args, &simulation.subject()),
        (None, paths) if args.real_faults => study_real_faults(&args, paths),
        (None, [path]) => study_one(&args, &read_subject(path)?),
        (None, paths) => study_several(&args, paths),
    })?;
    output::say(format_args!("wrote {}", args.out.join("report.html").display()));
    Ok(())
}

fn study_one(args: &Args, subject: &Subject) -> Result<()> {
    let report = study(args, subject)?;
    out_dir::write(&args.out, report.files())?;
    for note in report.notes() {
        output::say(format_args!("note: {}", output::printable(&note)));
    }
    if args.format.json {
        return Ok(output::json(&report.summary())?);
    }
    Ok(print_findings(&report)?)
}

fn study_several(args: &Args, paths: &[PathBuf]) -> Result<()> {
    let names = distinct_names(paths)?;
    // A slip in the last subject must not wait for the studies of the others.
    let subjects: Vec<Subject> = paths.iter().map(|it| read_subject(it)).collect::<Result<_>>()?;
    let mut studies = Vec::new();
    for (name, subject) in names.into_iter().zip(subjects) {
        studies.push((name, study(args, &subject)?));
    }
    let comparison = SubjectsReport::new(&studies);
    for (name, report) in &studies {
        out_dir::write(&args.out.join(name), report.files())?;
    }
    out_dir::write(&args.out, comparison.files())?;
    if args.format.json {
        return Ok(output::json(&comparison.summary())?);
    }
    for (_, report) in &studies {
        print_findings(report)?;
        output::lines([""])?;
    }
    Ok(output::comparison(&comparison.tables(), &comparison.findings())?)
}

fn study_real_faults(args: &Args, paths: &[PathBuf]) -> Result<()> {
    let mut subjects = Vec::new();
    for (name, path) in distinct_names(paths)?.into_iter().zip(paths) {
        let subject = read_subject(path)?;
        match Unreal::of(&subject) {
            Some(reason) => output::say(format_args!("note: {name} is left out: {reason}")),
            None => subjects.push((name, subject)),
        }
    }
    if subjects.is_empty() {
        return Err(bad_input("no subject has both real faults and measured costs"));
    }
    let mut studied = Vec::new();
    for (name, subject) in subjects {
        let bar = progress_bar(&name, "versions")?;
        let settings =
            StudySettings { progress: &|all| advance(&bar, all as u64), ..settings(args) };
        let scored = RealSubject::run(&name, &subject, &settings);
        bar.finish_and_clear();
        studied.push(scored.map_err(|error| explain(&name, &error))?);
    }
    let report = RealReport::new(&studied, args.seed);
    out_dir::write(&args.out, report.files())?;
    for note in report.notes() {
        output::say(format_args!("note: {}", output::printable(&note)));
    }
    if args.format.json {
        return Ok(output::json(&report.summary())?);
    }
    Ok(output::comparison(&report.tables(), &report.findings())?)
}

fn print_findings(report: &StudyReport) -> std::io::Result<()> {
    let findings = report.findings().into_iter().map(|finding| format!("- {finding}"));
    output::lines([report.scope()].into_iter().chain(findings))
}

fn study(args: &Args, subject: &Subject) -> Result<StudyReport> {
    let bar = progress_bar(subject.name(), "cases")?;
    let rounds = settings(args).rounds();
    let progress = &|cases| advance(&bar, cases as u64 * rounds);
    let report = StudyReport::run(subject, &StudySettings { progress, ..settings(args) });
    bar.finish_and_clear();
    report.map_err(|error| explain(subject.name(), &error))
}

fn settings<'a>(args: &Args) -> StudySettings<'a> {
    StudySettings {
        seed: args.seed,
        seeds: args.seeds,
        added: args.techniques.clone(),
        all_techniques: args.all_techniques,
        without_change: args.without_change,
        without_fault_index: args.without_fault_index,
        suite_time: args.suite_time,
        ..StudySettings::default()
    }
}

/// It draws on stderr, and only if that is a terminal.
fn progress_bar(subject: &str, steps: &str) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}")?;
    let message = format!("{steps} of {}", output::printable(subject));
    Ok(ProgressBar::no_length().with_style(style).with_message(message))
}

fn advance(bar: &ProgressBar, steps: u64) {
    bar.set_length(steps);
    bar.inc(1);
}

fn explain(subject: &str, error: &Error) -> anyhow::Error {
    let advice = if *error == Error::FaultsUnknown { "\n  add detections.tsv" } else { "" };
    bad_input(format!("{subject}: {error}{advice}"))
}
