//! `cargo xtask fixes`: a series of real faults, from the commits that fixed a Java library's bugs.
//!
//! The newest fix is the first *base*. Each fix is taken back on it alone, and is a fault of that
//! release if a test then fails. The newest of the remaining fixes is the next base.

mod base;
mod baseline;
mod change;
mod fault;
mod git;
mod java;
mod methods;
mod report;
mod run;
mod series;

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use xtask::workspace;

use self::base::Base;
use self::baseline::Baseline;
use self::fault::Outcome;
use self::git::Repository;
use self::java::Java;
use self::report::Report;
use self::series::Measured;
use crate::remembered::remembered;

/// Make a series of real faults by taking back a Java library's fixes
#[derive(clap::Args)]
#[command(after_help = "\
The library's code runs on your machine. Results are kept in the work folder, so the same command
goes on after an interruption. Delete that folder when you change the JDK, the jars or the tests.")]
pub struct Args {
    /// A git repository with JUnit 3 or 4 tests, in src/test/java or src/test
    repository: PathBuf,
    /// Tab-separated, with the columns fault, fixed_in (a commit) and severity (low, high or
    /// critical). A row whose commit the repository lacks is passed over
    #[arg(long, value_name = "TABLE")]
    reports: PathBuf,
    /// Write the series here
    #[arg(long, value_name = "FOLDER")]
    series: PathBuf,
    /// A note on the data's origin, for provenance.tsv
    #[arg(long, value_name = "TEXT")]
    note: Vec<String>,
    /// Leave out the test classes whose names end so
    #[arg(long, value_name = "END")]
    skip: Vec<String>,
    /// Where results are kept [default: target/fixes/REPOSITORY]
    #[arg(long, value_name = "FOLDER")]
    work: Option<PathBuf>,
    #[command(flatten)]
    java: java::Args,
}

pub fn run(args: Args) -> Result<()> {
    let repository = Repository::open(&args.repository)?;
    let reports = report::read(&args.reports, &repository)?;
    ensure!(!reports.is_empty(), "the repository has no commit of {}", args.reports.display());
    let work =
        args.work.unwrap_or_else(|| workspace::target().join("fixes").join(&repository.name));
    let work = path::absolute(work)?;
    fs::create_dir_all(&work)?;
    let java = Java::new(args.java, &work)?;

    let mut releases = Vec::new();
    let mut waiting: Vec<&Report> = reports.iter().collect();
    while let Some(&newest) = waiting.last() {
        let folder = work.join(newest.short_commit());
        match Base::build(&repository, &java, &newest.commit, &folder)? {
            Some(base) => {
                let baseline =
                    remembered(&folder.join("baseline.json"), || Baseline::of(&base, &args.skip))?;
                let mut release = Measured::new(newest.short_commit(), baseline);
                waiting = take_back(&waiting, &base, &mut release)?;
                if !release.faults.is_empty() {
                    releases.push(release);
                }
            }
            None => eprintln!("{} does not compile; see {}", newest.fault, folder.display()),
        }
        waiting.retain(|report| report.fault != newest.fault);
    }
    releases.reverse();

    series::write(&repository.name, &releases, args.note, &args.series)?;
    report::write(&reports, &args.series.join("reports.tsv"))?;
    let faults: usize = releases.iter().map(|release| release.faults.len()).sum();
    println!("{faults} of {} fixes are faults, in {} releases", reports.len(), releases.len());
    Ok(())
}

/// Adds the fixes that give a fault on `base` to `release`, and returns the others.
fn take_back<'a>(
    reports: &[&'a Report],
    base: &Base,
    release: &mut Measured<'a>,
) -> Result<Vec<&'a Report>> {
    let mut waiting = Vec::new();
    for &report in reports {
        let file = base.folder.join(format!("{}.json", report.short_commit()));
        let outcome = remembered(&file, || fault::seed(report, base, &release.baseline))?;
        eprintln!("{} on {}: {outcome}", report.fault, release.name);
        match outcome {
            Outcome::Detected(fault) => release.faults.push((report, fault)),
            _ => waiting.push(report),
        }
    }
    Ok(waiting)
}
