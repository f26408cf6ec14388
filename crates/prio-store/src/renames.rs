//! The ids that tests had before their files moved. Results keep those, and count for the new ones.

use std::collections::BTreeMap;

use prio_suite::Listing;
use rusqlite::Connection;

use crate::error::Cause;
use crate::sql;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Renames {
    /// Today's id for each former one.
    current_ids: BTreeMap<String, String>,
}

impl Renames {
    pub(crate) fn load(db: &Connection, scope: &str) -> Result<Self, Cause> {
        if !sql::has_table(db, "renamed")? {
            return Ok(Self::default());
        }
        let rows = sql::pairs(db, "SELECT former, id FROM renamed WHERE scope = ?", [scope])?;
        Ok(Self { current_ids: rows.into_iter().collect() })
    }

    /// Takes in the former ids of `listing`. An id that it lists is a former one no longer.
    pub(crate) fn update(&mut self, listing: &Listing) {
        let mut moved = BTreeMap::new();
        for test in &listing.tests {
            if let Some(former) = &test.former {
                moved.insert(former.clone(), test.id.text.clone());
            }
        }
        // A test that has moved before has now moved again.
        for id in self.current_ids.values_mut() {
            if let Some(newer) = moved.get(id) {
                id.clone_from(newer);
            }
        }
        self.current_ids.append(&mut moved);
        for id in listing.ids() {
            self.current_ids.remove(&id.text);
        }
    }

    pub(crate) fn current_id<'a>(&'a self, id: &'a str) -> &'a str {
        self.current_ids.get(id).map_or(id, String::as_str)
    }

    pub(crate) fn is_former(&self, id: &str) -> bool {
        self.current_ids.contains_key(id)
    }
}

/// Stores the former ids of `listing`. Where nothing changes, nothing is written.
pub(crate) fn add(db: &Connection, scope: &str, listing: &Listing) -> Result<(), Cause> {
    let before = Renames::load(db, scope)?;
    let mut after = before.clone();
    after.update(listing);
    if after == before {
        return Ok(());
    }
    db.execute("DELETE FROM renamed WHERE scope = ?", [scope])?;
    let mut insert = db.prepare_cached("INSERT INTO renamed VALUES (?, ?, ?)")?;
    for (former, id) in &after.current_ids {
        insert.execute([scope, former, id])?;
    }
    Ok(())
}
