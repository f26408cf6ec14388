//! A function as line coverage counts it.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

/// The names of a function's code metrics.
pub const METRICS: [&str; 8] =
    ["statements", "decisions", "nesting", "parameters", "calls", "exits", "tokens", "names"];

/// A function or method. One that is nested is a part of the one around it.
///
/// Serde leaves out the statements and the metrics, so that traces stay small and do not depend on
/// which pass made a module. [`Module::to_bytes`](crate::Module::to_bytes) keeps them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Such as `Cart.total` or `<Cart as Display>::fmt`. A repeated name ends in `#2`, `#3`, ….
    pub name: String,
    /// Its name without the class, module or type.
    pub short_name: String,
    /// The lines that can run when it is called, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// Whether it is named or marked as a test.
    pub is_test: bool,
    /// Tells this body of the function from its others.
    pub revision: u64,
    /// Its statements, each before those within it. Empty unless they were asked for.
    #[serde(skip)]
    pub statements: Vec<Statement>,
    /// The values of [`METRICS`]. Empty unless statements were asked for.
    #[serde(skip)]
    pub metrics: Vec<f64>,
    /// Which of the module's definitions it is made of. None if it lies within a larger one, as in
    /// a loop at the top of a file.
    pub(crate) definitions: Range<usize>,
}

/// A statement, or a clause such as `elif` or a `match` arm.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// Its lines, with those of the statements within it.
    pub lines: RangeInclusive<u32>,
    /// Whether it chooses what runs next.
    pub decides: bool,
}

/// What the pass over a function's statements finds.
#[derive(Default)]
pub(crate) struct Measures {
    pub(crate) statements: Vec<Statement>,
    pub(crate) decisions: usize,
    pub(crate) nesting: usize,
    pub(crate) parameters: usize,
    pub(crate) calls: usize,
    pub(crate) exits: usize,
    pub(crate) tokens: usize,
    pub(crate) names: usize,
}

impl Measures {
    /// In the order of [`METRICS`].
    pub(crate) fn metrics(&self) -> Vec<f64> {
        let counts: [usize; METRICS.len()] = [
            self.statements.len(),
            self.decisions,
            self.nesting,
            self.parameters,
            self.calls,
            self.exits,
            self.tokens,
            self.names,
        ];
        counts.map(|count| count as f64).into()
    }
}
