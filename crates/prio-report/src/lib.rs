//! The figures and pages of the prio command. Not a stable interface.

mod curves;
mod plot;
mod words;

pub use curves::{Curve, curves_svg};
