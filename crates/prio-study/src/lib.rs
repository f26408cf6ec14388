//! Experiments on regression testing techniques.
//!
//! - [`CaseStudy`] and [`Analysis`] repeat "Incorporating Varying Test Costs and Fault Severities
//!   into Test Case Prioritization" (Elbaum, Malishevsky and Rothermel, 2001) on any subject.
//! - [`Experiments`] repeats "Modeling the Cost-Benefits Tradeoffs for Regression Testing
//!   Techniques" (Malishevsky, Rothermel and Elbaum, 2002).
//! - [`real`] studies real faults under measured costs and reported severities.
//! - [`replay`] shows what a technique would have done on a history of real runs.
//! - A [`Scoreboard`] compares techniques over versions, subjects or histories.
//!
//! ```
//! use prio_study::{CaseStudy, Combination, Simulation};
//!
//! // `prio_formats::read_subject` gives a real one.
//! let subject = Simulation::Bash.subject();
//! let observations = CaseStudy::new(&subject).seed(7).optimal().run()?;
//!
//! let best = observations.mean(Combination::UNIT, "optimal");
//! assert!(best > observations.mean(Combination::UNIT, "fn-addtl"));
//! # Ok::<(), prio_study::Error>(())
//! ```

mod case_study;
mod design;
mod distributions;
mod draw;
mod error;
mod experiments;
pub mod real;
pub mod replay;
mod scoreboard;
mod seed;
mod simulate;
pub mod stats;

pub use case_study::{
    Analysis, CaseStudy, Cell, Comparison, Draw, Example, ExampleCurve, Factor, Fit, Labelled,
    Observation, Observations, Pair,
};
pub use design::DEFAULT_SEED;
pub use distributions::{Combination, CostDistribution, SeverityDistribution};
pub use draw::draw_suites;
pub use error::Error;
pub use experiments::{Experiment, Experiments, Trial};
pub use scoreboard::{Lead, Ranking, Scoreboard};
pub use simulate::Simulation;
