//! What confirming found, by run and test.
//!
//! `finding.kind` is the name that serde gives a [`Finding`], as in a run report.

use std::collections::BTreeMap;
use std::fmt;

use prio_suite::{Finding, Findings, PastFinding, PastRun, RUNS_REMEMBERED};
use rusqlite::{Connection, params};
use serde::de::value::{self, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::branches::Branches;
use crate::error::{Cause, Damage, Error};
use crate::renames::Renames;
use crate::store::Store;
use crate::{results, sql};

fn kind_of(finding: Finding) -> String {
    fmt::from_fn(|formatter| finding.serialize(formatter)).to_string()
}

fn parse_kind(kind: &str) -> Result<Finding, Damage> {
    let deserializer = StrDeserializer::<value::Error>::new(kind);
    Finding::deserialize(deserializer).map_err(|_| Damage::UnknownFinding)
}

pub(crate) fn add(
    db: &Connection,
    run: i64,
    findings: &BTreeMap<String, Finding>,
) -> Result<(), Cause> {
    if findings.is_empty() {
        return Ok(());
    }
    let mut insert = db.prepare_cached("INSERT INTO finding VALUES (?, ?, ?)")?;
    for (test, &finding) in findings {
        insert.execute(params![run, test, kind_of(finding)])?;
    }
    // A test that fails for months would otherwise add a row in each run.
    db.execute(
        "DELETE FROM finding WHERE kind LIKE 'fails%'
         AND test IN (SELECT test FROM finding WHERE run = ?1 AND kind <> 'passes_elsewhere')
         AND run IN (SELECT old.number FROM run AS old, run AS new WHERE new.number = ?1
                     AND old.scope = new.scope AND old.branch IS new.branch AND old.time < new.time)",
        [run],
    )?;
    Ok(())
}

impl Store {
    /// The findings of `scope` that still hold. Failures count only on `branches`.
    pub fn findings(&self, scope: &str, branches: &Branches) -> Result<Findings, Error> {
        self.read(|db| {
            if !sql::has_table(db, "finding")? || !sql::exists(db, "SELECT 1 FROM finding", [])? {
                return Ok(Findings::default());
            }
            Ok(Findings::new(past_findings(db, scope, branches)?))
        })
    }

    /// The newest run of `scope`, without its number of tests.
    pub fn latest_run(&self, scope: &str) -> Result<Option<PastRun>, Error> {
        let mut latest = self.read(|db| recent_runs(db, scope, 1))?;
        Ok(latest.pop().map(|recent| recent.run))
    }

    /// The tests that failed at the first try of the command that started at `time`, and then passed.
    pub fn cleared_failures(&self, scope: &str, time: i64) -> Result<Vec<String>, Error> {
        let query = "SELECT test FROM finding JOIN run ON run = number
                     WHERE scope = ?1 AND time = ?2
                     AND kind IN ('flaky', 'needs_its_file', 'needs_its_place') ORDER BY test";
        self.read(|db| {
            if !sql::has_table(db, "finding")? {
                return Ok(Vec::new());
            }
            Ok(sql::values(db, query, params![scope, time])?)
        })
    }

    /// Forgets that prio's order has failed `test`, once a pair says exactly how.
    pub fn forget_order_findings(&self, scope: &str, test: &str) -> Result<(), Error> {
        let query = "UPDATE finding SET kind = 'mended' WHERE test = ? AND kind LIKE 'needs%'
                     AND run IN (SELECT number FROM run WHERE scope = ?)";
        self.write(|db| {
            db.execute(query, [test, scope])?;
            Ok(())
        })
    }
}

/// The findings of the runs that are remembered, oldest first.
fn past_findings(
    db: &Connection,
    scope: &str,
    branches: &Branches,
) -> Result<Vec<PastFinding>, Cause> {
    let renames = Renames::load(db, scope)?;
    let mut past = Vec::new();
    for recent in recent_runs(db, scope, RUNS_REMEMBERED)?.into_iter().rev() {
        let RecentRun { number, branch, mut run } = recent;
        let findings = of_run(db, number)?;
        // Counting takes a read of all the results, and only failures need the count.
        if findings.iter().any(|(_, finding)| finding.is_failure()) {
            run.tests = results::load(db, number)?.len();
        }
        for (test, finding) in findings {
            if finding.blames_the_order() || branches.includes(branch.as_deref()) {
                let test = renames.current_id(&test).into();
                past.push(PastFinding { test, finding, run: run.clone() });
            }
        }
    }
    Ok(past)
}

struct RecentRun {
    number: i64,
    branch: Option<String>,
    run: PastRun,
}

/// The last `count` runs of `scope`, newest first.
fn recent_runs(db: &Connection, scope: &str, count: usize) -> Result<Vec<RecentRun>, Cause> {
    let mut query = db.prepare_cached(
        "SELECT number, branch, time, iif(dirty, NULL, git_commit) FROM run
         WHERE scope = ? ORDER BY time DESC, number DESC LIMIT ?",
    )?;
    let mut rows = query.query(params![scope, count as i64])?;
    let mut runs = Vec::new();
    while let Some(row) = rows.next()? {
        let run =
            PastRun { age: runs.len(), time: row.get(2)?, clean_commit: row.get(3)?, tests: 0 };
        runs.push(RecentRun { number: row.get(0)?, branch: row.get(1)?, run });
    }
    Ok(runs)
}

pub(crate) fn of_run(db: &Connection, run: i64) -> Result<Vec<(String, Finding)>, Cause> {
    let query = "SELECT test, kind FROM finding WHERE run = ?";
    let mut findings = Vec::new();
    for (test, kind) in sql::pairs::<String, String>(db, query, [run])? {
        findings.push((test, parse_kind(&kind)?));
    }
    Ok(findings)
}
