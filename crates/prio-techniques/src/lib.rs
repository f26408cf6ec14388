//! Techniques that turn [`Evidence`](prio_core::Evidence) into an order or a subset of a suite,
//! weighing what each test costs and how critical the code is.
//!
//! ```
//! use prio_core::{Costs, Coverage, Evidence, Level, Matrix};
//!
//! // Test 0 covers all three functions, but the other two do so in a fifth of the time.
//! let covers = Matrix::from_rows(3, [vec![0, 1, 2], vec![0], vec![1, 2]])?;
//! let evidence = Evidence::new(Costs::new([10.0, 1.0, 1.0])?)
//!     .with_coverage(Level::Function, Coverage::new(covers))?;
//!
//! let technique = prio_techniques::technique("fn-addtl").expect("it is built in");
//! assert_eq!(*technique.order(&evidence, 0)?, [2, 1, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod column_set;
mod contender;
mod criterion;
mod fault_index;
mod greedy;
mod groups;
mod missing;
#[doc(hidden)]
pub mod names;
mod optimal;
mod plan;
mod prioritization;
mod reasons;
mod reduction;
mod selection;
mod whole;
mod words;

pub use contender::{Contender, Score};
pub use fault_index::fault_index;
pub use missing::MissingEvidence;
pub use names::changed_names;
pub use optimal::{EXACT_FAULTS, Goal, Optimal, optimal};
pub use plan::{Budget, BudgetWarning, InvalidLimit, Limits, Omission, Plan, Shard, Share};
pub use prioritization::{RISK, TECHNIQUES, Technique, technique};
pub use reasons::reasons;
pub use reduction::{REDUCERS, Reducer, reducer};
pub use selection::{SELECTORS, Selector, selector};
// What follows serves the `prio` binary, and is no stable interface.
#[doc(hidden)]
pub use prioritization::{Risk, Tuning};
#[doc(hidden)]
pub use words::{about_seconds, counted};
