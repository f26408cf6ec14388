//! Coverage in the place of a trace.

use std::collections::{BTreeSet, HashMap};

use diffy::DiffOptions;
use prio_formats::{CoverageReport, Files, Hits};
use prio_impact::{Context, Input, Observed, Owner, Rules, TraceLevel, Traces, Tree, Use};
use prio_source::language_of;
use prio_store::Snapshot;
use prio_techniques::names::{TestName, is_named_as_tests};

use crate::change::{Newer, contents_of};
use crate::git::GitError;
use crate::text;
use crate::trees::{PastContents, PastTree, WorkTree};
use crate::workspace::Workspace;

/// The context of what ran outside all tests. It is the first.
const EVERYONE: u32 = 0;

/// Why stored coverage cannot stand for traces.
#[derive(Debug, thiserror::Error)]
pub enum UnusableCoverage {
    /// Nothing tells what the other files held.
    #[error("the commit that it was measured on is not known")]
    UnknownCommit,
    /// This commit was not fetched.
    #[error("this clone lacks the commit {0:.12} that it was measured on")]
    LacksCommit(String),
    /// Git failed otherwise.
    #[error(transparent)]
    Git(#[from] GitError),
    /// What differs at this path is a submodule, say.
    #[error("`{0}` changed, and it is no file")]
    NoFile(String),
    /// Without the text that was measured, the lines that ran cannot be placed.
    #[error("`{0}` changed, and git did not track it when it was measured")]
    UntrackedFileChanged(String),
}

/// What stored line coverage can vouch for. `test_files` has each test's file, by its id in `snapshot`.
pub fn traces_of_coverage(
    workspace: &Workspace,
    snapshot: &Snapshot,
    test_files: &HashMap<&str, &str>,
    today: &WorkTree<'_>,
    rules: &dyn Rules,
) -> Result<Traces, UnusableCoverage> {
    let mut then = contents_at_its_commit(workspace, snapshot, rules)?;
    let mut observed = observe(&snapshot.report, |id| {
        uses_by_name(TestName { id, file: test_files.get(id).copied() }, today)
    });
    for (path, measured) in &snapshot.sources {
        let text = text::read(&today.root.join(path)).unwrap_or_default();
        if text == measured.text {
            then.remove(path);
            continue;
        }
        then.insert(path.clone(), Some(measured.text.clone().into()));
        if language_of(path).is_none() && !only_lines_that_ran_differ(snapshot, path, &text) {
            add_read_by_everyone(&mut observed, path);
        }
    }
    // Code that was not measured may still pass a change on, or run where nobody saw it.
    let tree = PastTree::new(today, then);
    for path in tree.files() {
        if language_of(path).is_none() || rules.ignores(path) {
            continue;
        }
        let is_unmeasured = observed.sources.insert(path.clone());
        if is_unmeasured && !is_named_as_tests(path) {
            add_read_by_everyone(&mut observed, path);
        }
    }
    Ok(observed.into_traces(&tree, rules, None))
}

/// What the files that differ today held at the commit of `snapshot`.
fn contents_at_its_commit(
    workspace: &Workspace,
    snapshot: &Snapshot,
    rules: &dyn Rules,
) -> Result<PastContents, UnusableCoverage> {
    let repo = workspace.repo();
    let commit = snapshot.commit.as_deref().ok_or(UnusableCoverage::UnknownCommit)?;
    let Ok(edits) = workspace.edits_since(commit) else {
        return Err(UnusableCoverage::LacksCommit(commit.into()));
    };
    let mut then = PastContents::new();
    for edit in contents_of(repo.git(), &edits, Newer::WorkTree, rules)? {
        if edit.old.is_none() && edit.new.is_none() {
            return Err(UnusableCoverage::NoFile(edit.path));
        }
        then.insert(edit.path, edit.old);
    }
    for (path, file) in &snapshot.untracked {
        if rules.ignores(path) {
            continue;
        }
        if !text::read(&repo.root().join(path)).is_some_and(|text| file.was(&text)) {
            return Err(UnusableCoverage::UntrackedFileChanged(path.clone()));
        }
        then.remove(path);
    }
    Ok(then)
}

/// `report` with a context for each test. `uses_of` gives what a test depends on beyond its lines.
fn observe(report: &CoverageReport, uses_of: impl Fn(&str) -> Vec<Use<u32>>) -> Observed {
    let mut observed = Observed { level: TraceLevel::Coverage, ..Observed::default() };
    let mut numbers = HashMap::new();
    // What a file of tests does when it is imported shows in the names that its tests mention.
    let mut outside = report.outside_tests.clone();
    outside.retain(|path, _| !is_named_as_tests(path));
    add_context(&mut observed, &mut numbers, Owner::Everyone, lines_of(&outside));
    for (test, files) in &report.tests {
        let mut uses = uses_of(test);
        uses.append(&mut lines_of(files));
        let own = add_context(&mut observed, &mut numbers, Owner::Tests, uses);
        observed.tests.insert(test.clone(), vec![own, EVERYONE]);
    }
    let files = report.tests.values().chain([&report.outside_tests]).flat_map(Files::keys);
    observed.sources = files.filter(|path| language_of(path).is_some()).cloned().collect();
    observed
}

/// Many tests run each line, so `numbers` gives all of them the same use.
fn add_context(
    observed: &mut Observed,
    numbers: &mut HashMap<Use<u32>, u32>,
    owner: Owner<u32>,
    uses: Vec<Use<u32>>,
) -> u32 {
    let mut context = Context { owner, uses: Vec::new() };
    for used in uses {
        let number = numbers.entry(used).or_insert_with_key(|used| {
            observed.uses.push(used.clone());
            observed.uses.len() as u32 - 1
        });
        context.uses.push(*number);
    }
    observed.contexts.push(context);
    observed.contexts.len() as u32 - 1
}

fn add_read_by_everyone(observed: &mut Observed, path: &str) {
    observed.contexts[EVERYONE as usize].uses.push(observed.uses.len() as u32);
    observed.uses.push(Use::Reads(Input::File(path.into())));
}

fn lines_of(files: &Files) -> Vec<Use<u32>> {
    let mut uses = Vec::new();
    for (path, hits) in files {
        if language_of(path).is_some() && !hits.lines.is_empty() {
            uses.extend(hits.lines.iter().map(|&line| Use::Enters(path.clone(), line)));
        } else if *hits != Hits::default() {
            uses.push(Use::Reads(Input::File(path.clone())));
        }
    }
    uses
}

/// Coverage may leave out the tests' own code, so a test is also found by its name.
fn uses_by_name(name: TestName<'_>, today: &WorkTree<'_>) -> Vec<Use<u32>> {
    let Some(path) = name.path() else { return Vec::new() };
    if language_of(path).is_none() || !today.root.join(path).exists() {
        return Vec::new();
    }
    let mut uses = vec![Use::Within(path.into())];
    if let Some(outermost) = name.bare().split("::").nth(1) {
        uses.push(Use::Names(path.into(), outermost.into()));
    }
    uses
}

/// For a file that cannot be parsed: whether each edit replaces lines that tests ran, or stands
/// between two such lines.
fn only_lines_that_ran_differ(snapshot: &Snapshot, path: &str, today: &str) -> bool {
    let mut ran = BTreeSet::new();
    for hits in snapshot.report.tests.values().filter_map(|files| files.get(path)) {
        ran.extend(hits.lines.iter().map(|&line| line as usize));
    }
    let measured = &snapshot.sources[path].text;
    let patch = DiffOptions::new().set_context_len(0).create_patch(measured, today);
    for hunk in patch.hunks() {
        let replaced = hunk.old_range();
        let count = if replaced.is_empty() { 2 } else { replaced.len() };
        if !(replaced.start()..replaced.start() + count).all(|line| ran.contains(&line)) {
            return false;
        }
    }
    true
}
