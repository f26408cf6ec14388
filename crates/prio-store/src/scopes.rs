use rusqlite::Connection;

use crate::Store;
use crate::error::{Cause, Error};
use crate::identity::Roster;
use crate::sql::rows;

/// The scope of the runs that were recorded with none.
pub const UNSCOPED: &str = "";

impl Store {
    /// Every scope that something was recorded in, by name.
    pub fn scopes(&self) -> Result<Vec<String>, Error> {
        self.read(names)
    }

    /// The scope that a command reads: the one `asked` for, or else the only one.
    ///
    /// [`UNSCOPED`] does not count as a second scope once a runner's has taken over from it.
    pub fn choose_scope(&self, asked: Option<&str>) -> Result<String, Error> {
        self.read(|db| {
            let known = names(db)?;
            match (asked, known.as_slice()) {
                (Some(asked), _) => check_known(asked, known).map(|()| asked.into()),
                (None, []) => Ok(UNSCOPED.into()),
                (None, [only]) => Ok(only.clone()),
                (None, [first, named]) if first == UNSCOPED && has_taken_over(db, named)? => {
                    Ok(named.clone())
                }
                (None, _) => Err(Cause::SeveralScopes(known)),
            }
        })
    }
}

pub(crate) fn names(db: &Connection) -> Result<Vec<String>, Cause> {
    let names = rows::<(String,)>(db, "SELECT name FROM scope ORDER BY name", [])?;
    Ok(names.into_iter().map(|(name,)| name).collect())
}

/// A misspelt scope must not read as an empty one. In an empty store, any scope is empty.
pub(crate) fn check_known(asked: &str, known: Vec<String>) -> Result<(), Cause> {
    if known.is_empty() || known.iter().any(|scope| scope == asked) {
        return Ok(());
    }
    Err(Cause::UnknownScope { asked: asked.into(), known })
}

pub(crate) fn add(db: &Connection, scope: &str) -> Result<(), Cause> {
    db.execute("INSERT OR IGNORE INTO scope (name) VALUES (?)", [scope])?;
    Ok(())
}

fn has_taken_over(db: &Connection, scope: &str) -> Result<bool, Cause> {
    let roster = Roster::load(db, scope, None)?;
    Ok(roster.takes_over && (roster.taken_over > 0 || roster.unmatched.is_empty()))
}
