//! A wrapper or a script may start the runner again for the tests that have just failed. That is no
//! suite of its own: a limit that left such a test out would turn a red command green.

use std::collections::HashSet;

use prio_core::Outcome;
use prio_suite::Listing;

use crate::ran::SuiteRun;

/// Whether the command has picked out tests that have all failed in its `earlier` suites.
pub(super) fn is_retry<'a>(listing: &Listing, earlier: impl Iterator<Item = &'a SuiteRun>) -> bool {
    if !listing.filtered || listing.tests.is_empty() {
        return false;
    }
    let mut failed = HashSet::new();
    for case in earlier.flat_map(|suite| &suite.cases) {
        if case.outcome == Outcome::Failed {
            failed.insert(&case.id);
        }
    }
    listing.ids().all(|id| failed.contains(&id.text))
}

/// Makes the tests of `suites` flaky that have passed in `retries`, which are in their order.
pub(super) fn mark_recovered(suites: &mut [SuiteRun], retries: &[SuiteRun], is_green: bool) {
    let mut passed_last = HashSet::new();
    let mut failed_again = HashSet::new();
    for case in retries.iter().flat_map(|retry| &retry.cases) {
        if case.outcome == Outcome::Passed {
            passed_last.insert(&case.id);
        } else {
            passed_last.remove(&case.id);
            failed_again.insert(&case.id);
        }
    }
    for case in suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        // Each retry may be of another subtest, so in a red command the last proves nothing.
        let has_recovered =
            passed_last.contains(&case.id) && (is_green || !failed_again.contains(&case.id));
        if case.outcome == Outcome::Failed && has_recovered {
            case.outcome = Outcome::Passed;
            case.flaky = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ending::Ending::{self, Failed, Passed};

    fn run_of(ending: &Ending) -> SuiteRun {
        SuiteRun { cases: vec![ending.case("a", 0.0)], ..SuiteRun::default() }
    }

    #[test]
    fn a_pass_among_failed_retries_counts_only_at_the_end_of_a_green_command() {
        for (retries, is_green, is_flaky) in [
            (&[Passed][..], false, true),
            (&[Failed, Passed], true, true),
            (&[Failed, Passed], false, false),
            (&[Passed, Failed], true, false),
            (&[], true, false),
        ] {
            let mut suites = [run_of(&Failed)];
            mark_recovered(&mut suites, &Vec::from_iter(retries.iter().map(run_of)), is_green);
            assert_eq!(suites[0].cases[0].flaky, is_flaky);
            assert_eq!(suites[0].has_failed_test(), !is_flaky);
        }
    }
}
