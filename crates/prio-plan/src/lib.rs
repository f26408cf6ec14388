//! Turns what is known of a suite into what runs, in which order, and why. Not a stable interface.
//!
//! [`plan`] ranks the tests, divides them under the limits, and arranges those that run into a
//! schedule. It does no I/O, so values alone test it.
//!
//! ```
//! use prio_core::{Costs, Evidence, History};
//! use prio_impact::{Candidate, Selection};
//! use prio_plan::{Options, PlanInputs, plan};
//! use prio_suite::{Findings, Listing, SetupCosts, TestId};
//!
//! let listing = Listing::of(["slow", "quick"].map(TestId::new));
//! let inputs = PlanInputs {
//!     listing: &listing,
//!     evidence: &Evidence::new(Costs::new([9.0, 1.0])?),
//!     selection: &Selection::untraced(&["slow", "quick"].map(Candidate::passed), &()),
//!     skipped_last: &[false, false],
//!     is_safer_unmoved: false,
//!     setup_costs: &SetupCosts::new(),
//!     pairs: &[],
//!     findings: &Findings::default(),
//!     history: &History::default(),
//!     last_order: None,
//! };
//! let plan = plan(&inputs, &Options { budget: Some("2s".parse()?), ..Options::default() })?;
//! assert_eq!(plan.schedule.ids(&listing), ["quick"]);
//! assert_eq!(plan.left_out[0].id, "slow");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrange;
mod divide;
mod inputs;
mod messages;
mod plan;
mod retry;
mod steps;

pub use inputs::{Options, PlanInputs};
pub use messages::{Error, Note, Warning};
pub use plan::{Extent, Plan, PlannedTest};
pub use retry::Retry;
pub use steps::plan;
