//! Keeps of what a tracer saw only what can vouch for a test: whole passes at the first try, on files
//! that stood still.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use prio_core::Outcome;
use prio_impact::{Input, Observed, Tree, Use, WholeFile};
use prio_repo::{WorkTree, Workspace, has_changed_since};
use prio_runners::{SuiteRun, Traced};
use prio_store::Batch;
use prio_suite::Listing;

use crate::context::RunContext;
use crate::destination::FilesAfterRun;
use crate::warning::Warning;

/// It takes what was traced of `run`, which is `batch`. `None` if nothing was.
pub(crate) fn what_vouches<'a>(
    context: &'a RunContext<'a>,
    run: &mut SuiteRun,
    batch: &Batch,
    files: &mut FilesAfterRun<'a>,
    warnings: &mut Vec<Warning>,
) -> Option<Observed> {
    let listing = batch.listing.as_ref()?;
    let mut traced = run.traced.take()?;
    let tree = files.tree.get_or_insert_with(|| context.workspace.tree());
    keep_whole_passes(&mut traced.observed, run);
    mark_changed_files(&mut traced, &context.workspace, tree, warnings);
    mark_stale_copies(&mut traced, context.repo.root(), warnings);
    traced.observed.whole_files = whole_files(listing);
    Some(traced.observed)
}

/// A pass that left no trace, as one from Go's cache, lets an earlier trace stand while that holds.
fn keep_whole_passes(observed: &mut Observed, run: &SuiteRun) {
    let mut passed = run.whole_passes();
    for case in &run.cases {
        // One id may have several results, as when the runner tries a test again.
        if case.outcome != Outcome::Passed || case.flaky {
            passed.remove(case.id.as_str());
        }
    }
    if run.unowned_failure.is_none() {
        passed.extend(run.skipped_for_good.iter().map(String::as_str));
    }
    observed.tests.retain(|test, _| passed.contains(test.as_str()));
    for case in &run.cases {
        if !passed.contains(case.id.as_str()) {
            observed.not_passed.push(case.id.clone());
        }
    }
}

/// Of a file that changed during the run, it is not known what the tests saw. One that no test used
/// and that git does not track is taken for an output.
fn mark_changed_files(
    traced: &mut Traced,
    workspace: &Workspace,
    tree: &WorkTree,
    warnings: &mut Vec<Warning>,
) {
    let root = workspace.repo().root();
    let used = used_files(&traced.observed);
    let mut unsettled = BTreeSet::new();
    for &path in &used {
        if !traced.written.contains(path) && has_changed_since(&root.join(path), traced.started) {
            unsettled.insert(path.to_string());
        }
    }
    if let Some(path) = unsettled.iter().find(|path| traced.observed.sources.contains(*path)) {
        warnings.push(Warning::EditedDuringRun(path.clone()));
    }
    unsettled.extend(folders_that_gained_files(traced, tree));
    let mut outputs = BTreeSet::new();
    for path in tree.files() {
        if used.contains(path.as_str()) || !has_changed_since(&root.join(path), traced.started) {
            continue;
        }
        outputs.insert(path.clone());
        if workspace.is_tracked(path) {
            unsettled.insert(path.clone());
        }
    }
    traced.observed.outputs = outputs;
    traced.observed.unsettled = unsettled;
}

/// The listed folders into which something other than the tests has put a file during the run.
fn folders_that_gained_files(traced: &Traced, tree: &WorkTree) -> Vec<String> {
    let mut folders = Vec::new();
    for used in &traced.observed.uses {
        if let Use::Reads(Input::Folder(folder)) = used
            && tree.new_in(folder, traced.started).iter().any(|path| !traced.written.contains(path))
        {
            folders.push(folder.clone());
        }
    }
    folders
}

fn used_files(observed: &Observed) -> BTreeSet<&str> {
    let mut files: BTreeSet<&str> = observed.sources.iter().map(String::as_str).collect();
    for used in &observed.uses {
        match used {
            Use::Reads(input) => files.extend(input.path()),
            Use::Within(path) => _ = files.insert(path),
            _ => {}
        }
    }
    files
}

/// The tests may have imported an installed copy of the project that is older than its files.
fn mark_stale_copies(traced: &mut Traced, root: &Path, warnings: &mut Vec<Warning>) {
    let mut stale = Vec::new();
    for (path, copy) in &traced.copies {
        if fs::read(root.join(path)).ok() != fs::read(copy).ok() {
            stale.push(path.clone());
        }
    }
    if let Some(path) = stale.first() {
        warnings.push(Warning::StaleCopy(path.clone()));
    }
    traced.observed.unsettled.extend(stale);
}

/// The files of which `listing` has every test.
fn whole_files(listing: &Listing) -> BTreeMap<String, WholeFile> {
    let mut ids_by_start: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut file_by_start: BTreeMap<&str, Option<&String>> = BTreeMap::new();
    for id in listing.ids() {
        if let Some(start) = listing.complete_start(&id.text) {
            ids_by_start.entry(start).or_default().push(&id.text);
            file_by_start.entry(start).or_insert(id.file.as_ref());
        }
    }
    for id in &listing.filtered_out {
        if let Some(start) = listing.complete_start(id) {
            ids_by_start.entry(start).or_default().push(id);
        }
    }
    let mut files = BTreeMap::new();
    for (start, ids) in ids_by_start {
        if let Some(&Some(file)) = file_by_start.get(start) {
            files.insert(file.clone(), WholeFile::new(start, ids));
        }
    }
    files
}
