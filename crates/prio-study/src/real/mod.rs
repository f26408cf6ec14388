//! The study that the 2001 paper asks for at its end: real faults, under measured costs and the
//! severities of their reports.
//!
//! - [`RealStudy`] scores the techniques on one subject, under each [`Measure`].
//! - [`Reranking`] says how two measures differ, and whether they rank the techniques alike.
//! - [`Prediction`] says whether the earlier faults of a file foretell the severity of its next.
//!
//! ```
//! use prio_core::{Costs, Evidence, Faults, Matrix, Release, Subject, Version};
//! use prio_study::real::{Measure, RealStudy};
//!
//! // The second test takes a tenth of the time, and finds the fault.
//! let evidence = Evidence::new(Costs::new([9.0, 1.0])?);
//! let faults = Faults::equally_severe(Matrix::from_rows(1, [vec![], vec![0]])?);
//! let release = Release::new("1.0", ["slow", "quick"].into_iter().collect(), evidence)?
//!     .with_faults(["crash"].into_iter().collect(), faults, vec![None])?;
//! let mut subject = Subject::new("mine", release);
//! subject.push_version(Version::new("1.1", 0, vec![0]))?;
//!
//! let scores = RealStudy::new(&subject).run()?;
//! let apfdc = scores.board(Measure::REAL).mean("fastest-first").expect("it needs only costs");
//! assert!((apfdc - 0.95).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod criticality;
mod file_record;
mod measure;
mod prediction;
mod reranking;
mod scores;
mod study;
mod trial;

pub use measure::Measure;
pub use prediction::{Forecast, Prediction, forecasts};
pub use reranking::Reranking;
pub use scores::RealScores;
pub use study::RealStudy;
