//! Which tests a difference between two states of the code may reach.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use diffy::DiffOptions;
use prio_suite::TestId;
use prio_techniques::names::{is_named_as_tests, stem};

use super::caches;
use super::change::{Compared, FileChange};
use super::reach::Reach;
use super::test_files::{self, is_function, name_of};
use crate::code::{Function, Language};
use crate::git::Answer;
use crate::{Config, source};

const REFRESH: &str = "refresh it with `prio run --coverage`";

#[derive(Debug, Default)]
pub(super) struct Impact {
    /// The regions that differ, or that use a name which does.
    pub(super) functions: BTreeSet<usize>,
    /// The tests whose own code differs.
    pub(super) edited: BTreeSet<usize>,
    /// The tests that may be reached in a way that coverage does not show, and that way.
    pub(super) indirect: BTreeMap<usize, &'static str>,
    /// Why every test may be reached.
    pub(super) unplaced: Option<String>,
    pub(super) notes: Vec<String>,
}

/// The tests whose coverage may have changed since it was measured.
#[derive(Debug, Default)]
pub(super) struct Stale {
    pub(super) tests: BTreeSet<usize>,
    /// Why that is all of them.
    pub(super) everything: Option<String>,
    pub(super) note: Option<String>,
}

pub(super) struct Assessor<'a> {
    pub(super) root: &'a Path,
    pub(super) config: &'a Config,
    pub(super) tests: &'a [TestId],
    pub(super) reach: &'a Reach<'a>,
}

impl Impact {
    fn reaches_everything(&mut self, reason: String) {
        self.unplaced.get_or_insert(reason);
    }
}

impl Assessor<'_> {
    pub(super) fn of(&self, files: &[FileChange]) -> Impact {
        let (reach, mut impact) = (self.reach, Impact::default());
        for file in files {
            if self.config.runs_everything(&file.path) {
                impact
                    .reaches_everything(format!("`{}` changed, and prio.toml says so", file.path));
            }
            if !(is_named_as_tests(&file.path) && self.test_file(file, &mut impact)) {
                self.other_file(file, &mut impact);
            }
        }
        let changed = impact.functions.clone();
        if let Some(&region) = changed.iter().find(|&&it| reach.regions[it].ran_outside_tests) {
            let id = &reach.ids[region];
            impact.reaches_everything(format!("`{id}` changed, and it runs outside any test"));
        }
        let kept = caches::find(reach, &changed);
        impact.unplaced = impact.unplaced.or(kept.unseen);
        for test in reach.tests_reaching(&kept.in_functions) {
            impact.indirect.insert(test, "may get a cached result of changed code");
        }
        let helpers = changed.iter().copied().filter(|&region| reach.regions[region].is_test_code);
        impact.edited.extend(reach.tests_reaching(&helpers.collect()));
        impact.notes.extend(self.unreached(&changed));

        // The names in a file of tests are its own, though other files import the same ones.
        let shared = files.iter().filter(|file| !is_named_as_tests(&file.path));
        let names = shared.flat_map(|file| &file.code).flat_map(|it| &it.difference.names);
        let names: Vec<String> = names.cloned().collect();
        for file in
            reach.files.iter().flat_map(|files| files.values()).filter(|_| !names.is_empty())
        {
            let users = file.outline.iter().flat_map(|outline| outline.users_of(&names));
            impact.functions.extend(users.filter_map(|it| reach.region(&file.path, &it.name)));
        }
        impact
    }

    /// A test that ran nothing which has drifted still runs what it did.
    pub(super) fn stale_tests(&self, drifts: &[Answer<Vec<FileChange>>]) -> Stale {
        let (mut stale, mut lost, mut cause) = (Stale::default(), 0, None);
        for (snapshot, drift) in drifts.iter().enumerate() {
            let is_own = |test: &usize| self.reach.snapshot_of(*test) == Some(snapshot);
            let impact = drift.as_ref().map(|files| self.of(files)).map_err(String::clone);
            match impact.and_then(|impact| impact.unplaced.clone().map_or(Ok(impact), Err)) {
                Ok(impact) => {
                    let reached = self.reach.tests_reaching(&impact.functions).into_iter();
                    let reached = reached.chain(impact.edited).chain(impact.indirect.into_keys());
                    stale.tests.extend(reached.filter(is_own));
                }
                Err(reason) => {
                    stale.tests.extend((0..self.tests.len()).filter(is_own).inspect(|_| lost += 1));
                    cause.get_or_insert(reason);
                }
            }
        }
        if let Some(cause) = cause.filter(|_| lost == self.reach.row_of.iter().flatten().count()) {
            stale.everything = Some(format!("the coverage is out of date, as {cause}; {REFRESH}"));
        } else if !stale.tests.is_empty() {
            let count = stale.tests.len();
            stale.note =
                Some(format!("the coverage of {count} kept tests is out of date; {REFRESH}"));
        }
        stale
    }

    /// Notes what differs in a file of tests, and says whether no other file's tests can notice.
    fn test_file(&self, file: &FileChange, impact: &mut Impact) -> bool {
        let is_own = |test: &usize| name_of(&self.tests[*test]).may_lie_in(&file.path);
        let own: Vec<usize> = (0..self.tests.len()).filter(is_own).collect();
        match &file.code {
            None => impact.edited.extend(&own),
            Some(code) => {
                let mut is_wider = code.difference.outside_tests;
                for function in differing(code) {
                    impact
                        .edited
                        .extend(own.iter().filter(|&&it| is_function(&self.tests[it], function)));
                    let calls_it = |other: &Function| {
                        other.short_name != function.short_name
                            && other.mentions(&function.short_name)
                    };
                    is_wider |= !function.is_test || code.new.functions.iter().any(calls_it);
                }
                if is_wider {
                    impact
                        .indirect
                        .extend(own.iter().map(|&test| (test, "lies in an edited file")));
                }
            }
        }
        let is_code = Language::of(&file.path).is_some()
            || own.iter().any(|&test| name_of(&self.tests[test]).surely_lies_in(&file.path));
        is_code
            && (self.reach.rows.is_empty() || impact.unplaced.is_some() || !self.is_imported(file))
    }

    fn is_imported(&self, file: &FileChange) -> bool {
        let listed = self.tests.iter().filter_map(|test| name_of(test).path());
        let paths: BTreeSet<&str> =
            listed.chain(self.reach.executed.iter().map(String::as_str)).collect();
        let stem = stem(&file.path);
        // A Rust file of tests is a crate of its own, which only `mod` can reach.
        let name = match Language::of(&file.path) {
            Some(Language::Rust) => format!("mod {stem}"),
            _ => stem.into(),
        };
        let others = paths.into_iter().filter(|path| !Path::new(&file.path).ends_with(path));
        let mut texts = others.filter_map(|path| source::read(&self.root.join(path)));
        texts.any(|text| test_files::names_module(&text, &name))
    }

    fn other_file(&self, file: &FileChange, impact: &mut Impact) {
        let path = &file.path;
        if !file.stays {
            impact.reaches_everything(format!("`{path}` was added, renamed or deleted"));
        } else if !self.reach.executed.contains(path) {
            impact
                .reaches_everything(format!("`{path}` changed, and coverage does not measure it"));
        }
        let Some(code) = &file.code else {
            impact.functions.extend(self.reach.ids.position(path));
            if !self.only_executed_lines_differ(file) {
                impact
                    .reaches_everything(format!("`{path}` changed where coverage cannot place it"));
            }
            return;
        };
        let is_rust = Language::of(path) == Some(Language::Rust);
        if if is_rust { code.difference.outside_tests } else { code.difference.outside } {
            impact.reaches_everything(format!("`{path}` changed outside a function's body"));
        }
        for function in differing(code) {
            impact.functions.extend(self.reach.region(path, &function.name));
            let is_it = |test: &TestId| {
                is_function(test, function)
                    && (name_of(test).surely_lies_in(path) || is_rust && test.file.is_none())
            };
            if function.is_test {
                impact
                    .edited
                    .extend((0..self.tests.len()).filter(|&test| is_it(&self.tests[test])));
            }
        }
        // Without its text, a file's coverage has no functions to look up.
        if self.reach.ids.position(path).is_some() {
            impact.reaches_everything(format!("`{path}` changed where coverage cannot place it"));
        }
    }

    /// For a file that cannot be parsed: whether each edit replaces lines that tests ran, or stands
    /// between two such lines.
    fn only_executed_lines_differ(&self, file: &FileChange) -> bool {
        let Some((old, new)) = &file.texts else { return false };
        let saw_old = |snapshot: &&prio_store::Snapshot| {
            snapshot.sources.get(&file.path).is_some_and(|source| source.text == *old)
        };
        let tests =
            self.reach.snapshots.iter().filter(saw_old).flat_map(|it| it.report.tests.values());
        let hits = tests.filter_map(|files| files.get(&file.path));
        let ran: BTreeSet<usize> =
            hits.flat_map(|it| &it.lines).map(|&line| line as usize).collect();
        !ran.is_empty()
            && DiffOptions::new().set_context_len(0).create_patch(old, new).hunks().iter().all(
                |hunk| {
                    let (start, count) = (hunk.old_range().start(), hunk.old_range().len());
                    (start..start + if count == 0 { 2 } else { count })
                        .all(|line| ran.contains(&line))
                },
            )
    }

    fn unreached(&self, changed: &BTreeSet<usize>) -> Option<String> {
        let reach = self.reach;
        let is_unreached = |&&region: &&usize| {
            !reach.regions[region].ran_outside_tests
                && !(0..reach.rows.len()).any(|row| reach.matrix.contains(row, region))
        };
        let ids: Vec<_> = changed
            .iter()
            .filter(is_unreached)
            .map(|&it| format!("`{}`", &reach.ids[it]))
            .collect();
        (!ids.is_empty())
            .then(|| format!("changed, and run by no measured test: {}", ids.join(", ")))
    }
}

/// The functions that were edited, added or removed.
pub(super) fn differing(code: &Compared) -> impl Iterator<Item = &Function> {
    let difference = &code.difference;
    let names = difference.edited.iter().chain(&difference.added).chain(&difference.removed);
    names.filter_map(|name| code.new.function(name).or_else(|| code.old.function(name)))
}

/// The names of the functions and constants that differ in `files`.
pub(super) fn changed_definitions(files: &[FileChange]) -> impl Iterator<Item = &str> {
    let compared = files.iter().flat_map(|file| &file.code);
    let names =
        compared.flat_map(|it| differing(it).map(|it| &it.name).chain(&it.difference.names));
    names.map(String::as_str)
}
