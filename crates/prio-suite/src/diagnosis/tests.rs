use std::convert::Infallible;

use super::{Diagnosis, FailureCause, Outcomes, Trials};

/// A simulated suite: whether a test fails, given the tests before it and the trial's number.
struct Simulated<'a, F>(F, &'a mut usize);

impl<F: Fn(&str, &[&str], usize) -> bool> Trials for Simulated<'_, F> {
    type Error = Infallible;

    fn run(&mut self, tests: &[&str]) -> Result<Outcomes, Infallible> {
        *self.1 += 1;
        let outcome = |at: usize| (tests[at].to_string(), self.0(tests[at], &tests[..at], *self.1));
        Ok((0..tests.len()).map(outcome).collect())
    }
}

/// The verdicts on `failed`, and how many trials they took. Tests 0 to 99 last ran backwards.
fn diagnose(
    failed: &[&str],
    fails: impl Fn(&str, &[&str], usize) -> bool,
) -> (Vec<FailureCause>, usize) {
    let names = Vec::from_iter((0..100).map(|test| test.to_string()));
    let listed = Vec::from_iter(names.iter().map(String::as_str));
    let last = Vec::from_iter(listed.iter().copied().rev());
    let mut trials = 0;
    let mut diagnosis = Diagnosis::new(Simulated(fails, &mut trials), &last, &listed);
    let verdicts = failed.iter().map(|test| diagnosis.cause_of(test).unwrap()).collect();
    (verdicts, trials)
}

#[test]
fn any_polluter_is_found_in_few_trials_and_its_next_victim_in_fewer() {
    for polluter in (2..100).map(|test| test.to_string()) {
        let (verdicts, trials) = diagnose(&["0", "1"], |_, before, _| before.contains(&&*polluter));
        assert_eq!(verdicts, vec![FailureCause::FailsAfter(polluter); 2]);
        assert!(trials <= (5 + 1 + 2 * 7 + 3) + (5 + 1 + 3), "{trials}");
    }
}

#[test]
fn any_needed_test_is_found() {
    for needed in (0..99).map(|test| test.to_string()) {
        let verdicts = diagnose(&["99"], |_, before, _| !before.contains(&&*needed)).0;
        assert_eq!(verdicts, [FailureCause::Needs(needed)]);
    }
}

#[test]
fn of_two_tests_that_pollute_only_together_the_later_is_named() {
    let both = |before: &[&str]| before.contains(&"90") && before.contains(&"10");
    assert_eq!(
        diagnose(&["0"], |_, it, _| both(it)).0,
        [FailureCause::FailsAfterSeveral("10".into())]
    );
    assert_eq!(diagnose(&["99"], |_, it, _| !both(it)).0, [FailureCause::NeedsSeveral]);
}

#[test]
fn failures_that_no_order_explains_name_no_other_test() {
    assert_eq!(
        diagnose(&["7", "8"], |_, _, _| true),
        (vec![FailureCause::FailsAlone; 2], 5 + 1 + 5)
    );
    assert_eq!(diagnose(&["7"], |_, _, _| false).0, [FailureCause::PassesNow]);
    for period in 2..12 {
        let verdicts = diagnose(&["7"], |_, _, trial| trial % period == 0).0;
        assert!(
            matches!(verdicts[0], FailureCause::Flaky | FailureCause::PassesNow),
            "{verdicts:?}"
        );
    }
}
