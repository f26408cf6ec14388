//! Finds the tests that a change reaches, for the prio command. Not a stable interface.
//!
//! `prio_source` splits a file into definitions. A runner says what it [`Observed`], which with
//! the code of that moment becomes [`Traces`]. Later, a [`Graph`] spreads the [`Difference`]s
//! between that code and today's to an [`Impact`], which has a reason for each test.
//!
//! The crate does no I/O of its own: it sees files through a [`Tree`].

mod chain;
mod difference;
mod footprint;
mod graph;
mod impact;
mod merge;
mod observed;
mod project;
mod spread;
mod state;
mod traces;
mod watch;
mod whole_files;

pub use difference::{Difference, Edit};
pub use footprint::Footprint;
pub use graph::Graph;
pub use impact::{Impact, Place, Verdict};
pub use observed::Observed;
pub use prio_source::Links;
pub use project::{Rules, Texts, Tree};
pub use state::{Environment, Input};
pub use traces::{Context, Fidelity, Owner, Traces, Use};
pub use whole_files::{Skippable, WholeFile};
