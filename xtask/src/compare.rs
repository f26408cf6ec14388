//! `risk` beside the papers' techniques, on the same draws of the 2001 study.

use std::path::PathBuf;

use anyhow::{Context, Result};
use prio_core::{Evidence, Order, Weights};
use prio_study::stats::mean;
use prio_study::{CaseStudy, Combination};
use prio_techniques::{MissingEvidence, RISK, TECHNIQUES, Technique, technique};

/// Print each technique's mean APFDc: under a subject's own costs, or else the nine combinations
#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "data/marshmallow")]
    subjects: Vec<PathBuf>,
}

/// `fn-addtl` on the changed functions, and then on the tests that cover none of them.
struct AdditionalOnChange;

impl Technique for AdditionalOnChange {
    fn name(&self) -> &str {
        "fn-addtl given the change"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let changed = &evidence.change().ok_or(MissingEvidence::Change)?.functions;
        let functions = 0..changed.iter().max().map_or(0, |last| last + 1);
        let index = Weights::new(functions.map(|it| f64::from(changed.contains(&it))));
        let evidence = evidence.clone().with_fault_index(index.expect("each is 0 or 1"));
        technique("fn-fi-addtl").expect("it is built in").order(&evidence, seed)
    }
}

struct RiskWithoutChange;

impl Technique for RiskWithoutChange {
    fn name(&self) -> &str {
        "risk without the change"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        RISK.order(&evidence.clone().without_change(), seed)
    }
}

pub fn run(args: Args) -> Result<()> {
    for path in &args.subjects {
        let subject = prio_formats::read_subject(path)?.value;
        let of_the_papers = TECHNIQUES
            .iter()
            .copied()
            .filter(|it| it.name().ends_with("-total") || it.name().ends_with("-addtl"));
        let techniques = of_the_papers
            .chain([&AdditionalOnChange, &RiskWithoutChange, RISK] as [&dyn Technique; 3]);
        let observations =
            techniques.fold(CaseStudy::new(&subject), CaseStudy::technique).optimal().run()?;
        let mut combinations = observations.combinations().to_vec();
        if combinations.len() > Combination::PAPER.len() {
            combinations.retain(|it| !Combination::PAPER.contains(it));
        }
        println!("{}", subject.name());
        for name in observations.techniques() {
            let means = combinations.iter().filter_map(|&it| observations.mean(it, name));
            println!("  {:.4}  {name}", mean(means).context("no suite detects a fault")?);
        }
    }
    Ok(())
}
