//! The techniques that choose the tests for one change.

mod modified;
mod selector;

use self::modified::Modified;
pub use self::selector::Selector;

/// Every built-in selection technique.
///
/// Both keep the tests that cover a changed function, and those that coverage cannot vouch for: a
/// test that is new, edited, of unknown coverage or failed last time, and every test when the change
/// is unplaced.
pub const SELECTORS: &[&dyn Selector] = &[
    &Modified { name: "modified", ignores_core: false },
    &Modified { name: "modified-non-core", ignores_core: true },
];

/// The built-in selection technique of this name.
pub fn selector(name: &str) -> Option<&'static dyn Selector> {
    SELECTORS.iter().copied().find(|selector| selector.name() == name)
}
