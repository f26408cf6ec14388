//! Narrows down which earlier tests decide how a test ends.

use super::trials::{Ending, Trials, ending_after};

/// The one of `suspects` that the last of `tests` needs, given that it passes after all of them and
/// fails after none. `None` if no single one will do.
///
/// A user waits for this within a run, so it tries only one half at each step.
pub fn find_needed_test<'a, T: Trials>(
    trials: &mut T,
    mut suspects: &[&'a str],
    tests: &[&str],
) -> Result<Option<&'a str>, T::Error> {
    while suspects.len() > 1 {
        let (early, late) = suspects.split_at(suspects.len() / 2);
        let late_will_do = ending_after(trials, late, tests)? == Ending::Passed;
        suspects = if late_will_do { late } else { early };
    }
    // An early half was only ever inferred to be enough.
    match suspects {
        [needed] if ending_after(trials, suspects, tests)? == Ending::Passed => Ok(Some(needed)),
        _ => Ok(None),
    }
}

/// A short stretch of `suspects` after which `test` has the `ending` that it has after all of
/// them, and which cannot do without its last test.
///
/// It tries both halves at each step, and so also notices when several tests act together.
pub(super) fn narrow<'a, T: Trials>(
    trials: &mut T,
    mut suspects: &'a [&'a str],
    test: &str,
    ending: Ending,
) -> Result<&'a [&'a str], T::Error> {
    while suspects.len() > 1 {
        let (early, late) = suspects.split_at(suspects.len() / 2);
        if ending_after(trials, late, &[test])? == ending {
            suspects = late;
        } else if ending_after(trials, early, &[test])? == ending {
            suspects = early;
        } else {
            return shortest_start(trials, suspects, test, ending);
        }
    }
    Ok(suspects)
}

/// The shortest start of `suspects` that gives `test` this `ending`, if their early half does not.
fn shortest_start<'a, T: Trials>(
    trials: &mut T,
    suspects: &'a [&'a str],
    test: &str,
    ending: Ending,
) -> Result<&'a [&'a str], T::Error> {
    let mut too_few = suspects.len() / 2;
    let mut enough = suspects.len();
    while enough - too_few > 1 {
        let middle = (too_few + enough) / 2;
        if ending_after(trials, &suspects[..middle], &[test])? == ending {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    Ok(&suspects[..enough])
}
