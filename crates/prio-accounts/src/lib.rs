//! What each `prio run` saved, cost and missed, and the sum of that over a period. Not a stable
//! interface, but an [`Account`] is stored as JSON, and only gains keys.
//!
//! An account holds only what was measured. [`Statement::new`] makes the estimates.

mod account;
mod calibration;
mod first_failures;
mod limits;
mod rankings;
mod runs;
mod savings;
mod statement;

pub use account::{Account, FirstFailure, KeptAll, LeftOut, Tests, TimedTest, Times, Trial, Why};
pub use calibration::USUAL_TRACING;
pub use first_failures::FirstFailures;
pub use limits::{LimitFindings, Miss, Rate};
pub use rankings::{CostlyCause, CostlyTest};
pub use savings::Savings;
pub use statement::Statement;
