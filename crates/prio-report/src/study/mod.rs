//! All that `prio study` writes about one subject.

mod claims;
mod combinations;
mod data;
mod figures;
mod files;
mod findings;
mod ranking;
mod report;
mod results;
mod sections;
mod settings;

pub(crate) use self::combinations::{costs, severities};
pub(crate) use self::ranking::{greatest, ranked};
pub use self::report::StudyReport;
pub(crate) use self::report::display_name;
pub use self::settings::StudySettings;
