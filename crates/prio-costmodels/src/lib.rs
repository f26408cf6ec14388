//! Whether selecting, reducing or prioritizing a suite pays, and up to what price: the cost models
//! of Malishevsky, Rothermel and Elbaum (ICSM 2002), on each test's own cost and each fault's own
//! severity. Equation numbers are that paper's.
//!
//! ```
//! use prio_core::{Costs, Faults, Matrix, Subset};
//! use prio_costmodels::{Prices, Verdict, selection};
//!
//! // Skipping the slow test saves 50, and lets the fault through that only it detects.
//! let costs = Costs::new([1.0, 50.0])?;
//! let faults = Faults::equally_severe(Matrix::from_rows(1, [vec![], vec![0]])?);
//! let quick_only = Subset::from_fn(2, |test| test == 0);
//!
//! let assessment = selection(&costs, &faults, &quick_only, &Prices::default());
//! assert_eq!(assessment.verdict(), Verdict::PaysBelow(50.0));
//! # Ok::<(), prio_core::Error>(())
//! ```

mod assessment;
mod bill;
mod models;
mod prices;

pub use assessment::{Assessment, Verdict};
pub use bill::Bill;
pub use models::{prioritization, reduction, selection};
pub use prices::{InvalidPrice, Price, Prices};
