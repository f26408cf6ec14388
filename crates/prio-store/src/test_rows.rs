//! The table `test`: each id as it was recorded or listed.

use foldhash::HashMap;
use prio_suite::TestId;
use rusqlite::{Connection, params};

use crate::error::Cause;
use crate::sql;

#[derive(Debug)]
pub(crate) struct TestRow {
    pub(crate) number: i64,
    pub(crate) id: TestId,
    /// Whether a runner has listed it, as opposed to a report alone naming it.
    pub(crate) listed: bool,
}

/// The rows of `scope`, by rising number.
pub(crate) fn load(db: &Connection, scope: &str) -> Result<Vec<TestRow>, Cause> {
    let query = "SELECT number, id, junit_id, file, listed FROM test WHERE scope = ? ORDER BY 1";
    let rows = sql::rows(db, query, [scope], |row| {
        let id = TestId { text: row.get(1)?, junit: row.get(2)?, file: row.get(3)? };
        Ok(TestRow { number: row.get(0)?, id, listed: row.get(4)? })
    })?;
    Ok(rows)
}

/// Adds to a scope's rows. They are looked up in memory, which spares the file an index of ids.
pub(crate) struct TestWriter<'a> {
    db: &'a Connection,
    scope: &'a str,
    rows: Vec<TestRow>,
    /// Where each id stands in `rows`.
    positions: HashMap<String, usize>,
}

impl<'a> TestWriter<'a> {
    pub(crate) fn load(db: &'a Connection, scope: &'a str) -> Result<Self, Cause> {
        let rows = load(db, scope)?;
        let positions = rows.iter().map(|row| row.id.text.clone()).zip(0..).collect();
        Ok(Self { db, scope, rows, positions })
    }

    pub(crate) fn rows(&self) -> &[TestRow] {
        &self.rows
    }

    pub(crate) fn get(&self, id: &str) -> Option<&TestRow> {
        self.positions.get(id).map(|&position| &self.rows[position])
    }

    /// Adds a test that a runner has listed. What the listing does not say of it stays as it was.
    pub(crate) fn add_listed(&mut self, listed: &TestId) -> Result<(), Cause> {
        let Some(known) = self.get(&listed.text) else {
            self.insert(listed.clone(), true)?;
            return Ok(());
        };
        if known.listed && known.id == *listed {
            return Ok(());
        }
        let mut id = known.id.clone();
        id.junit = listed.junit.clone().or(id.junit);
        id.file = listed.file.clone().or(id.file);
        self.update(id, true)
    }

    /// Adds a test that a run names, and gives the number of its row.
    pub(crate) fn add_reported(&mut self, id: &str, file: Option<&str>) -> Result<i64, Cause> {
        let file = file.map(String::from);
        let Some(known) = self.get(id) else {
            return self.insert(TestId { text: id.into(), junit: None, file }, false);
        };
        let number = known.number;
        // A runner knows a test's file better than a report does.
        let runner_named_file = known.listed && known.id.file.is_some();
        if file.is_some() && !runner_named_file {
            self.update(TestId { file, ..known.id.clone() }, known.listed)?;
        }
        Ok(number)
    }

    fn insert(&mut self, id: TestId, listed: bool) -> Result<i64, Cause> {
        let number = self.write_row(None, &id, listed)?;
        self.positions.insert(id.text.clone(), self.rows.len());
        self.rows.push(TestRow { number, id, listed });
        Ok(number)
    }

    /// Where nothing changes, nothing is written.
    fn update(&mut self, id: TestId, listed: bool) -> Result<(), Cause> {
        let position = self.positions[&id.text];
        let known = &self.rows[position];
        if known.id == id && known.listed == listed {
            return Ok(());
        }
        let number = self.write_row(Some(known.number), &id, listed)?;
        self.rows[position] = TestRow { number, id, listed };
        Ok(())
    }

    /// Without a `number`, SQLite picks the next one.
    fn write_row(&self, number: Option<i64>, id: &TestId, listed: bool) -> Result<i64, Cause> {
        let mut replace = self.db.prepare_cached("REPLACE INTO test VALUES (?, ?, ?, ?, ?, ?)")?;
        Ok(replace.insert(params![number, self.scope, id.text, id.junit, id.file, listed])?)
    }
}
