//! What `plan` makes of a small suite, by tables of cases.

use prio_core::{Evidence, Hints, History, Memory, Outcome, Run, TestResult};
use prio_impact::{Candidate, Observed, Past, Rules, Selection, Texts, Use, decide};
use prio_plan::{Extent, Note, Options, Plan, PlanInputs, Retry, Warning, plan};
use prio_suite::{
    Finding, Findings, Granularity, Listing, Pair, PairReason, PastFinding, PastRun, SetupCosts,
    TestId,
};
use prio_techniques::technique;

/// Each id's letter is its file. Test `n` runs line `n` of the code, counted from 1.
const TESTS: [&str; 6] = ["a1", "a2", "b1", "b2", "c1", "c2"];
const SECONDS: [f64; 6] = [6.0, 5.0, 1.0, 4.0, 3.0, 2.0];

/// What a case says of the suite. By default all have passed, and nothing has changed.
#[derive(Default)]
struct Given {
    reached: &'static [&'static str],
    failed: &'static [&'static str],
    always_run: &'static [&'static str],
    findings: &'static [(&'static str, Finding, usize)],
    /// The first of these two has to run before the second.
    needs: Option<(&'static str, &'static str)>,
    last_order: Option<&'static [&'static str]>,
    ordered_by: Option<&'static str>,
    is_safer_unmoved: bool,
}

impl Rules for Given {
    fn always_runs(&self, test: &str) -> bool {
        self.always_run.contains(&test)
    }
}

impl Given {
    fn reaching(reached: &'static [&'static str]) -> Self {
        Self { reached, ..Self::default() }
    }

    fn listing(&self) -> Listing {
        let ids = TESTS.map(|id| TestId { file: Some(id[..1].into()), ..TestId::new(id) });
        Listing { ordered_by: self.ordered_by.map(String::from), ..Listing::of(ids) }
    }

    fn selection(&self) -> Selection {
        let mut old = String::new();
        let mut new = String::new();
        let mut observed = Observed::default();
        let mut candidates = Vec::new();
        for (line, test) in (1..).zip(TESTS) {
            old += &format!("def for_{test}(): return 0\n");
            new +=
                &format!("def for_{test}(): return {}\n", u8::from(self.reached.contains(&test)));
            observed.add_test(test, [Use::Enters("code.py".into(), line)]);
            let past =
                if self.failed.contains(&test) { Past::FailedLastTime } else { Past::Passed };
            candidates.push(Candidate::new(test, past));
        }
        let traces = observed.into_traces(&Texts::new([("code.py", old)]), self, None);
        let changes = traces.changes(&Texts::new([("code.py", new)]), None, self);
        decide(&traces, &changes, self).for_tests(&candidates, self)
    }

    fn memory(&self) -> Memory {
        let mut results = Vec::new();
        for (number, test) in TESTS.iter().enumerate() {
            let outcome =
                if self.failed.contains(test) { Outcome::Failed } else { Outcome::Passed };
            results.push(TestResult::new(number, SECONDS[number], outcome));
        }
        let mut memory = Memory::new();
        memory.learn(&Run::new("last", results));
        memory
    }

    fn evidence(&self) -> Evidence {
        let mut hints = vec![Hints::default(); TESTS.len()];
        for (hints, test) in hints.iter_mut().zip(TESTS) {
            hints.out_of_reach = !self.reached.contains(&test);
        }
        self.memory().evidence((0..TESTS.len()).map(Some)).with_hints(hints).unwrap()
    }

    fn findings(&self) -> Findings {
        let mut past = Vec::new();
        for &(test, finding, age) in self.findings {
            let run = PastRun { age, ..PastRun::default() };
            past.push(PastFinding { test: test.into(), finding, run });
        }
        Findings::new(past)
    }

    fn try_plan(&self, options: &Options) -> Result<Plan, prio_plan::Error> {
        let pair = self.needs.map(|(first, second)| Pair {
            first: first.into(),
            second: second.into(),
            reason: PairReason::SecondNeedsFirst,
        });
        let last_order: Option<Vec<String>> =
            self.last_order.map(|order| order.iter().map(|test| test.to_string()).collect());
        let inputs = PlanInputs {
            listing: &self.listing(),
            evidence: &self.evidence(),
            selection: &self.selection(),
            skipped_last: &[false; TESTS.len()],
            is_safer_unmoved: self.is_safer_unmoved,
            setup_costs: &SetupCosts::new(),
            pairs: pair.as_slice(),
            findings: &self.findings(),
            history: &History::default(),
            last_order: last_order.as_deref(),
        };
        plan(&inputs, options)
    }

    fn plan(&self, options: &Options) -> Plan {
        self.try_plan(options).unwrap()
    }

    fn scheduled(&self, options: &Options) -> String {
        self.plan(options).schedule.ids(&self.listing()).join(" ")
    }
}

/// The options that these flags of `prio run` stand for.
fn options(flags: &str) -> Options<'static> {
    let mut options = Options::default();
    for flag in flags.split_whitespace() {
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("--select", _) => options.select = true,
            ("--shadow", _) => options.shadow = true,
            ("--again", _) => options.again = true,
            ("--unit", "file") => options.smallest = Granularity::File,
            ("--budget", budget) => options.budget = Some(budget.parse().unwrap()),
            ("--catch", share) => options.catch = Some(share.parse().unwrap()),
            ("--shard", shard) => options.shard = Some(shard.parse().unwrap()),
            ("--technique", name) => options.technique = technique(name).unwrap(),
            _ => panic!("no such flag: {flag}"),
        }
    }
    options
}

struct Case {
    rule: &'static str,
    given: Given,
    flags: &'static str,
    runs: &'static str,
}

fn check(cases: &[Case]) {
    for Case { rule, given, flags, runs } in cases {
        assert_eq!(given.scheduled(&options(flags)), *runs, "{rule}");
    }
}

#[test]
fn the_order_starts_with_what_may_fail() {
    check(&[
        Case {
            rule: "what the change cannot reach keeps the runner's own order",
            given: Given::default(),
            flags: "",
            runs: "a1 a2 b1 b2 c1 c2",
        },
        Case {
            rule: "reached tests go first, the quickest of them first",
            given: Given::reaching(&["b2", "c2"]),
            flags: "",
            runs: "c2 b2 a1 a2 b1 c1",
        },
        Case {
            rule: "a quick failure goes before a quicker test that is reached",
            given: Given { failed: &["c2"], ..Given::reaching(&["b1"]) },
            flags: "",
            runs: "c2 b1 a1 a2 b2 c1",
        },
        Case {
            rule: "another technique's order stands as it is",
            given: Given::reaching(&["a1"]),
            flags: "--technique=fastest-first",
            runs: "b1 c2 c1 b2 a2 a1",
        },
        Case {
            rule: "a file moves whole on request",
            given: Given::reaching(&["c2"]),
            flags: "--unit=file",
            runs: "c1 c2 a1 a2 b1 b2",
        },
    ]);
}

#[test]
fn only_what_is_safe_to_move_is_moved() {
    check(&[
        Case {
            rule: "the user's flag keeps the order",
            given: Given { ordered_by: Some("--ff"), ..Given::reaching(&["c2"]) },
            flags: "",
            runs: "a1 a2 b1 b2 c1 c2",
        },
        Case {
            rule: "so does a quick suite that shares state",
            given: Given { is_safer_unmoved: true, ..Given::reaching(&["c2"]) },
            flags: "",
            runs: "a1 a2 b1 b2 c1 c2",
        },
        Case {
            rule: "a test brings the one that it needs",
            given: Given { needs: Some(("a2", "c2")), ..Given::reaching(&["c2"]) },
            flags: "--select",
            runs: "a2 c2",
        },
        Case {
            rule: "a test that needs its file brings that",
            given: Given {
                findings: &[("c2", Finding::NeedsItsFile, 50)],
                ..Given::reaching(&["c2"])
            },
            flags: "--select",
            runs: "c1 c2",
        },
        Case {
            rule: "a test that needs its place brings all before it",
            given: Given {
                findings: &[("b1", Finding::NeedsItsPlace, 50)],
                ..Given::reaching(&["b1"])
            },
            flags: "--select",
            runs: "a1 a2 b1 b2",
        },
    ]);
}

#[test]
fn limits_leave_out_only_what_they_must() {
    check(&[
        Case {
            rule: "no change selects nothing",
            given: Given::default(),
            flags: "--select",
            runs: "",
        },
        Case {
            rule: "a selection keeps the last failure and what always runs",
            given: Given { failed: &["b1"], always_run: &["a1"], ..Given::default() },
            flags: "--select",
            runs: "b1 a1",
        },
        Case {
            rule: "a budget keeps what fits",
            given: Given::default(),
            flags: "--technique=fastest-first --budget=6.5s",
            runs: "b1 c2 c1",
        },
        Case {
            rule: "what always runs comes off the budget",
            given: Given { always_run: &["a2"], ..Given::default() },
            flags: "--technique=fastest-first --budget=6.5s",
            runs: "b1 a2",
        },
        Case {
            rule: "a shadow runs the rest after the selection",
            given: Given::reaching(&["c1"]),
            flags: "--select --shadow",
            runs: "c1 a1 a2 b1 b2 c2",
        },
        Case {
            rule: "a repeat runs the last order and nothing else",
            given: Given { last_order: Some(&["c2", "gone", "a1"]), ..Given::reaching(&["b1"]) },
            flags: "--again",
            runs: "c2 a1",
        },
    ]);
}

#[test]
fn each_test_is_in_one_list_and_shards_partition_what_runs() {
    let given = Given::reaching(&["a1", "b1", "c1", "c2"]);
    let mut ran = Vec::new();
    let mut fingerprints = Vec::new();
    for shard in ["1/3", "2/3", "3/3"] {
        let plan = given.plan(&options(&format!("--select --shard={shard}")));
        let mut listed: Vec<&str> = plan.all_tests().map(|test| test.id.as_str()).collect();
        listed.sort_unstable();
        assert_eq!(listed, TESTS);
        ran.extend(plan.tests.into_iter().map(|test| test.id));
        fingerprints.push(plan.fingerprint);
    }
    ran.sort_unstable();
    assert_eq!(ran, given.reached);
    fingerprints.dedup();
    assert_eq!(fingerprints.len(), 1);
}

#[test]
fn a_second_try_is_widened_towards_the_plain_command() {
    let given = Given::reaching(&["c2", "b2"]);
    let first = given.plan(&options("--select"));
    assert_eq!(first.tests_in_own_place, 0);
    let cases = [
        (Extent::Planned, "c2 b2", 4),
        (Extent::WholeFiles, "b1 b2 c1 c2", 2),
        (Extent::Everything, "a1 a2 b1 b2 c1 c2", 0),
    ];
    for (extent, runs, left_out) in cases {
        let mut retry = Retry::as_before(&given.listing(), &first, false);
        retry.extent = extent;
        let second = given.plan(&Options { retry: Some(&retry), ..options("--select") });
        assert_eq!(second.schedule.ids(&given.listing()).join(" "), runs);
        assert_eq!(second.left_out.len(), left_out);
        assert_eq!(second.extent, extent);
    }
}

#[test]
fn no_test_is_in_its_own_place_while_files_are_left_unloaded() {
    let given = Given::reaching(&["a1"]);
    assert_eq!(given.plan(&options("--select")).tests_in_own_place, 1);
    let unloaded = Options { has_unloaded_files: true, ..options("--select") };
    assert_eq!(given.plan(&unloaded).tests_in_own_place, 0);
}

#[test]
fn a_reason_says_what_keeps_a_test_or_leaves_it_out() {
    let plan = Given::reaching(&["b1"]).plan(&options("--select"));
    assert!(plan.tests[0].reason.starts_with("`for_b1` changed"), "{}", plan.tests[0].reason);
    assert!(plan.left_out[0].reason.starts_with("not selected"), "{}", plan.left_out[0].reason);
}

#[test]
fn a_plan_says_what_it_rests_on_and_what_it_could_not_do() {
    let nothing = Given::default();
    assert_eq!(nothing.plan(&options("--again")).warnings, [Warning::NoOrderToRepeat]);
    let shorter = Given { last_order: Some(&["a1", "gone"]), ..Given::default() };
    assert_eq!(shorter.plan(&options("--again")).warnings, [Warning::LacksTests(1)]);

    let findings = &[("a1", Finding::NeedsItsFile, 1), ("c2", Finding::NeedsItsFile, 0)];
    let fragile = Given { findings, ..Given::default() };
    assert_eq!(fragile.plan(&options("")).notes, [Note::KeepsOwnOrder]);

    let without_history = nothing.plan(&options("--catch=95%"));
    assert!(matches!(&without_history.notes[..], [Note::Catch(catch)] if catch.budget.is_none()));
    assert!(without_history.left_out.is_empty());

    let lacking = nothing.try_plan(&options("--technique=st-total"));
    assert!(matches!(lacking, Err(prio_plan::Error::Missing { .. })));
}
