//! What a technique may see of a repository's suite.

mod coverage;
mod covered;
mod elements;
mod hints;
mod names;
mod regions;

pub(crate) use coverage::{with_coverage, with_reached_places};
pub(crate) use covered::{Covered, MeasuredAs};
pub(crate) use hints::with_hints;
pub(crate) use names::{TestNames, changed_names, names};
