//! What `prio run` says while it confirms or diagnoses.

use prio_session::{Diagnosed, Doubt, Progress, first_and_more};
use prio_suite::FailureCause;
use prio_techniques::counted;

const PAIR_IS_KEPT: &str = "prio will keep them in the order that works";

pub(super) fn progress(progress: &Progress) -> String {
    match progress {
        Progress::RunningAlone { file, earlier_tests: 0 } => {
            format!("confirming the failure with `{file}` alone")
        }
        Progress::RunningAlone { file, earlier_tests } => {
            let tests = counted(*earlier_tests, "earlier test");
            format!("confirming the failure with `{file}`, after {tests} that it may need")
        }
        Progress::CheckingRecovery(tests) => format!(
            "no edit explains why {} passed this time; checking in the runner's own order",
            first_and_more(tests)
        ),
        Progress::RunningAgain { doubt: cause, is_plain } => {
            let tests = if *is_plain { "every test" } else { "these tests' files" };
            format!("{}; running {tests} in the runner's own order", doubt(cause))
        }
        Progress::Learning => "finding out whether the order was the cause".into(),
    }
}

fn doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Failed(tests) => {
            format!("the failure of {} is not confirmed yet", first_and_more(tests))
        }
        Doubt::NoTestFailed => "the command failed, though no test did".into(),
        Doubt::Passed(tests) => format!("{} passed only in prio's order", first_and_more(tests)),
    }
}

pub(super) fn diagnosis(Diagnosed { test, cause }: &Diagnosed) -> String {
    match cause {
        Some(cause) => format!("`{test}` {}", failure_cause(cause)),
        None => format!("`{test}` is not among this command's tests"),
    }
}

fn failure_cause(cause: &FailureCause) -> String {
    match cause {
        FailureCause::FailsAlone => "fails alone".into(),
        FailureCause::Flaky => "is flaky: it passes and fails in the same order".into(),
        FailureCause::PassesNow => {
            "is flaky or has been mended: it passes by itself and in the last order".into()
        }
        FailureCause::FailsAfter(other) => format!("fails only after `{other}`; {PAIR_IS_KEPT}"),
        FailureCause::FailsAfterSeveral(other) => {
            format!("fails only after `{other}` and some earlier tests; {PAIR_IS_KEPT}")
        }
        FailureCause::Needs(other) => format!("passes only after `{other}`; {PAIR_IS_KEPT}"),
        FailureCause::NeedsSeveral => {
            "passes only after several other tests; try `--unit file` or PRIO_OFF=1".into()
        }
        FailureCause::Skipped => "is skipped when it runs by itself".into(),
    }
}
