//! The model that the rest of prio shares, and the metrics that judge an order.
//!
//! Before a [`Step`] of regression testing some things are known ([`Evidence`]); after it,
//! [`Faults`] are found. A technique turns the first into an [`Order`] or a [`Subset`], and a
//! metric judges that against the second. Tests, faults and elements of code are numbered from 0.
//!
//! ```
//! use prio_core::{Costs, Faults, Matrix, Order, apfdc};
//!
//! // Test 0 takes nine minutes and finds nothing. Test 1 takes one and finds the fault.
//! let costs = Costs::new([9.0, 1.0])?;
//! let faults = Faults::equally_severe(Matrix::from_rows(1, [vec![], vec![0]])?);
//!
//! let order = Order::new(vec![1, 0], 2)?;
//! assert_eq!(apfdc(&order, &costs, &faults), Some(0.95));
//! # Ok::<(), prio_core::Error>(())
//! ```

mod amounts;
mod error;
mod evidence;
mod fault_report;
mod faults;
mod history;
mod ids;
mod matrix;
mod memory;
mod metrics;
mod names;
mod order;
mod provenance;
mod step;
mod subject;

pub use amounts::{Costs, Weights, check_amount};
pub use error::{Error, MAX_AMOUNT};
pub use evidence::{Change, CodeMetrics, Coverage, Evidence, Hints, Level};
pub use fault_report::FaultReport;
pub use faults::Faults;
pub use history::{History, Outcome, Run, TestResult};
pub use ids::Ids;
pub use matrix::{Matrix, MatrixBuilder};
pub use memory::{Memory, TrackRecord};
pub use metrics::{
    apfd, apfdc, delay, detection_curve, random_apfd, random_apfdc, random_delay,
    time_to_first_fault,
};
pub use names::Names;
pub use order::{Order, Subset};
pub use provenance::{FaultOrigin, Provenance};
pub use step::Step;
pub use subject::{Release, Subject, Suite, Version};
