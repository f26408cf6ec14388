//! Which scope a command reads.

use rusqlite::Connection;

use crate::error::{Cause, Error};
use crate::scopes::{self, UNSCOPED};
use crate::store::Store;
use crate::test_index::TestIndex;

impl Store {
    /// Every scope that something was recorded in, by name.
    pub fn scopes(&self) -> Result<Vec<String>, Error> {
        self.read(scopes::names)
    }

    /// The scope that a command reads: the one `asked` for, or else the only one.
    ///
    /// [`UNSCOPED`] does not count as a second scope once a runner's has taken over from it.
    pub fn choose_scope(&self, asked: Option<&str>) -> Result<String, Error> {
        self.read(|db| {
            let known = scopes::names(db)?;
            if let Some(asked) = asked {
                scopes::check_known(asked, &known)?;
                return Ok(asked.into());
            }
            match known.as_slice() {
                [] => Ok(UNSCOPED.into()),
                [only] => Ok(only.clone()),
                [first, named] if first == UNSCOPED && has_taken_over(db, named)? => {
                    Ok(named.clone())
                }
                _ => Err(Cause::SeveralScopes(known)),
            }
        })
    }
}

fn has_taken_over(db: &Connection, scope: &str) -> Result<bool, Cause> {
    let index = TestIndex::load(db, scope, None)?;
    Ok(index.takes_over && (index.taken_over > 0 || index.unmatched.is_empty()))
}
