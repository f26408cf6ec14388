//! What confirming found, by run and test.

use std::collections::BTreeMap;

use prio_suite::{Finding, Findings, PastFinding, PastRun, RUNS_REMEMBERED};
use rusqlite::{Connection, params};

use crate::error::Cause;
use crate::renames::Renames;
use crate::sql::rows;
use crate::{Branches, Error, Store, format, runs};

/// The values of `finding.kind`.
const KINDS: [(&str, Finding); 10] = [
    ("fails_by_itself", Finding::FailsByItself),
    ("fails_with_its_file", Finding::FailsWithItsFile),
    ("fails_in_own_order", Finding::FailsInOwnOrder),
    ("fails_after_others", Finding::FailsAfterOthers),
    ("fails_unconfirmed", Finding::FailsUnconfirmed),
    ("passes_elsewhere", Finding::PassesElsewhere),
    ("mended", Finding::Mended),
    ("flaky", Finding::Flaky),
    ("needs_its_file", Finding::NeedsItsFile),
    ("needs_its_place", Finding::NeedsItsPlace),
];

pub(crate) fn add(
    db: &Connection,
    run: i64,
    findings: &BTreeMap<String, Finding>,
) -> Result<(), Cause> {
    if findings.is_empty() {
        return Ok(());
    }
    for (test, finding) in findings {
        let (kind, _) = KINDS.iter().find(|(_, it)| it == finding).expect("all are listed");
        db.prepare_cached("INSERT INTO finding VALUES (?, ?, ?)")?
            .execute(params![run, test, kind])?;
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
            let any =
                format::rows_if_any::<(i64,)>(db, "finding", "SELECT 1 FROM finding LIMIT 1", [])?;
            if any.is_empty() {
                return Ok(Findings::default());
            }
            let renames = Renames::load(db, scope)?;
            let mut past = Vec::new();
            for (number, branch, mut run) in
                latest_runs(db, scope, RUNS_REMEMBERED)?.into_iter().rev()
            {
                let found = of_run(db, number)?;
                if found.iter().any(|(_, finding)| finding.is_failure()) {
                    run.tests = runs::unpack(db, number)?.len();
                }
                for (test, finding) in found {
                    if finding.blames_the_order() || branches.count(&branch) {
                        let test = renames.today(&test).into();
                        past.push(PastFinding { test, finding, run: run.clone() });
                    }
                }
            }
            Ok(Findings::new(past))
        })
    }

    /// The newest run of `scope`, without its number of tests.
    pub fn latest_run(&self, scope: &str) -> Result<Option<PastRun>, Error> {
        self.read(|db| Ok(latest_runs(db, scope, 1)?.pop().map(|(_, _, run)| run)))
    }

    /// The tests that failed at the first try of the last command in `scope`, and then passed.
    pub fn cleared_failures(&self, scope: &str) -> Result<Vec<String>, Error> {
        let query = "SELECT test FROM finding JOIN run ON run = number
                     WHERE scope = ?1 AND time = (SELECT max(time) FROM run WHERE scope = ?1)
                     AND kind IN ('flaky', 'needs_its_file', 'needs_its_place') ORDER BY test";
        self.read(|db| {
            let tests = format::rows_if_any::<(String,)>(db, "finding", query, [scope])?;
            Ok(tests.into_iter().map(|(test,)| test).collect())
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

/// The number and the branch of each, newest first.
fn latest_runs(
    db: &Connection,
    scope: &str,
    count: usize,
) -> Result<Vec<(i64, Option<String>, PastRun)>, Cause> {
    let query = "SELECT number, branch, time, iif(dirty, NULL, git_commit) FROM run
                 WHERE scope = ? ORDER BY time DESC, number DESC LIMIT ?";
    let mut latest = Vec::new();
    for (number, branch, time, clean_commit) in rows(db, query, params![scope, count as i64])? {
        let run = PastRun { age: latest.len(), time, clean_commit, tests: 0 };
        latest.push((number, branch, run));
    }
    Ok(latest)
}

fn of_run(db: &Connection, run: i64) -> Result<Vec<(String, Finding)>, Cause> {
    let query = "SELECT test, kind FROM finding WHERE run = ?";
    let mut found = Vec::new();
    for (test, kind) in rows::<(String, String)>(db, query, [run])? {
        let Some((_, finding)) = KINDS.iter().find(|(name, _)| *name == kind) else {
            return Err(Cause::Damaged("a finding is of no known kind".into()));
        };
        found.push((test, *finding));
    }
    Ok(found)
}
