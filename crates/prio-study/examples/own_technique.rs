//! Defines a technique and puts it through the 2001 study, beside the paper's own.
//!
//! `cargo run --release -p prio-study --example own_technique`

use prio_core::{Evidence, Level, Order};
use prio_study::{CaseStudy, Simulation};
use prio_techniques::{MissingEvidence, Technique};

/// Runs first the tests that cover, for their cost, the most code that few others cover.
struct RarestFirst;

impl Technique for RarestFirst {
    fn name(&self) -> &str {
        "rarest-first"
    }

    fn order(&self, evidence: &Evidence, _seed: u64) -> Result<Order, MissingEvidence> {
        let level = Level::Function;
        let covers = evidence.coverage(level).ok_or(MissingEvidence::Coverage(level))?.matrix();
        let tests_covering = covers.column_counts();
        Ok(Order::by_score(evidence.test_count(), |test| {
            let mut worth = 0.0;
            for function in covers.row(test) {
                worth += evidence.criticality(function) / tests_covering[function] as f64;
            }
            worth / evidence.costs()[test].max(f64::MIN_POSITIVE)
        }))
    }
}

fn main() -> Result<(), prio_study::Error> {
    let subject = Simulation::Space.subject();
    let observations = CaseStudy::new(&subject).technique(&RarestFirst).optimal().run()?;

    println!("Mean APFDc on the simulated space, over all combinations:");
    for technique in observations.techniques() {
        let means =
            observations.combinations().iter().filter_map(|&it| observations.mean(it, technique));
        println!("{technique:>14}  {:.4}", prio_study::stats::mean(means).unwrap_or(f64::NAN));
    }
    Ok(())
}
