//! What the attempts of one command have shown about its tests, for later runs.

use std::collections::{BTreeMap, HashMap, HashSet};

use prio_impact::Reach;
use prio_suite::{Finding, Pair, PairReason, Trials, find_needed_test};

use super::progress::Progress;
use super::recoveries::{Proof, Recovery, recoveries};
use super::state::Confirming;
use crate::attempt::{Attempt, PlannedSuite, SuiteKey};
use crate::error::Error;
use crate::trials::Reruns;

/// What is recorded beside the results of one suite.
#[derive(Debug, Default)]
pub(crate) struct Lessons {
    pub(crate) findings: BTreeMap<String, Finding>,
    pub(crate) pairs: Vec<Pair>,
}

/// The tests that failed in an earlier try of a suite, and have now passed.
struct Cleared<'a> {
    earlier: PlannedSuite<'a>,
    tests: Vec<&'a str>,
}

/// `last` is the attempt that gives the verdict.
pub(super) fn learn(confirming: &mut Confirming, last: &Attempt) -> HashMap<SuiteKey, Lessons> {
    let is_red = last.code != 0 || last.has_failed_tests();
    let mut all = HashMap::new();
    for suite in last.planned_suites() {
        let mut lessons = Lessons::default();
        learn_from_failures(confirming, suite, &mut lessons);
        learn_from_passes(confirming, suite, &mut lessons);
        // In a run that is red all the same, a real fault may be what the order brought out.
        let cleared =
            if is_red { Vec::new() } else { cleared_failures(&confirming.earlier, suite) };
        if !cleared.is_empty() {
            (confirming.tell)(Progress::Learning);
            // The verdict is in. What is not learnt now costs one more second try.
            let _ = learn_from_cleared_failures(confirming, suite, &cleared, &mut lessons);
        }
        all.insert(suite.key.clone(), lessons);
    }
    all
}

fn learn_from_failures(confirming: &Confirming, suite: PlannedSuite, lessons: &mut Lessons) {
    let failed = suite.failed();
    if failed.is_empty() {
        return;
    }
    let in_own_place = suite.in_own_place();
    let ran_first = first_to_run(suite);
    let alone = confirming.alone.get(suite.key);
    let mut passed_elsewhere: HashSet<&str> = HashSet::new();
    if let Some(alone) = alone {
        passed_elsewhere.extend(alone.passed.iter().map(String::as_str));
    }
    for earlier in confirming.earlier_tries(suite.key) {
        passed_elsewhere.extend(earlier.passed());
    }

    for test in suite.plan().all_tests() {
        let id = test.id.as_str();
        if !failed.contains(id) {
            continue;
        }
        let before = suite.findings().failure_of(id).map(|past| past.finding);
        let is_the_others_doing = passed_elsewhere.contains(id)
            || matches!(before, Some(Finding::FailsAfterOthers | Finding::PassesElsewhere));
        let repeats_alone = alone.is_some_and(|alone| alone.explained.contains(id));
        let finding = if ran_first == Some(id) && (repeats_alone || in_own_place.contains(id)) {
            Finding::FailsByItself
        } else if repeats_alone {
            Finding::FailsWithItsFile
        } else if in_own_place.contains(id) && is_the_others_doing {
            Finding::FailsAfterOthers
        } else if in_own_place.contains(id) {
            Finding::FailsInOwnOrder
        } else if test.failed_last
            && let Some(finding) = before
        {
            finding
        } else if test.reach == Reach::Reached {
            Finding::FailsWithItsFile
        } else {
            Finding::FailsUnconfirmed
        };
        lessons.findings.insert(id.into(), finding);
    }
}

fn learn_from_passes(confirming: &Confirming, suite: PlannedSuite, lessons: &mut Lessons) {
    for Recovery { test, proof, .. } in recoveries(confirming, suite) {
        let finding = match proof {
            Proof::Given => Finding::Mended,
            Proof::OutOfReach | Proof::Missing => Finding::PassesElsewhere,
        };
        lessons.findings.insert(test.into(), finding);
    }
}

fn cleared_failures<'a>(attempts: &'a [Attempt], suite: PlannedSuite) -> Vec<Cleared<'a>> {
    let mut cleared = Vec::new();
    for earlier in attempts.iter().flat_map(Attempt::planned_suites) {
        if earlier.key != suite.key {
            continue;
        }
        let passed: HashSet<&str> = suite.passed().collect();
        let failed = earlier.failed();
        let mut tests = earlier.scheduled();
        tests.retain(|test| failed.contains(test) && passed.contains(test));
        if !tests.is_empty() {
            cleared.push(Cleared { earlier, tests });
        }
    }
    cleared
}

fn learn_from_cleared_failures(
    confirming: &Confirming,
    suite: PlannedSuite,
    cleared: &[Cleared],
    lessons: &mut Lessons,
) -> Result<(), Error> {
    let alone = confirming.alone.get(suite.key);
    // These have failed though their files were whole, so that cannot be what they need.
    let mut need_more = Vec::new();
    for Cleared { earlier, tests } in cleared {
        for &test in tests {
            if !lessons.findings.get(test).is_some_and(|finding| finding.blames_the_order()) {
                lessons.findings.insert(test.into(), Finding::Flaky);
            }
        }
        for test in that_fail_again(confirming, *earlier, tests)? {
            lessons.findings.insert(test.into(), Finding::NeedsItsFile);
            let fails_alone = alone.is_some_and(|alone| alone.failed.contains(test));
            if fails_alone || suite.findings().is_order_dependent(test) || ran_whole(*earlier, test)
            {
                need_more.push(test);
            }
        }
    }
    find_what_they_need(confirming, suite, &need_more, lessons)
}

/// Repeats the order of `earlier` up to the last of `tests`. What passes now is merely flaky.
fn that_fail_again<'a>(
    confirming: &Confirming,
    earlier: PlannedSuite,
    tests: &[&'a str],
) -> Result<Vec<&'a str>, Error> {
    let mut order = earlier.scheduled();
    // A runner may order a package's tests itself, and workers finish out of turn.
    let finished: Vec<&str> = earlier.run.cases.iter().map(|case| case.id.as_str()).collect();
    let wanted: HashSet<&str> = tests.iter().copied().collect();
    let last_failure = finished.iter().rposition(|test| wanted.contains(test)).unwrap_or(0);
    let had_run: HashSet<&str> = finished.into_iter().take(last_failure + 1).collect();
    let last = order.iter().rposition(|test| had_run.contains(test));
    order.truncate(last.map_or(0, |last| last + 1));

    let mut reruns = Reruns::of_suite(confirming.context, earlier.key);
    reruns.unloaded = earlier.planned.unloaded.as_ref();
    let outcomes = reruns.run(&order)?;
    Ok(tests.iter().copied().filter(|&test| outcomes.get(test) == Some(&true)).collect())
}

/// Looks among the earlier files for the test that each of `tests` needs.
fn find_what_they_need(
    confirming: &Confirming,
    suite: PlannedSuite,
    tests: &[&str],
    lessons: &mut Lessons,
) -> Result<(), Error> {
    let mut reruns = Reruns::of_suite(confirming.context, suite.key);
    let mut done = HashSet::new();
    for &test in tests {
        let place = OwnPlace::of(suite, test);
        // What one test of a file needs, the whole file gets.
        if !done.insert(place.file) {
            continue;
        }
        let passes_alone = reruns.run(&place.in_its_file)?.get(test) == Some(&false);
        if passes_alone && !suite.findings().is_order_dependent(test) {
            continue;
        }
        let mut needed = None;
        if !passes_alone {
            needed = find_needed_test(&mut reruns, &place.in_other_files, &place.in_its_file)?;
        }
        match needed {
            Some(first) => lessons.pairs.push(Pair {
                first: first.into(),
                second: test.into(),
                reason: PairReason::SecondNeedsFirst,
            }),
            None => _ = lessons.findings.insert(test.into(), Finding::NeedsItsPlace),
        }
    }
    Ok(())
}

/// The test that ran before any other had. A runner may order a file's or a package's tests itself.
fn first_to_run<'a>(suite: PlannedSuite<'a>) -> Option<&'a str> {
    let scheduled = suite.listing.tests[suite.plan().schedule.order().next()?].id.text.as_str();
    let finished = suite.run.cases.first()?;
    if finished.id == scheduled { Some(scheduled) } else { None }
}

/// Whether `test` ran after all the tests that come before it in its file.
fn ran_whole(suite: PlannedSuite, test: &str) -> bool {
    let before: HashSet<&str> =
        suite.scheduled().into_iter().take_while(|other| *other != test).collect();
    OwnPlace::of(suite, test)
        .in_its_file
        .iter()
        .all(|other| *other == test || before.contains(other))
}

/// The tests that the runner runs up to and with one test.
struct OwnPlace<'a> {
    file: &'a str,
    in_other_files: Vec<&'a str>,
    in_its_file: Vec<&'a str>,
}

impl<'a> OwnPlace<'a> {
    fn of(suite: PlannedSuite<'a>, test: &str) -> Self {
        let listed = &suite.listing.tests;
        let found = listed.iter().find(|other| other.id.text == test);
        let file = found.map_or("", |found| found.file_or_package());
        let mut place = Self { file, in_other_files: Vec::new(), in_its_file: Vec::new() };
        for position in suite.listing.own_order() {
            let other = &listed[position];
            if other.file_or_package() == file {
                place.in_its_file.push(&other.id.text);
            } else {
                place.in_other_files.push(&other.id.text);
            }
            if other.id.text == test {
                break;
            }
        }
        place
    }
}
