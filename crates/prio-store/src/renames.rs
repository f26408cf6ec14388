//! The ids that tests had before their files moved. Results keep those, and count for the new ones.

use std::collections::BTreeMap;

use prio_suite::{Listing, TestId};
use rusqlite::Connection;

use crate::error::Cause;
use crate::identity::recorded_tests;
use crate::sql::rows;
use crate::{Error, Store, format};

/// Today's id for each former one.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Renames(BTreeMap<String, String>);

impl Renames {
    pub(crate) fn load(db: &Connection, scope: &str) -> Result<Self, Cause> {
        let query = "SELECT former, id FROM renamed WHERE scope = ?";
        Ok(Self(format::rows_if_any(db, "renamed", query, [scope])?.into_iter().collect()))
    }

    /// Takes in the former ids of `listing`. An id that it lists is a former one no longer.
    pub(crate) fn update(&mut self, listing: &Listing) {
        let tests = listing.tests.iter();
        let new = tests.filter_map(|test| Some((test.former.clone()?, test.id.text.clone())));
        let mut new = Self(new.collect());
        self.0.values_mut().for_each(|id| *id = new.today(id).into());
        self.0.append(&mut new.0);
        listing.ids().for_each(|id| _ = self.0.remove(&id.text));
    }

    pub(crate) fn today<'a>(&'a self, id: &'a str) -> &'a str {
        self.0.get(id).map_or(id, String::as_str)
    }

    pub(crate) fn is_former(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }
}

pub(crate) fn record(db: &Connection, scope: &str, listing: &Listing) -> Result<(), Cause> {
    let before = Renames::load(db, scope)?;
    let mut after = before.clone();
    after.update(listing);
    if after != before {
        db.execute("DELETE FROM renamed WHERE scope = ?", [scope])?;
        for (former, id) in &after.0 {
            db.prepare_cached("INSERT INTO renamed VALUES (?, ?, ?)")?
                .execute([scope, former, id])?;
        }
    }
    Ok(())
}

impl Store {
    /// The files of those tests that a runner has ever listed in `scope`.
    pub fn listed_files(&self, scope: &str) -> Result<Vec<String>, Error> {
        let query = "SELECT DISTINCT file FROM test WHERE scope = ? AND listed AND file NOT NULL";
        self.read(|db| Ok(rows(db, query, [scope])?.into_iter().map(|(file,)| file).collect()))
    }

    /// Every test that a runner has listed in `scope`, under its latest id.
    pub fn listed_tests(&self, scope: &str) -> Result<Vec<TestId>, Error> {
        self.read(|db| {
            let renames = Renames::load(db, scope)?;
            let rows = recorded_tests(db, scope)?.into_iter();
            let today = rows.filter(|row| row.listed && !renames.is_former(&row.test.text));
            Ok(today.map(|row| row.test).collect())
        })
    }
}
