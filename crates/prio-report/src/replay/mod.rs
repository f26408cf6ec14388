//! What `prio replay` writes.

mod histories;
mod history;
mod json;
mod runs;
mod verdicts;

pub use self::histories::HistoriesReport;
pub use self::history::ReplayReport;
