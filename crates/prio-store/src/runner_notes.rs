//! What one `prio run` leaves for the next, besides its results.

use prio_suite::{Pair, PairReason, SetupCosts};
use rusqlite::{Connection, Row, params};

use crate::error::{Cause, Error};
use crate::renames::Renames;
use crate::store::Store;
use crate::{blob, scopes, sql};

impl Store {
    /// Keeps `order` as the scope's last, in place of the one before.
    pub fn save_order(&self, scope: &str, order: &[impl AsRef<str>]) -> Result<(), Error> {
        let ids: Vec<&str> = order.iter().map(AsRef::as_ref).collect();
        let packed = blob::encode(&ids);
        self.write(|db| {
            scopes::add(db, scope)?;
            db.execute("UPDATE scope SET last_order = ? WHERE name = ?", params![packed, scope])?;
            Ok(())
        })
    }

    /// The order that was last saved for `scope`.
    pub fn last_order(&self, scope: &str) -> Result<Option<Vec<String>>, Error> {
        let query = "SELECT last_order FROM scope WHERE name = ? AND last_order IS NOT NULL";
        self.read(|db| match sql::first_value::<Vec<u8>>(db, query, [scope])? {
            Some(packed) => Ok(Some(blob::decode(&packed)?)),
            None => Ok(None),
        })
    }

    /// Notes the seconds that each group of shared fixtures took. Others keep their figures.
    pub fn save_setup_costs<'a>(
        &self,
        scope: &str,
        costs: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<(), Error> {
        self.write(|db| {
            for (id, seconds) in costs {
                add_setup_cost(db, scope, id, seconds)?;
            }
            Ok(())
        })
    }

    /// The latest cost of each such group, in seconds.
    pub fn setup_costs(&self, scope: &str) -> Result<SetupCosts, Error> {
        let query = "SELECT id, seconds FROM setup WHERE scope = ?";
        let costs = self.read(|db| Ok(sql::pairs(db, query, [scope])?))?;
        Ok(costs.into_iter().collect())
    }

    /// Notes how long the runner took for a whole, green run of so many `tests`.
    pub fn save_timing(
        &self,
        scope: &str,
        is_traced: bool,
        tests: usize,
        seconds: f64,
    ) -> Result<(), Error> {
        let row = params![scope, is_traced, tests as i64, seconds];
        self.write(|db| Ok(db.execute("REPLACE INTO timing VALUES (?, ?, ?, ?)", row)?))?;
        Ok(())
    }

    /// What tracing adds, as a share of the time without it. That is known once about as many tests
    /// have been timed in both ways.
    pub fn cost_of_tracing(&self, scope: &str) -> Result<Option<f64>, Error> {
        let query = "SELECT max(0.0, traced.seconds / plain.seconds - 1)
                     FROM timing AS traced JOIN timing AS plain USING (scope)
                     WHERE scope = ? AND traced.is_traced AND NOT plain.is_traced
                     AND plain.seconds > 0 AND abs(traced.tests - plain.tests) <= plain.tests / 50";
        self.read(|db| {
            if !sql::has_table(db, "timing")? {
                return Ok(None);
            }
            Ok(sql::first_value(db, query, [scope])?)
        })
    }

    /// Remembers `pair`, in place of what was known about those two tests.
    pub fn save_pair(&self, scope: &str, pair: &Pair) -> Result<(), Error> {
        self.write(|db| add_pair(db, scope, pair))
    }

    /// The tests of `scope` that pass in only one order, under their latest ids.
    pub fn pairs(&self, scope: &str) -> Result<Vec<Pair>, Error> {
        let query = "SELECT first, second, needs FROM pair WHERE scope = ? ORDER BY 1, 2";
        self.read(|db| {
            if !sql::has_table(db, "pair")? {
                return Ok(Vec::new());
            }
            let renames = Renames::load(db, scope)?;
            Ok(sql::rows(db, query, [scope], |row| read_pair(row, &renames))?)
        })
    }
}

pub(crate) fn add_setup_cost(
    db: &Connection,
    scope: &str,
    id: &str,
    seconds: f64,
) -> Result<(), Cause> {
    db.prepare_cached("REPLACE INTO setup VALUES (?, ?, ?)")?
        .execute(params![scope, id, seconds])?;
    Ok(())
}

pub(crate) fn add_pair(db: &Connection, scope: &str, pair: &Pair) -> Result<(), Cause> {
    let Pair { first, second, reason } = pair;
    let delete_reversed = "DELETE FROM pair WHERE scope = ? AND first = ? AND second = ?";
    db.execute(delete_reversed, [scope, second, first])?;
    let needs = *reason == PairReason::SecondNeedsFirst;
    db.execute("REPLACE INTO pair VALUES (?, ?, ?, ?)", params![scope, first, second, needs])?;
    Ok(())
}

fn read_pair(row: &Row, renames: &Renames) -> rusqlite::Result<Pair> {
    let first: String = row.get(0)?;
    let second: String = row.get(1)?;
    let needs: bool = row.get(2)?;
    Ok(Pair {
        first: renames.current_id(&first).into(),
        second: renames.current_id(&second).into(),
        reason: if needs { PairReason::SecondNeedsFirst } else { PairReason::SecondBreaksFirst },
    })
}
