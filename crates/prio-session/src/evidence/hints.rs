use prio_core::{Evidence, Hints};
use prio_impact::{Reach, Selection};
use prio_repo::{Config, FileChange};

use super::covered::Covered;
use super::names::TestNames;
use crate::known::KnownTests;

/// The costs and track records of `tests`, with what the change and `prio.toml` say of each.
pub(crate) fn with_hints(
    tests: &KnownTests,
    selection: &Selection,
    change: &[FileChange],
    covered: &Covered,
    config: &Config,
) -> Evidence {
    let mut all = vec![Hints::default(); tests.ids.len()];
    let has_coverage = covered.has_any_test();
    let skipped_last = tests.skipped_last();
    for (test, hints) in all.iter_mut().enumerate() {
        hints.out_of_reach = is_out_of_reach(test, selection, skipped_last[test]);
        hints.severity = config.severity(&tests.ids[test].text);
        hints.coverage_unknown = has_coverage && covered.row_of[test].is_none();
        hints.edited = selection.is_new_or_edited(test);
    }
    if !change.is_empty() {
        let names = TestNames::new(&tests.ids);
        let every_test: Vec<usize> = (0..all.len()).collect();
        for (hints, affinity) in all.iter_mut().zip(names.affinity_to(change, &every_test)) {
            hints.name_affinity = affinity;
        }
        for test in names.edited_in(change) {
            all[test].edited = true;
        }
    }
    tests.evidence().with_hints(all).expect("the weights were checked")
}

fn is_out_of_reach(test: usize, selection: &Selection, skipped_last: bool) -> bool {
    if !selection.keeps_all().is_empty() || !selection.places_of(test).is_empty() {
        return false;
    }
    // A test that the runner skips never gets a trace.
    selection.reach(test) == Reach::Unreached || skipped_last
}
