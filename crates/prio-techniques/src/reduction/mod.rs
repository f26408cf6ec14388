//! The techniques that shrink a suite for good.

mod ghs;
mod greedy;
mod reducer;

pub use self::reducer::Reducer;

/// Every built-in reduction technique. Both keep a test whose coverage is unknown.
pub const REDUCERS: &[&dyn Reducer] = &[&ghs::Ghs, &greedy::GreedyCover];

/// The built-in reduction technique of this name.
pub fn reducer(name: &str) -> Option<&'static dyn Reducer> {
    REDUCERS.iter().copied().find(|reducer| reducer.name() == name)
}
