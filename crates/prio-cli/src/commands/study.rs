use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;
use indicatif::{ProgressBar, ProgressStyle};
use prio_core::Subject;
use prio_report::StudyReport;
use prio_study::{CaseStudy, DEFAULT_SEED, Error, Experiments, Simulation};
use prio_techniques::Contender;

use crate::failure::bad_input;
use crate::names::{contender_parser, one_of};
use crate::subject_args::read_subject;
use crate::{out_dir, output};

/// Run the studies of two papers on a subject, and write a report with their figures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio study --simulate space --out space      The 2001 paper's 18,000 observations
  prio study --simulate bash --out bash        The 2002 paper's three experiments
  prio study my-subject --out results          Both studies on your own data
  prio study my-subject --out results --technique risk --technique optimal")]
pub(crate) struct Args {
    /// A subject folder, a series, a grid or a mutation report
    #[arg(required_unless_present = "simulate")]
    subject: Option<PathBuf>,
    /// Study a simulated stand-in for a paper's own subject
    #[arg(long, value_name = "NAME", conflicts_with = "subject", value_parser = simulations())]
    simulate: Option<Simulation>,
    /// The folder for report.html, summary.json, the CSV files and the figures
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The seed of every draw
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Add a technique to the 2001 study, on the same draws (may be repeated)
    #[arg(long = "technique", value_name = "NAME", value_parser = contender_parser())]
    techniques: Vec<Contender<'static>>,
    /// Keep the techniques of the 2001 study from knowing what each version changed
    #[arg(long)]
    without_change: bool,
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

pub(crate) fn run(args: Args) -> Result<()> {
    let threads = args.threads.map_or(0, |count| count.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let report = pool.install(|| study(&args, &subject(&args)?))?;
    out_dir::write(&args.out, report.files())?;

    report
        .notes()
        .iter()
        .for_each(|note| output::say(format_args!("note: {}", output::printable(note))));
    if args.format.json {
        output::json(&report.summary())?;
    } else {
        let findings = report.findings().into_iter().map(|finding| format!("- {finding}"));
        output::lines([report.scope()].into_iter().chain(findings))?;
    }
    output::say(format_args!("wrote {}", args.out.join("report.html").display()));
    Ok(())
}

fn subject(args: &Args) -> Result<Subject> {
    match &args.subject {
        Some(path) => read_subject(path),
        None => Ok(args.simulate.context("name a subject or --simulate")?.subject()),
    }
}

fn study(args: &Args, subject: &Subject) -> Result<StudyReport> {
    // It draws on stderr, and only if that is a terminal.
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} cases, {eta} to go")?);
    let advance = |_, cases: usize| {
        bar.set_length(cases as u64);
        bar.inc(1);
    };
    let mut study = CaseStudy::new(subject).seed(args.seed).progress(&advance);
    study = args.techniques.iter().copied().fold(study, CaseStudy::contender);
    if args.without_change {
        study = study.without_change();
    }
    let results = study.run().and_then(|it| Ok((it, Experiments::run(subject, args.seed)?)));
    bar.finish_and_clear();
    let (observations, experiments) = results.map_err(|error| {
        let advice = if error == Error::FaultsUnknown { "\n  add detections.tsv" } else { "" };
        bad_input(format!("{}: {error}{advice}", subject.name()))
    })?;
    Ok(StudyReport::new(subject, observations, experiments, args.suite_time))
}
