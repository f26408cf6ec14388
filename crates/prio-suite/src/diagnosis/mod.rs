//! Finds out why a test failed, from trials of it after other tests.

mod bisection;
mod cause;
mod search;
#[cfg(test)]
mod tests;
mod trials;

pub use bisection::find_needed_test;
pub use cause::FailureCause;
pub use search::Diagnosis;
pub use trials::{Outcomes, Trials};
