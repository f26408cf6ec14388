/// The constants of `risk` that `cargo xtask tune` chooses on real faults.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tuning {
    /// A test that has all the words of something changed counts *e* to this power times as much.
    pub name_weight: f64,
    /// A test counts less by this power of the number of tests in its file.
    pub crowding: f64,
    /// After *k* cases of a parametrized test, the others keep `doubt / (doubt + k)` of their worth.
    pub sibling_doubt: f64,
    /// Where the change is known, the chance of a fault that coverage does not place, as in a table
    /// that is built on import. Any test that covers code may find it.
    pub unseen: f64,
    /// Where the change is known, the chance of a fault in any function, changed or not.
    pub elsewhere: f64,
}

impl Tuning {
    /// Those of [`RISK`](crate::RISK).
    pub const CHOSEN: Self = Self {
        name_weight: 2.0,
        crowding: 0.5,
        sibling_doubt: 0.25,
        unseen: 0.05,
        elsewhere: 0.005,
    };
}
