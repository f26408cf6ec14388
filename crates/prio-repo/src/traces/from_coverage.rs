//! Line coverage in the place of a trace.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use diffy::DiffOptions;
use prio_formats::{CoverageReport, Files};
use prio_impact::{Context, Input, Observed, Owner, Rules, TraceLevel, Traces, Tree, Use};
use prio_source::language_of;
use prio_store::Snapshot;
use prio_suite::TestId;
use prio_techniques::names::{TestName, is_named_as_tests};

use super::trees::PastTree;
use super::{Policy, WorkTree, edits_of};
use crate::git::Answer;
use crate::{Repository, source};

/// `report` with a context for each test. `place` gives what a test depends on by where it stands.
pub(super) fn observed(
    report: &CoverageReport,
    level: TraceLevel,
    place: impl Fn(&str) -> Vec<Use<u32>>,
) -> Observed {
    let mut observed = Observed { level, ..Observed::default() };
    let mut numbers: HashMap<Use<u32>, u32> = HashMap::new();
    let mut add = |owner, uses: Vec<Use<u32>>| {
        let number = |used: Use<u32>| {
            *numbers.entry(used).or_insert_with_key(|used| {
                observed.uses.push(used.clone());
                observed.uses.len() as u32 - 1
            })
        };
        observed.contexts.push(Context { owner, uses: uses.into_iter().map(number).collect() });
        observed.contexts.len() as u32 - 1
    };
    // What a file of tests does when it is imported shows in the names that its tests mention.
    let mut outside = report.outside_tests.clone();
    outside.retain(|path, _| !is_named_as_tests(path));
    let everyone = add(Owner::Everyone, lines_of(&outside));
    for (test, files) in &report.tests {
        let own = add(Owner::Tests, [place(test), lines_of(files)].concat());
        observed.tests.insert(test.clone(), vec![own, everyone]);
    }
    let files = report.tests.values().chain([&report.outside_tests]).flat_map(Files::keys);
    observed.sources = files.filter(|path| language_of(path).is_some()).cloned().collect();
    observed
}

fn lines_of(files: &Files) -> Vec<Use<u32>> {
    let mut uses = Vec::new();
    for (path, hits) in files.iter().filter(|(_, hits)| **hits != Default::default()) {
        if language_of(path).is_some() && !hits.lines.is_empty() {
            uses.extend(hits.lines.iter().map(|&line| Use::Enters(path.clone(), line)));
        } else {
            uses.push(Use::Reads(Input::File(path.clone())));
        }
    }
    uses
}

pub(super) fn add_for_everyone(observed: &mut Observed, used: Use<u32>) {
    observed.contexts[0].uses.push(observed.uses.len() as u32);
    observed.uses.push(used);
}

impl Repository {
    /// What stored coverage can vouch for. `tests` are the suite's, by their ids in it.
    pub(super) fn traces_of(
        &self,
        snapshot: &Snapshot,
        tests: &HashMap<&str, &TestId>,
        today: &WorkTree<'_>,
        policy: &Policy<'_>,
    ) -> Answer<Traces> {
        let git = self.git();
        let commit =
            snapshot.commit.as_deref().ok_or("the commit that it was measured on is not known")?;
        let changed = git.edits_since(commit);
        let changed = changed.map_err(|_| {
            format!("this clone lacks the commit {commit:.12} that it was measured on")
        })?;
        let edits = edits_of(git, &changed, (commit, None), policy)?;
        if let Some(edit) = edits.iter().find(|edit| edit.old.is_none() && edit.new.is_none()) {
            return Err(format!("`{}` changed, and it is no file", edit.path));
        }
        let mut then: BTreeMap<_, _> =
            edits.into_iter().map(|edit| (edit.path, edit.old)).collect();

        for (path, file) in snapshot.untracked.iter().filter(|(path, _)| !policy.ignores(path)) {
            // Without the text that was measured, the lines that ran cannot be placed.
            if !source::read(&self.root().join(path)).is_some_and(|text| file.was(&text)) {
                return Err(format!(
                    "`{path}` changed, and git did not track it when it was measured"
                ));
            }
            then.remove(path);
        }

        let place =
            |test: &str| self.place_of(test, tests.get(test).and_then(|it| it.file.as_deref()));
        let mut observed = observed(&snapshot.report, TraceLevel::Coverage, place);
        for (path, measured) in &snapshot.sources {
            let text = source::read(&self.root().join(path)).unwrap_or_default();
            if text == measured.text {
                then.remove(path);
                continue;
            }
            then.insert(path.clone(), Some(measured.text.clone().into()));
            if language_of(path).is_none() && !only_lines_that_ran_differ(snapshot, path, &text) {
                add_for_everyone(&mut observed, Use::Reads(Input::File(path.clone())));
            }
        }
        // Code that was not measured may still pass a change on, or run where nobody saw it.
        let tree = PastTree::new(today, then);
        for path in
            tree.files().iter().filter(|path| language_of(path).is_some() && !policy.ignores(path))
        {
            let is_unseen = observed.sources.insert(path.clone()) && !is_named_as_tests(path);
            if is_unseen {
                add_for_everyone(&mut observed, Use::Reads(Input::File(path.clone())));
            }
        }
        Ok(observed.into_traces(&tree, policy, None))
    }

    /// Coverage may leave out the tests' own code, so a test is also found by its name.
    fn place_of(&self, id: &str, file: Option<&str>) -> Vec<Use<u32>> {
        let name = TestName { id, file };
        let path = name
            .path()
            .filter(|path| language_of(path).is_some() && self.root().join(path).exists());
        let Some(path) = path else { return Vec::new() };
        let top = name.bare().split("::").nth(1).map(|top| Use::Names(path.into(), top.into()));
        [Use::Within(path.into())].into_iter().chain(top).collect()
    }
}

/// For a file that cannot be parsed: whether each edit replaces lines that tests ran, or stands
/// between two such lines.
fn only_lines_that_ran_differ(snapshot: &Snapshot, path: &str, today: &str) -> bool {
    let hits = snapshot.report.tests.values().filter_map(|files| files.get(path));
    let ran: BTreeSet<usize> = hits.flat_map(|it| &it.lines).map(|&line| line as usize).collect();
    let patch =
        DiffOptions::new().set_context_len(0).create_patch(&snapshot.sources[path].text, today);
    patch.hunks().iter().all(|hunk| {
        let (start, count) = (hunk.old_range().start(), hunk.old_range().len());
        (start..start + if count == 0 { 2 } else { count }).all(|line| ran.contains(&line))
    })
}
