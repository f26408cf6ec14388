//! All that `prio study --real-faults` writes.

mod criticality;
mod figures;
mod measures;
mod page;
mod prediction;
mod report;
mod studied;
mod waits;

pub use self::report::RealReport;
pub use self::studied::{RealSubject, Unreal};
