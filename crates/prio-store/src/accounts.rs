//! Each job's account, and the tests that it left out.

use std::collections::BTreeMap;

use prio_accounts::{Account, LeftOut, Why};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::{Cause, Damage, Error};
use crate::store::Store;
use crate::test_rows::TestWriter;
use crate::{blob, sql};

/// One test that was left out.
#[derive(Serialize, Deserialize)]
struct PackedTest {
    /// From the last one's row in `test` to its own.
    step: i64,
    why: Why,
}

impl Store {
    /// Keeps `accounts`, each in place of any with its id.
    pub fn save_accounts(&self, accounts: &[Account]) -> Result<(), Error> {
        self.write(|db| accounts.iter().try_for_each(|account| add(db, account).map(drop)))
    }

    /// Keeps `account` with the tests that its job left out.
    pub fn save_job(&self, account: &Account, left_out: &[LeftOut]) -> Result<(), Error> {
        self.write(|db| {
            let number = add(db, account)?;
            if !left_out.is_empty() {
                let packed = blob::encode(&pack(db, left_out)?);
                db.execute("REPLACE INTO left_out VALUES (?, ?)", params![number, packed])?;
            }
            Ok(())
        })
    }

    /// The accounts from the time `since` on, oldest first.
    pub fn accounts(&self, since: i64) -> Result<Vec<Account>, Error> {
        let query = "SELECT packed FROM account WHERE time >= ? ORDER BY time, id";
        self.read(|db| {
            if !sql::has_table(db, "account")? {
                return Ok(Vec::new());
            }
            let mut accounts = Vec::new();
            for packed in sql::values(db, query, [since])? {
                accounts.push(decode(packed)?);
            }
            Ok(accounts)
        })
    }

    /// The tests that the job with this `id` left out, if they are kept here.
    pub fn left_out(&self, id: &str) -> Result<Option<Vec<LeftOut>>, Error> {
        self.read(|db| {
            if !sql::has_table(db, "left_out")? {
                return Ok(None);
            }
            let query = "SELECT left_out.packed FROM left_out JOIN account ON account = number
                         WHERE id = ?";
            let Some(packed) = sql::first_value::<Vec<u8>>(db, query, [id])? else {
                return Ok(None);
            };
            let mut find = db.prepare("SELECT scope, id FROM test WHERE number = ?")?;
            let mut tests = Vec::new();
            for (row, why) in unpack(&packed)? {
                let (scope, test) = find.query_row([row], |row| Ok((row.get(0)?, row.get(1)?)))?;
                tests.push(LeftOut { scope, test, why });
            }
            Ok(Some(tests))
        })
    }
}

fn decode(packed: Vec<u8>) -> Result<Account, Damage> {
    serde_json::from_slice(&blob::without_checksum(packed)?).or(Err(Damage::BadChecksum))
}

/// Gives its number.
fn add(db: &Connection, account: &Account) -> Result<i64, Cause> {
    let json = serde_json::to_vec(account).expect("an account is plain data");
    let mut insert = db.prepare_cached(
        "INSERT INTO account VALUES (NULL, ?1, ?2, ?3)
         ON CONFLICT (id) DO UPDATE SET time = ?2, packed = ?3 RETURNING number",
    )?;
    let row = params![account.id, account.time, blob::with_checksum(json)];
    Ok(insert.query_row(row, |row| row.get(0))?)
}

fn pack(db: &Connection, left_out: &[LeftOut]) -> Result<Vec<PackedTest>, Cause> {
    let mut by_scope: BTreeMap<&str, Vec<&LeftOut>> = BTreeMap::new();
    for test in left_out {
        by_scope.entry(&test.scope).or_default().push(test);
    }
    let mut rows = Vec::new();
    for (scope, tests) in by_scope {
        let mut writer = TestWriter::load(db, scope)?;
        for LeftOut { test, why, .. } in tests {
            rows.push((writer.add_reported(test, None)?, *why));
        }
    }
    rows.sort_by_key(|&(row, _)| row);
    let mut packed = Vec::new();
    let mut last_row = 0;
    for (row, why) in rows {
        packed.push(PackedTest { step: row - last_row, why });
        last_row = row;
    }
    Ok(packed)
}

/// Each test's row in `test`, and why it was left out.
fn unpack(packed: &[u8]) -> Result<Vec<(i64, Why)>, Damage> {
    let mut row = 0_i64;
    let mut rows = Vec::new();
    for PackedTest { step, why } in blob::decode::<Vec<PackedTest>>(packed)? {
        row = row.wrapping_add(step);
        rows.push((row, why));
    }
    Ok(rows)
}

/// The rows in `test` that some job has left out.
pub(crate) fn named_rows(db: &Connection) -> Result<Vec<i64>, Cause> {
    let mut named = foldhash::HashSet::default();
    for packed in sql::values::<Vec<u8>>(db, "SELECT packed FROM left_out", [])? {
        named.extend(unpack(&packed)?.into_iter().map(|(row, _)| row));
    }
    Ok(named.into_iter().collect())
}

/// Deletes the accounts of the jobs in `scope` that started no later than `time`.
pub(crate) fn forget_up_to(db: &Connection, scope: &str, time: i64) -> Result<(), Cause> {
    let query = "SELECT number, packed FROM account WHERE time <= ?";
    for (number, packed) in sql::pairs::<i64, Vec<u8>>(db, query, [time])? {
        if decode(packed)?.scopes.iter().any(|own| own == scope) {
            db.execute("DELETE FROM account WHERE number = ?", [number])?;
        }
    }
    Ok(())
}
