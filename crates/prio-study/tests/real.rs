//! The study of real faults, against answers that were worked out by hand or with SciPy.

use approx::assert_abs_diff_eq;
use prio_core::{
    Costs, Coverage, Evidence, FaultReport, Faults, Level, Matrix, Release, Subject, Suite,
    Version, Weights,
};
use prio_study::Scoreboard;
use prio_study::real::{Measure, Prediction, RealStudy, Reranking, forecasts};
use prio_study::stats::Ratio;

fn report(fault: &str, fixed: i64, severity: f64, files: &[&str]) -> FaultReport {
    FaultReport::new(fault, fixed, severity, files.iter().map(|&it| it.into()).collect()).unwrap()
}

/// Tests of cost 3, 2 and 5 each cover one function. The first finds `grave`, and the second `mild`.
fn subject(severities: [f64; 2]) -> Subject {
    let covers = Coverage::new(Matrix::from_rows(3, [[0], [1], [2]]).unwrap());
    let evidence = Evidence::new(Costs::new([3.0, 2.0, 5.0]).unwrap());
    let evidence = evidence.with_coverage(Level::Function, covers).unwrap();
    let detections = Matrix::from_rows(2, [vec![0], vec![1], vec![]]).unwrap();
    let faults = Faults::new(detections, Weights::new(severities).unwrap()).unwrap();
    let functions = ["src/A.java::A.f", "src/B.java::B.f", "src/NotA.java::NotA.f"];
    let release = Release::new("1", ["a", "b", "c"].into_iter().collect(), evidence)
        .unwrap()
        .with_functions(functions.into_iter().collect())
        .with_faults(["grave", "mild"].into_iter().collect(), faults, vec![None; 2])
        .unwrap();
    let mut subject = Subject::new("s", release);
    subject.push_version(Version::new("v", 0, vec![0, 1])).unwrap();
    subject.push_suite(Suite::new("ignored", ["c"].into_iter().collect()));
    subject
}

fn score(subject: &Subject, measure: Measure, technique: &str) -> Option<f64> {
    RealStudy::new(subject).run().unwrap().board(measure).mean(technique)
}

#[test]
fn each_measure_scores_the_whole_suite_with_its_own_costs_and_severities() {
    let subject = subject([5.0, 2.0]);
    // As given, the faults show at 1.5 and 4 of 10, or at equal costs at 0.5 and 1.5 of 3.
    for (measure, expected) in [
        (Measure::APFD, (2.5 + 1.5) / 6.0),
        (Measure::COSTS, (8.5 + 6.0) / 20.0),
        (Measure::SEVERITIES, (5.0 * 2.5 + 2.0 * 1.5) / 21.0),
        (Measure::SEVERITIES_EXPONENTIAL, (16.0 * 2.5 + 2.0 * 1.5) / 54.0),
        (Measure::REAL, (5.0 * 8.5 + 2.0 * 6.0) / 70.0),
        (Measure::REAL_EXPONENTIAL, (16.0 * 8.5 + 2.0 * 6.0) / 180.0),
    ] {
        let found = score(&subject, measure, "original").unwrap();
        assert_abs_diff_eq!(found, expected, epsilon = 1e-12);
    }
    let cheapest_first = score(&subject, Measure::APFD_OF_REAL_ORDERS, "fastest-first");
    assert_abs_diff_eq!(cheapest_first.unwrap(), (1.5 + 2.5) / 6.0, epsilon = 1e-12);
    assert_eq!(score(&subject, Measure::LEARNT, "fn-total"), None);
}

#[test]
fn severities_that_are_not_levels_have_no_exponential_scale() {
    let subject = subject([5000.0, 2.0]);
    assert!(score(&subject, Measure::REAL, "original").is_some());
    assert_eq!(score(&subject, Measure::REAL_EXPONENTIAL, "original"), None);
}

#[test]
fn criticality_is_learnt_only_from_fixes_before_all_of_the_versions() {
    let grave_first = (5.0 * 8.5 + 2.0 * 6.0) / 70.0;
    let cheapest_first = (2.0 * 9.0 + 5.0 * 6.5) / 70.0;
    // Once they count, A is worth (6 + 3.5) / 2 for a cost of 3, and B (1 + 3.5) / 2 for 2.
    for (fixed, learnt) in [(9, grave_first), (10, cheapest_first), (15, cheapest_first)] {
        let subject = subject([5.0, 2.0]).with_reports(vec![
            report("mild", 20, 2.0, &["B.java"]),
            report("grave", 10, 5.0, &["A.java"]),
            report("x", fixed, 6.0, &["A.java"]),
            report("y", fixed, 1.0, &["B.java"]),
        ]);
        for (measure, expected) in [
            (Measure::REAL, cheapest_first),
            (Measure::LEARNT, learnt),
            (Measure::ORACLE, grave_first),
        ] {
            let found = score(&subject, measure, "fn-total").unwrap();
            assert_abs_diff_eq!(found, expected, epsilon = 1e-12);
        }
    }
}

#[test]
fn a_forecast_sees_only_strictly_earlier_fixes() {
    let reports = [
        report("last", 3, 4.0, &["A", "new"]),
        report("first", 1, 5.0, &["A"]),
        report("at once", 1, 5.0, &["A"]),
        report("elsewhere", 2, 2.0, &["B"]),
    ];
    let [only] = forecasts(&reports)[..] else { panic!("only one fault follows another") };
    assert_eq!((only.fault, only.by_program), ("last", 4.0));
    assert_abs_diff_eq!(only.by_file, ((5.0 + 5.0 + 4.0) / 3.0 + 4.0) / 2.0, epsilon = 1e-12);
}

#[test]
fn the_permutation_test_is_close_to_the_exact_one() {
    let mut reports = Vec::new();
    for (fixed, severity) in (0..).zip([5.0, 2.0, 4.0, 2.0, 5.0, 2.0, 4.0, 4.0]) {
        reports.push(report("", fixed, severity, &[if fixed % 2 == 0 { "A" } else { "B" }]));
    }
    // From NumPy. Of the 560 arrangements of these severities, 5 have as much skill.
    let found = Prediction::of(&[&reports], 1).unwrap();
    assert_eq!((found.reported, found.forecast), (8, 6));
    assert_abs_diff_eq!(found.skill, 0.502_002_817, epsilon = 1e-8);
    assert_abs_diff_eq!(found.error_by_file, 0.884_284_774, epsilon = 1e-8);
    assert_abs_diff_eq!(found.error_by_program, 1.253_079_728, epsilon = 1e-8);
    assert_abs_diff_eq!(found.p, 5.0 / 560.0, epsilon = 0.004);
}

#[test]
fn equal_severities_leave_nothing_to_predict() {
    let reports = [1, 2, 3].map(|fixed| report("", fixed, 4.0, &["A"]));
    assert_eq!(Prediction::of(&[&reports], 1), None);
}

fn board(scores: [f64; 5]) -> Scoreboard {
    let mut board = Scoreboard::new();
    board.push("v", ["a", "b", "c", "d", "e"].into_iter().zip(scores).chain([("optimal", 1.0)]));
    board
}

#[test]
fn a_reranking_counts_swaps_and_has_scipys_tau() {
    let first = board([0.9, 0.8, 0.8, 0.5, 0.795]);
    let found = Reranking::between(&first, &board([0.7, 0.9, 0.6, 0.4, 0.605])).unwrap();
    assert_eq!(found.winners, ["a", "b"]);
    assert_eq!((found.pairs, found.swapped, found.clearly_swapped), (10, 2, 1));
    assert_abs_diff_eq!(found.tau.unwrap(), 0.527_046_277, epsilon = 1e-8);
    assert_abs_diff_eq!(found.shift, -0.59 / 5.0, epsilon = 1e-12);
    assert_abs_diff_eq!(found.distance, 0.79 / 5.0, epsilon = 1e-12);

    let shared_lead = Reranking::between(&board([0.9; 5]), &board([0.1, 0.2, 0.3, 0.4, 0.5]));
    assert!(!shared_lead.unwrap().changes_the_winner());
}

#[test]
fn a_ratio_has_the_interval_of_the_delta_method() {
    // From NumPy's covariances and SciPy's t.
    let pairs = [(0.02, 0.05), (0.05, 0.06), (0.01, 0.04), (0.10, 0.12), (0.04, 0.11)];
    let found = Ratio::of(&pairs).unwrap();
    assert_abs_diff_eq!(found.ratio, 0.22 / 0.38, epsilon = 1e-12);
    assert_abs_diff_eq!(
        found.interval.unwrap()[..],
        [0.309_058_7, 1.084_519_1][..],
        epsilon = 1e-6
    );
    assert_eq!(Ratio::of(&[(1.0, 0.0)]), None);
}
