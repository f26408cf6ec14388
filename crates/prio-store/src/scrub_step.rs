//! The table `scrub`: what is still to be done before the file is free of secrets.

use rusqlite::Connection;

use crate::error::Cause;
use crate::sql;

#[derive(Clone, Copy)]
pub(crate) enum ScrubStep {
    /// Some texts may be of files that git does not track.
    Sources,
    /// Text that was deleted may still lie in the file.
    FreePages,
}

impl ScrubStep {
    fn name(self) -> &'static str {
        match self {
            Self::Sources => "sources",
            Self::FreePages => "free pages",
        }
    }

    pub(crate) fn plan(self, db: &Connection) -> Result<(), Cause> {
        db.execute("INSERT OR IGNORE INTO scrub VALUES (?)", [self.name()])?;
        Ok(())
    }

    pub(crate) fn is_planned(self, db: &Connection) -> Result<bool, Cause> {
        let query = "SELECT 1 FROM scrub WHERE step = ?";
        Ok(sql::has_table(db, "scrub")? && sql::exists(db, query, [self.name()])?)
    }

    pub(crate) fn mark_done(self, db: &Connection) -> Result<(), Cause> {
        db.execute("DELETE FROM scrub WHERE step = ?", [self.name()])?;
        Ok(())
    }
}
