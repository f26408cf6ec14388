//! Which recorded ids are one test.
//!
//! Results keep the id that they were recorded under, and ids are matched when they are read. So it
//! does not matter whether a report or the runner's listing came first, and no run is rewritten.

use std::cell::OnceCell;

use foldhash::HashMap;
use prio_core::Ids;
use prio_formats::split_qualifier;
use prio_suite::{Aliases, Granularity, Listing, TestId};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::error::Cause;
use crate::renames::Renames;
use crate::scopes::{self, UNSCOPED};
use crate::test_rows::{self, TestRow};

/// A scope's tests, each under one id, and the way to them from the ids that were recorded.
#[derive(Debug, Default)]
pub(crate) struct TestIndex {
    pub(crate) tests: Ids,
    pub(crate) files: Vec<Option<String>>,
    /// One for each row of `test` that the scope's runs may name, by rising number.
    pub(crate) matches: Vec<RowMatch>,
    /// The listed test that has each JUnit id.
    pub(crate) junit_ids: HashMap<String, usize>,
    pub(crate) granularity: Granularity,
    /// Whether this is a runner's scope, which also reads the runs that have no scope.
    pub(crate) takes_over: bool,
    /// How many of those runs' tests are its own.
    pub(crate) taken_over: usize,
    /// The ones that are not.
    pub(crate) unmatched: Vec<TestId>,
}

/// A row of the table `test`, and the test of the index that it counts for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct RowMatch {
    pub(crate) row: i64,
    pub(crate) test: Option<usize>,
}

impl TestIndex {
    /// `listing` counts as if it had been recorded.
    pub(crate) fn load(
        db: &Connection,
        scope: &str,
        listing: Option<&Listing>,
    ) -> Result<Self, Cause> {
        Self::from_rows(db, scope, &test_rows::load(db, scope)?, listing)
    }

    /// The same where the scope's own rows are already read.
    pub(crate) fn from_rows(
        db: &Connection,
        scope: &str,
        own_rows: &[TestRow],
        listing: Option<&Listing>,
    ) -> Result<Self, Cause> {
        let mut granularity = scopes::granularity(db, scope)?;
        let mut renames = Renames::load(db, scope)?;
        let mut listed: Vec<&TestId> =
            own_rows.iter().filter(|row| row.listed).map(|row| &row.id).collect();
        if let Some(listing) = listing {
            granularity = Some(listing.granularity);
            renames.update(listing);
            listed.extend(listing.ids());
        }

        let mut index = Self {
            takes_over: granularity.is_some() && scope != UNSCOPED,
            granularity: granularity.unwrap_or_default(),
            ..Self::default()
        };
        let unscoped_rows =
            if index.takes_over { test_rows::load(db, UNSCOPED)? } else { Vec::new() };
        let matcher = Matcher::new(&listed, index.granularity, own_rows);
        for (row, origin) in by_number(own_rows, &unscoped_rows) {
            let id = matcher.id_for(row, origin).map(|id| renames.current_id(id));
            index.add_row(row, origin, id);
        }
        // These come last, since a runner knows a test's file better than a report does.
        index.junit_ids.reserve(listed.len());
        for id in &listed {
            if !renames.is_former(&id.text) {
                index.add_listed(id);
            }
        }
        Ok(index)
    }

    /// The test that has `id` as its own id or as its JUnit id.
    pub(crate) fn find(&self, id: &str) -> Option<usize> {
        find(&self.tests, &self.junit_ids, id)
    }

    /// Has `row` count for the test that is called `id`, or for none.
    fn add_row(&mut self, row: &TestRow, origin: Origin, id: Option<&str>) {
        let Some(id) = id else {
            self.matches.push(RowMatch { row: row.number, test: None });
            self.unmatched.push(row.id.clone());
            return;
        };
        let test = self.add_test(id, row.id.file.as_deref());
        self.matches.push(RowMatch { row: row.number, test: Some(test) });
        if origin == Origin::Unscoped {
            self.taken_over += 1;
        }
    }

    fn add_listed(&mut self, id: &TestId) {
        let test = self.add_test(&id.text, id.file.as_deref());
        if let Some(junit) = &id.junit {
            self.junit_ids.insert(junit.clone(), test);
        }
    }

    fn add_test(&mut self, id: &str, file: Option<&str>) -> usize {
        let test = self.tests.intern(id);
        self.files.resize(self.tests.len(), None);
        if file.is_some() && self.files[test].as_deref() != file {
            self.files[test] = file.map(String::from);
        }
        test
    }
}

/// The test that has `id` as its own id or as its JUnit id.
pub(crate) fn find(tests: &Ids, junit_ids: &HashMap<String, usize>, id: &str) -> Option<usize> {
    tests.position(id).or_else(|| junit_ids.get(id).copied())
}

/// Where a row was recorded.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    OwnScope,
    Unscoped,
}

/// Both kinds of rows in the order of their numbers, so that a new row renumbers no test.
fn by_number<'a>(own: &'a [TestRow], unscoped: &'a [TestRow]) -> Vec<(&'a TestRow, Origin)> {
    let mut rows = Vec::with_capacity(own.len() + unscoped.len());
    rows.extend(own.iter().map(|row| (row, Origin::OwnScope)));
    rows.extend(unscoped.iter().map(|row| (row, Origin::Unscoped)));
    rows.sort_by_key(|(row, _)| row.number);
    rows
}

/// Finds the id that a row counts for.
struct Matcher<'a> {
    listed: &'a [&'a TestId],
    granularity: Granularity,
    /// Slow to build, and needed only for rows that came from reports.
    aliases: OnceCell<Aliases<'a>>,
    unqualified_ids: HashMap<&'a str, &'a str>,
}

impl<'a> Matcher<'a> {
    fn new(listed: &'a [&'a TestId], granularity: Granularity, own_rows: &'a [TestRow]) -> Self {
        let unqualified_ids = unqualified_ids(own_rows);
        Self { listed, granularity, aliases: OnceCell::new(), unqualified_ids }
    }

    /// `None` for a row with no scope that is of no listed test.
    fn id_for(&self, row: &'a TestRow, origin: Origin) -> Option<&'a str> {
        if origin == Origin::Unscoped {
            return self.listed_id(&row.id);
        }
        let own_id = row.id.text.as_str();
        if row.listed {
            return Some(own_id);
        }
        if let Some(listed_id) = self.listed_id(&row.id) {
            return Some(listed_id);
        }
        Some(self.unqualified_ids.get(own_id).copied().unwrap_or(own_id))
    }

    /// The listed test that a report's `case` counts for.
    fn listed_id(&self, case: &TestId) -> Option<&'a str> {
        let aliases = self.aliases.get_or_init(|| Aliases::new(self.listed, self.granularity));
        if let Some(id) = aliases.find(case) {
            return Some(id);
        }
        let (qualifier, text) = split_qualifier(&case.text)?;
        aliases.find_within(qualifier, &TestId { text: text.into(), ..case.clone() })
    }
}

/// A test that a report names with its project or suite keeps the id that it had without them, as
/// long as it has no namesake. Once it has, nobody can tell whose those earlier results were.
fn unqualified_ids(rows: &[TestRow]) -> HashMap<&str, &str> {
    let mut namesakes: HashMap<&str, Vec<&str>> = HashMap::default();
    for row in rows.iter().filter(|row| !row.listed) {
        if let Some((_, unqualified)) = split_qualifier(&row.id.text) {
            namesakes.entry(unqualified).or_default().push(&row.id.text);
        }
    }
    let mut unqualified_ids = HashMap::default();
    for row in rows {
        let id = row.id.text.as_str();
        if let Some(&[only]) = namesakes.get(id).map(Vec::as_slice) {
            unqualified_ids.insert(only, id);
        }
    }
    unqualified_ids
}
