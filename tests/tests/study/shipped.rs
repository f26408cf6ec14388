//! Each paper's study on its own program, and the series of real regressions.

use prio_tests::{Sandbox, root};
use serde_json::Value;

use crate::{assert_complete, claim, rows};

fn study(name: &str, seeds: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    let subject = root().join("data").join(name);
    let line = ["study", subject.to_str().unwrap(), "--out", "out", "--seeds", seeds, "--json"];
    let summary = sandbox.prio(&line).json();
    assert_complete(&sandbox);
    (sandbox, summary)
}

/// The place of the finding that starts with these words.
fn finding(summary: &Value, start: &str) -> usize {
    let mut findings = summary["findings"].as_array().unwrap().iter();
    findings.position(|finding| finding.as_str().unwrap().starts_with(start)).unwrap()
}

#[test]
fn space_has_real_faults_and_says_which_verdicts_turn_with_the_seed() {
    let (sandbox, summary) = study("space", "4");
    assert_eq!(rows(sandbox.path().join("out/observations.csv")).len(), 18_000);
    assert!(summary["findings"][0].as_str().unwrap().starts_with("The faults are real."));
    let mut turning = 0;
    for claim in summary["claims"].as_array().unwrap() {
        let by_seed = claim["by_seed"].as_array().unwrap();
        let turns = by_seed.iter().any(|it| it["outcome"] != claim["outcome"]);
        assert_eq!(claim["found"].as_str().unwrap().contains("turns with the seed"), turns);
        turning += usize::from(turns);
    }
    assert!(turning > 0);
}

#[test]
fn on_bash_selection_turns_into_a_loss_and_both_orderings_get_their_break_even() {
    let (_, summary) = study("bash", "0");
    assert_eq!(claim(&summary, "some of those savings are really losses")["outcome"], "holds");
    assert_eq!(finding(&summary, "Selecting tests"), 1);
    let total = finding(&summary, "Ordering with `fn-total`");
    assert!(total < finding(&summary, "Ordering with `fn-addtl`"));

    let tautology = claim(&summary, "rank alike at every ratio");
    assert!(tautology["by_definition"] == true && tautology["outcome"] == "untested");
}

#[test]
fn starlette_has_real_faults_costs_and_changes() {
    let subject = prio_formats::read_subject(root().join("data/starlette")).unwrap().value;
    assert_eq!(subject.provenance().faults, Some(prio_core::FaultOrigin::Real));
    assert_eq!(subject.versions().len(), 13);
    for version in subject.versions() {
        let step = subject.step(None, Some(version));
        assert!(subject.releases()[version.release].has_costs());
        assert!(step.evidence.change().is_some() && step.faults.unwrap().undetected().is_empty());
    }
}
