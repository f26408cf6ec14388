//! The commands on the real programs beside the checkout.

use std::fs;
use std::path::{Path, PathBuf};

use prio_core::{Level, Matrix, Step, Subject, Suite, Version};
use prio_techniques::{Contender, REDUCERS, RISK, TECHNIQUES, technique};
use prio_tests::{Sandbox, root, shared};

fn folders() -> Vec<PathBuf> {
    let entries = fs::read_dir(shared("subjects")).unwrap();
    let mut folders = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    folders.retain(|path| path.is_dir());
    assert!(!folders.is_empty());
    folders
}

/// Judged by the subject's files and the technique's name alone.
fn has_evidence(folder: &Path, version: Option<&Version>, technique: &str) -> bool {
    match technique.split_once('-') {
        Some((_, "changed-addtl")) => version.is_some(),
        // Their tests have only numbers.
        _ if technique.ends_with("bm25") => false,
        Some(("st", _)) => folder.join("coverage/statement.tsv").exists(),
        Some(("br", _)) => folder.join("coverage/branch.tsv").exists(),
        Some(("fn", rest)) => {
            let lacks_index = rest.starts_with("fi") && !folder.join("fault-index.tsv").exists();
            folder.join("coverage/function.tsv").exists() && !lacks_index
        }
        Some(("recently" | "pytest" | "lrts", _)) => false,
        _ => {
            folder.join("coverage").exists() || !["art", "genetic", "fast-pw"].contains(&technique)
        }
    }
}

fn detects_a_fault(subject: &Subject, suite: &Suite, version: Option<&Version>) -> bool {
    let faults = subject.step(Some(suite), version).faults;
    faults.is_some_and(|faults| faults.undetected().len() < faults.count())
}

fn covered_elements(matrix: &Matrix) -> Vec<bool> {
    matrix.column_counts().into_iter().map(|count| count > 0).collect()
}

fn mean_apfdc(contender: Contender, steps: &[Step]) -> f64 {
    let mut scores = Vec::new();
    for step in steps {
        let faults = step.faults.as_ref().unwrap();
        scores.extend(contender.score(&step.evidence, faults, 0).unwrap().apfdc);
    }
    prio_study::stats::mean(scores).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_subject_is_ordered_and_scored_by_each_technique_that_it_has_the_evidence_for() {
    let sandbox = Sandbox::new();
    for folder in folders() {
        let subject = prio_formats::read_subject(&folder).unwrap().value;
        let version = subject.versions().first();
        let mut place = vec![folder.to_str().unwrap()];
        if let Some(version) = version {
            place.extend(["--version", &version.name]);
        }
        let mut names = Vec::from_iter(TECHNIQUES.iter().map(|technique| technique.name()));
        names.retain(|name| has_evidence(&folder, version, name));

        let mut line = [&["score", "--json"], &place[..]].concat();
        // The searches take long on a pool of thousands.
        let suite = subject.suites().iter().find(|suite| detects_a_fault(&subject, suite, version));
        if let Some(suite) = suite {
            line.extend(["--suite", &suite.name]);
        }
        let scores = sandbox.prio(&line).json();
        let scored = scores["scores"].as_array().unwrap().iter().filter(|it| it["apfdc"].is_f64());
        assert!(
            scored
                .map(|it| it["technique"].as_str().unwrap())
                .eq(names.iter().copied().chain(["optimal"])),
            "{folder:?}"
        );
        for name in names.into_iter().filter(|it| technique(it).unwrap().scales_to_large_suites()) {
            let line = [&["order", "--technique", name], &place[..]].concat();
            let tests = sandbox.prio(&line).ok().lines().count();
            assert_eq!(tests, subject.latest_release().tests().len(), "{name} on {folder:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn reduction_keeps_the_coverage_of_every_subject() {
    for folder in folders() {
        let subject = prio_formats::read_subject(&folder).unwrap().value;
        let evidence = subject.latest_release().evidence();
        for &level in Level::ALL {
            let Some(coverage) = evidence.coverage(level) else { continue };
            for reducer in REDUCERS {
                let subset = reducer.reduce(evidence, level).unwrap();
                assert!(!subset.left_out().is_empty());
                let kept = coverage.matrix().select_rows(subset.kept());
                assert_eq!(covered_elements(&kept), covered_elements(coverage.matrix()));
            }
        }
    }
}

#[test]
fn on_marshmallow_risk_closes_half_the_gap_between_the_papers_techniques_and_optimal() {
    let subject = prio_formats::read_subject(root().join("data/marshmallow")).unwrap().value;
    let suites = subject.suites().iter().take(10);
    let steps: Vec<_> = suites
        .flat_map(|suite| subject.versions().iter().map(|it| subject.step(Some(suite), Some(it))))
        .collect();
    let mut best: f64 = 0.0;
    for name in ["st-addtl", "fn-addtl", "fn-fi-addtl", "fn-total"] {
        best = best.max(mean_apfdc(Contender::named(name).unwrap(), &steps));
    }
    let risk = mean_apfdc(Contender::Technique(RISK), &steps);
    let optimal = mean_apfdc(Contender::Optimal, &steps);
    assert!(risk - best >= (optimal - best) / 2.0, "{best} {risk} {optimal}");
}
