//! Chooses the constants of `risk`, and says how that choice does on a subject that it has not seen.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressIterator;
use itertools::iproduct;
use prio_core::{Evidence, Faults, apfdc};
use prio_study::stats::mean;
use prio_techniques::{Risk, Technique, Tuning, fault_index, technique};

/// Try a grid of constants for `risk` on subjects with measured costs, leaving out one at a time
#[derive(clap::Args)]
pub struct Args {
    /// The subjects. Those that are marked as held out are refused
    #[arg(required = true, num_args = 2..)]
    subjects: Vec<PathBuf>,
}

/// Each version of a subject as its whole suite, shuffled so that ties fall by chance.
struct Versions {
    name: String,
    steps: Vec<(Evidence, Faults)>,
}

/// A choice of constants, and its wait on each subject.
struct Tried {
    tuning: Tuning,
    waits: Vec<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let subjects: Vec<Versions> =
        args.subjects.iter().map(|path| Versions::read(path)).collect::<Result<_>>()?;
    let mut all = Vec::new();
    for tuning in grid().into_iter().progress() {
        let waits = subjects.iter().map(|subject| subject.wait(tuning)).collect::<Result<_>>()?;
        all.push(Tried { tuning, waits });
    }

    let chosen = best(&all, None);
    println!("{:20} {:>9} {:>9}", "Wait in percent", "tuned on", "left out");
    let mut left_out = Vec::new();
    for (at, subject) in subjects.iter().enumerate() {
        left_out.push(best(&all, Some(at)).waits[at]);
        print_row(&subject.name, chosen.waits[at], left_out[at]);
    }
    let mean_of = |waits: &[f64]| mean(waits.iter().copied()).unwrap_or_default();
    print_row("mean", mean_of(&chosen.waits), mean_of(&left_out));
    println!("the best of {} on all subjects: {:?}", all.len(), chosen.tuning);
    Ok(())
}

fn print_row(name: &str, tuned_on: f64, left_out: f64) {
    println!("{name:20} {:9.2} {:9.2}", 100.0 * tuned_on, 100.0 * left_out);
}

fn grid() -> Vec<Tuning> {
    let mut all = Vec::new();
    for (name_weight, crowding, sibling_doubt, unseen, elsewhere) in iproduct!(
        [0.0, 2.0, 4.0],
        [0.0, 0.5, 1.0],
        [0.25, 1.0, 1e9],
        [0.0, 0.05, 0.2],
        [0.005, 0.05]
    ) {
        all.push(Tuning { name_weight, crowding, sibling_doubt, unseen, elsewhere });
    }
    all
}

/// The least product of the waits, so that halving one counts the same on every subject.
fn best(all: &[Tried], left_out: Option<usize>) -> &Tried {
    let best =
        all.iter().min_by(|a, b| a.log_product(left_out).total_cmp(&b.log_product(left_out)));
    best.expect("the grid is not empty")
}

impl Tried {
    fn log_product(&self, left_out: Option<usize>) -> f64 {
        let mut sum = 0.0;
        for (at, wait) in self.waits.iter().enumerate() {
            if Some(at) != left_out {
                sum += wait.ln();
            }
        }
        sum
    }
}

impl Versions {
    fn read(path: &Path) -> Result<Self> {
        let subject = prio_formats::read_subject(path)?.value;
        let name = subject.name().to_string();
        ensure!(subject.provenance().held_out.is_empty(), "{name} is held out from all tuning");
        let shuffle = technique("random").expect("it is built in");
        let mut steps = Vec::new();
        for (version, seed) in subject.versions().iter().zip(0..) {
            let step = subject.step(None, Some(version));
            let faults = step.faults.with_context(|| format!("{name} has no faults"))?;
            let order = shuffle.order(&step.evidence, seed)?;
            let mut evidence = step.evidence.select_tests(&order)?;
            // Derived once here, and not again for each choice.
            if let Ok(index) = fault_index(&evidence) {
                evidence = evidence.with_fault_index(index);
            }
            steps.push((evidence, faults.select_tests(&order)));
        }
        Ok(Self { name, steps })
    }

    /// The mean share of the suite's time that goes by until a fault shows.
    fn wait(&self, tuning: Tuning) -> Result<f64> {
        let mut scores = Vec::new();
        for (evidence, faults) in &self.steps {
            scores.extend(apfdc(&Risk(tuning).order(evidence, 0)?, evidence.costs(), faults));
        }
        let score =
            mean(scores).with_context(|| format!("no test finds a fault of {}", self.name))?;
        Ok(1.0 - score)
    }
}
