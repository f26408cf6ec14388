//! The statistics behind the studies. All observations must be finite.
//!
//! A function returns `None` where the data is too little, or too uniform, to give its answer.

mod anova;
mod basics;
mod paired;
mod ranks;
mod ratio;
mod regression;
mod summary;
mod tukey;

pub use anova::{Effect, TwoWay, one_way_anova, two_way_anova};
pub use basics::{ALPHA, mean};
pub use paired::Paired;
pub use ranks::{Friedman, Wilcoxon, friedman, holm, wilcoxon};
pub use ratio::Ratio;
pub use regression::Regression;
pub use summary::Summary;
pub use tukey::{Difference, tukey};
