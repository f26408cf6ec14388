//! What the attempts of one command have shown about its tests, for later runs.

use std::collections::{BTreeMap, HashMap, HashSet};

use prio_suite::{Finding, Pair, PairReason, Trials, find_needed_test};

use super::recoveries::{Proof, Recovery};
use super::{Confirming, Progress};
use crate::session::attempt::{Attempt, PlannedSuite, SuiteKey};
use crate::session::trials::Reruns;
use crate::{Error, Reach};

/// What is recorded beside the results of one suite.
#[derive(Debug, Default)]
pub(in crate::session) struct Lessons {
    pub(in crate::session) findings: BTreeMap<String, Finding>,
    pub(in crate::session) pairs: Vec<Pair>,
}

impl Confirming<'_> {
    /// `last` is the attempt that gives the verdict.
    pub(super) fn learn(&mut self, last: &Attempt) -> HashMap<SuiteKey, Lessons> {
        let is_red = last.code != 0 || last.has_failed_tests();
        let mut all = HashMap::new();
        for suite in last.planned_suites() {
            let mut lessons = Lessons::default();
            self.learn_from_failures(suite, &mut lessons);
            self.learn_from_passes(suite, &mut lessons);
            // In a run that is red all the same, a real fault may be what the order brought out.
            if !is_red && !self.cleared_failures(suite).is_empty() {
                (self.tell)(Progress::Learning);
                // The verdict is in. What is not learnt now costs one more second try.
                let _ = self.learn_from_cleared_failures(suite, &mut lessons);
            }
            all.insert(suite.key.clone(), lessons);
        }
        all
    }

    /// The same suite in each attempt that was not believed.
    pub(super) fn earlier_tries(&self, key: &SuiteKey) -> Vec<PlannedSuite<'_>> {
        let suites = self.earlier.iter().flat_map(Attempt::planned_suites);
        suites.filter(|suite| suite.key == key).collect()
    }

    fn learn_from_failures(&self, suite: PlannedSuite, lessons: &mut Lessons) {
        let failed = suite.failed();
        if failed.is_empty() {
            return;
        }
        let in_own_place = suite.in_own_place();
        let ran_first = first_to_run(suite);
        let alone = self.alone.get(suite.key);
        let mut passed_elsewhere: HashSet<&str> = HashSet::new();
        passed_elsewhere.extend(alone.iter().flat_map(|it| &it.passed).map(String::as_str));
        for earlier in self.earlier_tries(suite.key) {
            passed_elsewhere.extend(earlier.passed());
        }

        for test in suite.decision.planned.all() {
            let id = test.test.as_str();
            if !failed.contains(id) {
                continue;
            }
            let before = suite.decision.findings.failure_of(id).map(|past| past.finding);
            let is_the_others_doing = passed_elsewhere.contains(id)
                || matches!(before, Some(Finding::FailsAfterOthers | Finding::PassesElsewhere));
            let repeats_alone = alone.is_some_and(|it| it.explained.contains(id));
            let finding = if ran_first == Some(id) && (repeats_alone || in_own_place.contains(id)) {
                Finding::FailsByItself
            } else if repeats_alone {
                Finding::FailsWithItsFile
            } else if in_own_place.contains(id) && is_the_others_doing {
                Finding::FailsAfterOthers
            } else if in_own_place.contains(id) {
                Finding::FailsInOwnOrder
            } else if let Some(finding) = before.filter(|_| test.failed_last) {
                finding
            } else if test.reach == Reach::Reached {
                Finding::FailsWithItsFile
            } else {
                Finding::FailsUnconfirmed
            };
            lessons.findings.insert(id.into(), finding);
        }
    }

    fn learn_from_passes(&self, suite: PlannedSuite, lessons: &mut Lessons) {
        for Recovery { test, proof, .. } in self.recoveries(suite) {
            let finding = match proof {
                Proof::Given => Finding::Mended,
                Proof::OutOfReach | Proof::Missing => Finding::PassesElsewhere,
            };
            lessons.findings.insert(test.into(), finding);
        }
    }

    /// The tests that failed in an earlier attempt and have now passed, with that attempt.
    fn cleared_failures(&self, suite: PlannedSuite) -> Vec<(PlannedSuite<'_>, Vec<&str>)> {
        let mut cleared = Vec::new();
        for earlier in self.earlier_tries(suite.key) {
            let passed: HashSet<&str> = suite.passed().collect();
            let failed = earlier.failed();
            let mut tests = earlier.scheduled();
            tests.retain(|test| failed.contains(test) && passed.contains(test));
            if !tests.is_empty() {
                cleared.push((earlier, tests));
            }
        }
        cleared
    }

    fn learn_from_cleared_failures(
        &self,
        suite: PlannedSuite,
        lessons: &mut Lessons,
    ) -> Result<(), Error> {
        // These have failed though their files were whole, so that cannot be what they need.
        let mut need_more = Vec::new();
        for (earlier, tests) in self.cleared_failures(suite) {
            for &test in &tests {
                if !lessons.findings.get(test).is_some_and(|it| it.blames_the_order()) {
                    lessons.findings.insert(test.into(), Finding::Flaky);
                }
            }
            for test in self.that_fail_again(earlier, &tests)? {
                lessons.findings.insert(test.into(), Finding::NeedsItsFile);
                let findings = &suite.decision.findings;
                let fails_alone =
                    self.alone.get(suite.key).is_some_and(|it| it.failed.contains(test));
                if fails_alone || findings.is_order_dependent(test) || ran_whole(earlier, test) {
                    need_more.push(test);
                }
            }
        }
        self.find_what_they_need(suite, &need_more, lessons)
    }

    /// Repeats the order of `earlier` up to the last of `tests`. What passes now is merely flaky.
    fn that_fail_again<'a>(
        &self,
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
        let mut reruns = Reruns::of_suite(self.session, earlier.key);
        reruns.skippable = earlier.decision.skippable.as_ref();
        let outcomes = reruns.run(&order)?;
        Ok(tests.iter().copied().filter(|&test| outcomes.get(test) == Some(&true)).collect())
    }

    /// Looks among the earlier files for the test that each of `tests` needs.
    fn find_what_they_need(
        &self,
        suite: PlannedSuite,
        tests: &[&str],
        lessons: &mut Lessons,
    ) -> Result<(), Error> {
        let mut reruns = Reruns::of_suite(self.session, suite.key);
        let mut done = HashSet::new();
        for &test in tests {
            let (file, earlier, own) = surroundings(suite, test);
            // What one test of a file needs, the whole file gets.
            if !done.insert(file) {
                continue;
            }
            let passes_alone = reruns.run(&own)?.get(test) == Some(&false);
            if passes_alone && !suite.decision.findings.is_order_dependent(test) {
                continue;
            }
            let needed =
                if passes_alone { None } else { find_needed_test(&mut reruns, &earlier, &own)? };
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
}

/// The test that ran before any other had. A runner may order a file's or a package's tests itself.
fn first_to_run<'a>(suite: PlannedSuite<'a>) -> Option<&'a str> {
    let scheduled = suite.listing.tests[suite.decision.schedule.order().next()?].id.text.as_str();
    let finished = suite.run.cases.first()?;
    if finished.id == scheduled { Some(scheduled) } else { None }
}

/// Whether `test` ran after all the tests that come before it in its file.
fn ran_whole(suite: PlannedSuite, test: &str) -> bool {
    let (_, _, own) = surroundings(suite, test);
    let before: HashSet<&str> =
        suite.scheduled().into_iter().take_while(|it| *it != test).collect();
    own.iter().all(|it| *it == test || before.contains(it))
}

/// The file of `test`, the other files' tests that the runner puts before it, and its own file's up
/// to and with it.
fn surroundings<'a>(suite: PlannedSuite<'a>, test: &str) -> (&'a str, Vec<&'a str>, Vec<&'a str>) {
    let listed = &suite.listing.tests;
    let file = listed.iter().find(|it| it.id.text == test).map_or("", |it| it.file_or_package());
    let mut earlier = Vec::new();
    let mut own = Vec::new();
    for position in suite.listing.own_order() {
        let other = &listed[position];
        if other.file_or_package() == file {
            own.push(other.id.text.as_str());
        } else {
            earlier.push(other.id.text.as_str());
        }
        if other.id.text == test {
            break;
        }
    }
    (file, earlier, own)
}
