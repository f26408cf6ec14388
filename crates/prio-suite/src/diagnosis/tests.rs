use std::convert::Infallible;

use super::{Diagnosis, FailureCause, Outcomes, Trials, find_needed_test};

/// A simulated suite: whether a test fails, given the tests before it and the trial's number.
struct Simulated<'a, F> {
    fails: F,
    trials: &'a mut usize,
}

impl<F: Fn(&str, &[&str], usize) -> bool> Trials for Simulated<'_, F> {
    type Error = Infallible;

    fn run(&mut self, tests: &[&str]) -> Result<Outcomes, Infallible> {
        *self.trials += 1;
        let mut outcomes = Outcomes::new();
        for (place, test) in tests.iter().enumerate() {
            outcomes.insert(test.to_string(), (self.fails)(test, &tests[..place], *self.trials));
        }
        Ok(outcomes)
    }
}

/// The causes of `failed`, and how many trials they took. Tests 0 to 99 last ran backwards.
fn diagnose(
    failed: &[&str],
    fails: impl Fn(&str, &[&str], usize) -> bool,
) -> (Vec<FailureCause>, usize) {
    let names = Vec::from_iter((0..100).map(|test| test.to_string()));
    let listed = Vec::from_iter(names.iter().map(String::as_str));
    let last = Vec::from_iter(listed.iter().copied().rev());
    let mut trials = 0;
    let mut diagnosis = Diagnosis::new(Simulated { fails, trials: &mut trials }, &last, &listed);
    let causes = failed.iter().map(|test| diagnosis.cause_of(test).unwrap()).collect();
    (causes, trials)
}

#[test]
fn any_polluter_is_found_in_few_trials_and_its_next_victim_in_fewer() {
    for polluter in (2..100).map(|test| test.to_string()) {
        let (causes, trials) = diagnose(&["0", "1"], |_, before, _| before.contains(&&*polluter));
        assert_eq!(causes, vec![FailureCause::FailsAfter(polluter); 2]);
        assert!(trials <= (5 + 1 + 2 * 7 + 3) + (5 + 1 + 3), "{trials}");
    }
}

#[test]
fn any_needed_test_is_found() {
    for needed in (0..99).map(|test| test.to_string()) {
        let causes = diagnose(&["99"], |_, before, _| !before.contains(&&*needed)).0;
        assert_eq!(causes, [FailureCause::Needs(needed)]);
    }
}

#[test]
fn of_two_tests_that_pollute_only_together_the_later_is_named() {
    fn both(before: &[&str]) -> bool {
        before.contains(&"90") && before.contains(&"10")
    }
    assert_eq!(
        diagnose(&["0"], |_, before, _| both(before)).0,
        [FailureCause::FailsAfterSeveral("10".into())]
    );
    assert_eq!(diagnose(&["99"], |_, before, _| !both(before)).0, [FailureCause::NeedsSeveral]);
}

#[test]
fn failures_that_no_order_explains_name_no_other_test() {
    assert_eq!(
        diagnose(&["7", "8"], |_, _, _| true),
        (vec![FailureCause::FailsAlone; 2], 5 + 1 + 5)
    );
    assert_eq!(diagnose(&["7"], |_, _, _| false).0, [FailureCause::PassesNow]);
    for period in 2..12 {
        let causes = diagnose(&["7"], |_, _, trial| trial % period == 0).0;
        assert!(matches!(causes[0], FailureCause::Flaky | FailureCause::PassesNow), "{causes:?}");
    }
}

#[test]
fn a_test_that_is_known_to_be_needed_takes_one_trial_for_each_halving() {
    let suspects = ["0", "1", "2", "3", "4", "5", "6", "7"];
    let cases: [(&[&str], _); 4] =
        [(&["0"], Some("0")), (&["5"], Some("5")), (&["7"], Some("7")), (&["1", "6"], None)];
    for (needed, expected) in cases {
        let mut trials = 0;
        let mut suite = Simulated {
            fails: |_: &str, before: &[&str], _| !needed.iter().all(|test| before.contains(test)),
            trials: &mut trials,
        };
        assert_eq!(find_needed_test(&mut suite, &suspects, &["8"]), Ok(expected));
        assert_eq!(trials, 3 + 1);
    }
}
