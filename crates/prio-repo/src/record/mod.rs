//! Adds reports to the store. All of them are read before the store is opened, so that a bad one
//! leaves it as it was.

mod additions;
mod cases;
mod coverage_json;
mod error;
mod files;
mod inputs;
mod junit;
mod options;
mod run_json;
mod run_report;
mod save;
mod shards;
mod warning;

pub use self::cases::batch_of;
pub use self::error::{RecordError, TwoReports};
pub use self::options::RecordOptions;
pub use self::run_report::{Job, RunReport};
pub use self::save::{Recorded, record, record_run};
pub use self::shards::join_parts;
pub use self::warning::RecordWarning;
