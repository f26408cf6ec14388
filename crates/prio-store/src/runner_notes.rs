//! What one `prio run` leaves for the next, besides its results.

use prio_suite::{Pair, PairReason, SetupCosts};
use rusqlite::{Connection, params};

use crate::error::Cause;
use crate::renames::Renames;
use crate::sql::rows;
use crate::{Error, Store, blob, format, scopes};

pub(crate) fn add_pair(db: &Connection, scope: &str, pair: &Pair) -> Result<(), Cause> {
    let Pair { first, second, reason } = pair;
    let reversed = "DELETE FROM pair WHERE scope = ? AND first = ? AND second = ?";
    db.execute(reversed, [scope, second, first])?;
    let row = params![scope, first, second, *reason == PairReason::SecondNeedsFirst];
    db.execute("REPLACE INTO pair VALUES (?, ?, ?, ?)", row)?;
    Ok(())
}

impl Store {
    /// Keeps `order` as the scope's last, in place of the one before.
    pub fn save_order(&self, scope: &str, order: &[impl AsRef<str>]) -> Result<(), Error> {
        let order = blob::seal(&order.iter().map(AsRef::as_ref).collect::<Vec<&str>>());
        self.write(|db| {
            scopes::add(db, scope)?;
            db.execute("UPDATE scope SET last_order = ? WHERE name = ?", params![order, scope])?;
            Ok(())
        })
    }

    /// The order that was last saved for `scope`.
    pub fn last_order(&self, scope: &str) -> Result<Option<Vec<String>>, Error> {
        self.read(|db| {
            let query = "SELECT last_order FROM scope WHERE name = ? AND last_order IS NOT NULL";
            let order = rows::<(Vec<u8>,)>(db, query, [scope])?.pop();
            order.map(|(order,)| blob::open(&order)).transpose()
        })
    }

    /// Notes the seconds that each group of shared fixtures took. Others keep their figures.
    pub fn save_setup_costs<'a>(
        &self,
        scope: &str,
        costs: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<(), Error> {
        self.write(|db| {
            let mut put = db.prepare("REPLACE INTO setup VALUES (?, ?, ?)")?;
            for (id, seconds) in costs {
                put.execute(params![scope, id, seconds])?;
            }
            Ok(())
        })
    }

    /// The latest cost of each such group, in seconds.
    pub fn setup_costs(&self, scope: &str) -> Result<SetupCosts, Error> {
        let query = "SELECT id, seconds FROM setup WHERE scope = ?";
        self.read(|db| Ok(rows(db, query, [scope])?.into_iter().collect()))
    }

    /// Remembers `pair`, in place of what was known about those two tests.
    pub fn save_pair(&self, scope: &str, pair: &Pair) -> Result<(), Error> {
        self.write(|db| add_pair(db, scope, pair))
    }

    /// The tests of `scope` that pass in only one order, under their latest ids.
    pub fn pairs(&self, scope: &str) -> Result<Vec<Pair>, Error> {
        self.read(|db| {
            let renames = Renames::load(db, scope)?;
            let pair = |(first, second, needs): (String, String, bool)| Pair {
                first: renames.today(&first).into(),
                second: renames.today(&second).into(),
                reason: if needs {
                    PairReason::SecondNeedsFirst
                } else {
                    PairReason::SecondBreaksFirst
                },
            };
            let query = "SELECT first, second, needs FROM pair WHERE scope = ? ORDER BY 1, 2";
            Ok(format::rows_if_any(db, "pair", query, [scope])?.into_iter().map(pair).collect())
        })
    }
}
