//! Which recorded ids are one test.
//!
//! Results keep the id that they were recorded under, and ids are matched when they are read. So it
//! does not matter whether a report or the runner's listing came first, and no run is rewritten.

use std::cell::LazyCell;

use foldhash::HashMap;
use prio_core::Ids;
use prio_formats::split_qualifier;
use prio_suite::{Aliases, Granularity, Listing, TestId};
use rusqlite::Connection;

use crate::UNSCOPED;
use crate::error::Cause;
use crate::renames::Renames;
use crate::sql::rows;

/// A row of the table `test`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Recorded {
    pub(crate) number: i64,
    pub(crate) test: TestId,
    pub(crate) listed: bool,
}

pub(crate) fn recorded_tests(db: &Connection, scope: &str) -> Result<Vec<Recorded>, Cause> {
    let query = "SELECT number, id, junit_id, file, listed FROM test WHERE scope = ? ORDER BY 1";
    let recorded = |(number, text, junit, file, listed)| Recorded {
        number,
        test: TestId { text, junit, file },
        listed,
    };
    Ok(rows(db, query, [scope])?.into_iter().map(recorded).collect())
}

/// A scope's tests, each under one id, and the way to them from the ids that were recorded.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub(crate) tests: Ids,
    pub(crate) files: Vec<Option<String>>,
    /// For each row of `test` that the scope's runs may name, by rising number, its place in `tests`.
    pub(crate) places: Vec<(i64, Option<usize>)>,
    /// The place of the listed test that has each JUnit id.
    pub(crate) aliases: HashMap<String, usize>,
    pub(crate) granularity: Granularity,
    /// Whether this is a runner's scope, which also reads the runs that have no scope.
    pub(crate) takes_over: bool,
    /// How many of those runs' tests are its own, and the ones that are not.
    pub(crate) taken_over: usize,
    pub(crate) unmatched: Vec<TestId>,
}

impl Roster {
    /// `listing` counts as if it had been recorded.
    pub(crate) fn load(
        db: &Connection,
        scope: &str,
        listing: Option<&Listing>,
    ) -> Result<Self, Cause> {
        Self::with_rows(db, scope, &recorded_tests(db, scope)?, listing)
    }

    /// The same where the scope's `own` rows are already read.
    pub(crate) fn with_rows(
        db: &Connection,
        scope: &str,
        own: &[Recorded],
        listing: Option<&Listing>,
    ) -> Result<Self, Cause> {
        let query = "SELECT unit = 'file' FROM scope WHERE name = ? AND unit IS NOT NULL";
        let stored = rows(db, query, [scope])?.pop();
        let stored =
            stored.map(|(by_file,)| if by_file { Granularity::File } else { Granularity::Test });
        let granularity = listing.map(|listing| listing.granularity).or(stored);
        let takes_over = granularity.is_some() && scope != UNSCOPED;
        let granularity = granularity.unwrap_or_default();
        let unscoped = if takes_over { recorded_tests(db, UNSCOPED)? } else { Vec::new() };

        let mut roster = Self { granularity, takes_over, ..Self::default() };
        let mut renames = Renames::load(db, scope)?;
        listing.into_iter().for_each(|listing| renames.update(listing));
        let listed = own.iter().filter(|row| row.listed).map(|row| &row.test);
        let listed: Vec<_> = listed.chain(listing.into_iter().flat_map(Listing::ids)).collect();
        roster.aliases.reserve(listed.len());
        roster.place(&listed, own, &unscoped, &renames);
        Ok(roster)
    }

    pub(crate) fn find(&self, id: &str) -> Option<usize> {
        find(&self.tests, &self.aliases, id)
    }

    fn place(
        &mut self,
        listed: &[&TestId],
        own: &[Recorded],
        unscoped: &[Recorded],
        renames: &Renames,
    ) {
        let granularity = self.granularity;
        let aliases = LazyCell::new(|| Aliases::new(listed, granularity));
        // In the order of their numbers, so that a new row moves no test from its place.
        let rows = own.iter().map(|row| (row, true)).chain(unscoped.iter().map(|row| (row, false)));
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|(row, _)| row.number);
        let former_ids = former_ids(own);
        for (Recorded { number, test, listed }, is_own) in rows {
            let own = is_own.then_some(test.text.as_str());
            let continued = own.map(|id| former_ids.get(id).copied().unwrap_or(id));
            let id = own.filter(|_| *listed).or_else(|| listed_as(&aliases, test)).or(continued);
            let place = id.map(|id| self.tests.intern(renames.today(id)));
            self.places.push((*number, place));
            match place {
                Some(place) => self.set_file(place, &test.file),
                None => self.unmatched.push(test.clone()),
            }
            self.taken_over += usize::from(!is_own && place.is_some());
        }
        // A runner knows a test's file better than a report does.
        for test in listed.iter().filter(|test| !renames.is_former(&test.text)) {
            let place = self.tests.intern(&test.text);
            self.set_file(place, &test.file);
            self.aliases.extend(test.junit.clone().map(|junit| (junit, place)));
        }
    }

    fn set_file(&mut self, place: usize, file: &Option<String>) {
        self.files.resize(self.tests.len(), None);
        if file.is_some() {
            self.files[place].clone_from(file);
        }
    }
}

/// The listed test that a report's `case` counts for.
fn listed_as<'a>(aliases: &Aliases<'a>, case: &TestId) -> Option<&'a str> {
    aliases.find(case).or_else(|| {
        let (within, text) = split_qualifier(&case.text)?;
        aliases.find_within(within, &TestId { text: text.into(), ..case.clone() })
    })
}

/// A test that a report names with its project or suite keeps the id that it had without them, as
/// long as it has no namesake. Once it has, nobody can tell whose those earlier results were.
fn former_ids(rows: &[Recorded]) -> HashMap<&str, &str> {
    let mut heirs: HashMap<&str, Vec<&str>> = HashMap::default();
    for row in rows.iter().filter(|row| !row.listed) {
        if let Some((_, bare)) = split_qualifier(&row.test.text) {
            heirs.entry(bare).or_default().push(&row.test.text);
        }
    }
    let mut former_ids = HashMap::default();
    for row in rows {
        if let Some(&[only]) = heirs.get(row.test.text.as_str()).map(Vec::as_slice) {
            former_ids.insert(only, row.test.text.as_str());
        }
    }
    former_ids
}

/// The place of the test that has `id` as its own id or as its JUnit id.
pub(crate) fn find(tests: &Ids, aliases: &HashMap<String, usize>, id: &str) -> Option<usize> {
    tests.position(id).or_else(|| aliases.get(id).copied())
}
