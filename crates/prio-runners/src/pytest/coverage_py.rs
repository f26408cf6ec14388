//! The SQLite file that coverage.py writes, usually `.coverage`.

use std::collections::HashMap;
use std::path::Path;

use bitvec::order::Lsb0;
use bitvec::view::BitView;
use prio_formats::{Branch, CoverageReport, Error};
use rusqlite::{Connection, OpenFlags, Row};

/// The only layout since coverage.py 5.0.
const SCHEMA: i64 = 7;
/// What pytest-cov puts after a test's id in a context.
const PHASES: [&str; 3] = ["|setup", "|run", "|teardown"];

/// Reads coverage.py's data file. Paths stay as it wrote them, which is mostly absolute.
///
/// A context is a test, and its set-up, run and tear-down are one. The empty context is what ran
/// outside any test, and it holds every measured file, also one in which nothing ran.
pub(super) fn read_file(path: &Path) -> Result<CoverageReport, Error> {
    let absolute = path.canonicalize().map_err(|error| Error::io(path, &error))?;
    read(&absolute).map_err(|cause| Error::invalid(path, None, cause.to_string()))
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("this is not a whole data file of coverage.py: {0}")]
    Damaged(#[from] rusqlite::Error),
    #[error("its schema is {0}, and prio reads coverage.py's {SCHEMA}")]
    OtherSchema(i64),
}

/// What the numbers in the first two columns of a row stand for.
struct Names {
    files: HashMap<i64, String>,
    contexts: HashMap<i64, String>,
}

fn read(path: &Path) -> Result<CoverageReport, Unreadable> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let schema: i64 = db.query_row("SELECT version FROM coverage_schema", [], |row| row.get(0))?;
    if schema != SCHEMA {
        return Err(Unreadable::OtherSchema(schema));
    }
    let names = Names {
        files: names_by_id(&db, "SELECT id, path FROM file")?,
        contexts: names_by_id(&db, "SELECT id, context FROM context")?,
    };
    let mut report = CoverageReport::default();
    for file in names.files.values() {
        report.hits_mut(None, file);
    }
    add_lines(&db, &names, &mut report)?;
    add_arcs(&db, &names, &mut report)?;
    Ok(report)
}

fn names_by_id(db: &Connection, query: &str) -> rusqlite::Result<HashMap<i64, String>> {
    db.prepare(query)?.query_map([], |row| row.try_into())?.collect()
}

fn add_lines(db: &Connection, names: &Names, report: &mut CoverageReport) -> rusqlite::Result<()> {
    let mut query = db.prepare("SELECT file_id, context_id, numbits FROM line_bits")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let hits = report.hits_mut(names.test(row)?, names.file(row)?);
        let bits: Vec<u8> = row.get(2)?;
        hits.lines.extend(bits.view_bits::<Lsb0>().iter_ones().filter_map(as_line));
    }
    Ok(())
}

fn add_arcs(db: &Connection, names: &Names, report: &mut CoverageReport) -> rusqlite::Result<()> {
    let mut query = db.prepare("SELECT file_id, context_id, fromno, tono FROM arc")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let hits = report.hits_mut(names.test(row)?, names.file(row)?);
        let from: i64 = row.get(2)?;
        let to: i64 = row.get(3)?;
        hits.lines.extend([from, to].into_iter().filter_map(as_line));
        hits.branches.extend(as_line(from).map(|line| Branch { line, arm: to }));
    }
    Ok(())
}

/// A negative number is the way into or out of the code that starts on that line.
fn as_line(number: impl TryInto<u32>) -> Option<u32> {
    match number.try_into() {
        Ok(0) | Err(_) => None,
        Ok(line) => Some(line),
    }
}

impl Names {
    fn file(&self, row: &Row) -> rusqlite::Result<&str> {
        name_in(&self.files, row.get(0)?)
    }

    /// `None` for what ran outside any test.
    fn test(&self, row: &Row) -> rusqlite::Result<Option<&str>> {
        let context = name_in(&self.contexts, row.get(1)?)?;
        let test = PHASES.iter().find_map(|phase| context.strip_suffix(phase)).unwrap_or(context);
        Ok(if test.is_empty() { None } else { Some(test) })
    }
}

fn name_in(names: &HashMap<i64, String>, id: i64) -> rusqlite::Result<&str> {
    names.get(&id).map(String::as_str).ok_or(rusqlite::Error::QueryReturnedNoRows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(files: &prio_formats::Files) -> Vec<u32> {
        Vec::from_iter(files["/a.py"].lines.clone())
    }

    #[test]
    fn coverage_pys_contexts_become_tests() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(".coverage");
        let db = rusqlite::Connection::open(&path).unwrap();
        db.execute_batch(
            "CREATE TABLE coverage_schema (version); INSERT INTO coverage_schema VALUES (7);
             CREATE TABLE file (id, path); INSERT INTO file VALUES (1, '/a.py'), (2, '/idle.py');
             CREATE TABLE context (id, context);
             INSERT INTO context VALUES (1, ''), (2, 't[a|b]|setup'), (3, 't[a|b]|run'), (4, 'u');
             CREATE TABLE line_bits (file_id, context_id, numbits);
             INSERT INTO line_bits VALUES (1, 1, x'02'), (1, 2, x'0c'), (1, 3, x'0001');
             CREATE TABLE arc (file_id, context_id, fromno, tono);
             INSERT INTO arc VALUES (1, 4, -4, 5), (1, 4, 5, 7), (1, 4, 7, -4);",
        )
        .unwrap();
        let report = read_file(&path).unwrap();
        assert_eq!(lines(&report.outside_tests), [1]);
        assert_eq!(lines(&report.tests["t[a|b]"]), [2, 3, 8]);
        assert_eq!(lines(&report.tests["u"]), [5, 7]);
        let branches =
            report.tests["u"]["/a.py"].branches.iter().map(|branch| (branch.line, branch.arm));
        assert_eq!(branches.collect::<Vec<_>>(), [(5, 7), (7, -4)]);
        assert!(report.outside_tests.contains_key("/idle.py"));

        db.execute("UPDATE coverage_schema SET version = 8", []).unwrap();
        assert!(read_file(&path).unwrap_err().is_bad_input());
    }
}
