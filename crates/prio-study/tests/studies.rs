//! Both studies on subjects that are small enough to work out by hand.

use std::sync::Mutex;

use approx::assert_abs_diff_eq;
use prio_core::{
    Change, Costs, Coverage, Evidence, Faults, Ids, Level, Matrix, Order, Release, Subject, Suite,
    Version,
};
use prio_costmodels::Verdict;
use prio_study::{
    Analysis, CaseStudy, Combination, CostDistribution, Error, Experiment, Experiments,
    SeverityDistribution,
};
use prio_techniques::{MissingEvidence, Technique, technique};

const MEASURED: Combination =
    Combination::new(CostDistribution::Measured, SeverityDistribution::Unit);

/// Tests `a` to `d` cost 1, 2, 3 and 6. `a` and `b` cover function 0, and `c` and `d` function 1.
/// Fault 0 lies in function 0 and only `b` detects it; fault 1 lies in 1 and only `d` does.
fn release() -> Release {
    let covers = Matrix::from_rows(2, [[0], [0], [1], [1]]).unwrap();
    let evidence = Evidence::new(Costs::new([1.0, 2.0, 3.0, 6.0]).unwrap());
    let evidence = evidence.with_coverage(Level::Function, Coverage::new(covers)).unwrap();
    let detects = Matrix::from_rows(2, [vec![], vec![0], vec![], vec![1]]).unwrap();
    Release::new("small", Ids::from_iter(["a", "b", "c", "d"]), evidence)
        .unwrap()
        .with_faults(
            Ids::from_iter(["0", "1"]),
            Faults::equally_severe(detects),
            vec![Some(0), Some(1)],
        )
        .unwrap()
}

/// Three versions, which each change function 0: with fault 0, with fault 1, and with both.
fn subject(suites: &[&[&str]]) -> Subject {
    let mut subject = Subject::new("small", release());
    for suite in suites {
        subject.push_suite(Suite::new(suite.concat(), suite.iter().collect()));
    }
    for faults in [vec![0], vec![1], vec![0, 1]] {
        let mut version = Version::new(format!("{faults:?}"), 0, faults);
        version.change = Some(Change::new(vec![0]));
        subject.push_version(version).unwrap();
    }
    subject
}

const WHOLE: &[&str] = &["a", "b", "c", "d"];

/// Keeps the evidence that it is shown.
#[derive(Default)]
struct Spy(Mutex<Vec<Evidence>>);

impl Spy {
    fn changes_seen(&self) -> usize {
        self.0.lock().unwrap().iter().filter(|evidence| evidence.change().is_some()).count()
    }
}

impl Technique for Spy {
    fn name(&self) -> &str {
        "spy"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        self.0.lock().unwrap().push(evidence.clone());
        Ok(Order::original(evidence.test_count()))
    }
}

#[test]
fn measured_costs_give_the_apfdc_of_equation_1() {
    let subject = subject(&[WHOLE]);
    let study = CaseStudy::new(&subject).technique(technique("original").unwrap()).optimal();
    let observations = study.run().unwrap();
    assert_eq!(observations.iter().len(), 3 * 12 * 4);
    // `b` has half run after 5 of 12 in a, c, b, d; after 2 in the suite's order; after 1 at best.
    for (technique, spent) in [("fn-addtl", 5.0), ("original", 2.0), ("optimal", 1.0)] {
        let first_version = observations.by_case(MEASURED, technique)[0].unwrap();
        assert_abs_diff_eq!(first_version, 1.0 - spent / 12.0, epsilon = 1e-12);
    }
}

#[test]
fn a_suite_that_detects_nothing_is_kept_as_undefined_and_left_out_of_means() {
    let subject = subject(&[&["b"]]);
    let observations = CaseStudy::new(&subject).run().unwrap();
    assert_eq!(observations.by_case(Combination::UNIT, "random"), [Some(0.5), None, Some(0.5)]);
    assert_eq!(observations.mean(Combination::UNIT, "random"), Some(0.5));
    assert_eq!(Analysis::of(&observations).means[0].defined, 2);
}

#[test]
fn an_added_technique_moves_no_other_and_shares_the_shuffle() {
    let subject = subject(&[WHOLE; 8]);
    let spy = Spy::default();
    let plain = CaseStudy::new(&subject).run().unwrap();
    let added = CaseStudy::new(&subject).technique(&spy).run().unwrap();
    assert!(plain.iter().eq(added.iter().filter(|it| it.technique != "spy")));
    assert_eq!(added.by_case(MEASURED, "spy"), added.by_case(MEASURED, "random"));
    let reseeded = CaseStudy::new(&subject).seed(2).run().unwrap();
    assert_ne!(plain.by_case(MEASURED, "random"), reseeded.by_case(MEASURED, "random"));
}

#[test]
fn a_faults_severity_is_the_criticality_that_the_technique_sees() {
    let subject = subject(&[&["b", "d"][..]; 8]);
    let spy = Spy::default();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let observations =
        one_thread.install(|| CaseStudy::new(&subject).technique(&spy).run()).unwrap();
    let observed = observations.iter().filter(|it| it.technique == "spy");
    let mut unequal = 0;
    for (observation, seen) in observed.zip(spy.0.lock().unwrap().iter()) {
        if observation.version == "[0, 1]" {
            let covers = seen.coverage(Level::Function).unwrap().matrix();
            let weights = [0, 1].map(|test| seen.criticality(covers.row(test).next().unwrap()));
            let first = seen.costs()[0];
            let second = seen.costs()[1];
            let area = weights[0] * (first / 2.0 + second) + weights[1] * second / 2.0;
            let expected = area / (first + second) / (weights[0] + weights[1]);
            assert_abs_diff_eq!(observation.apfdc.unwrap(), expected, epsilon = 1e-12);
            unequal += usize::from(weights[0] != weights[1]);
        }
    }
    assert!(unequal > 0);
}

#[test]
fn the_change_can_be_withheld() {
    let subject = subject(&[WHOLE]);
    let told = Spy::default();
    let untold = Spy::default();
    CaseStudy::new(&subject).technique(&told).run().unwrap();
    CaseStudy::new(&subject).technique(&untold).without_change().run().unwrap();
    assert_eq!((told.changes_seen(), untold.changes_seen()), (36, 0));
}

#[test]
fn what_a_subject_lacks_is_drawn_or_left_out_with_a_note() {
    let observations = CaseStudy::new(&Subject::new("bare", release())).run().unwrap();
    assert_eq!((observations.suites().len(), observations.versions().len()), (50, 10));
    assert_eq!(observations.techniques(), ["random", "fn-addtl"]);
    let notes = observations.notes().join("\n");
    for said in ["no suites", "no versions", "`st-addtl` needs", "`fn-fi-addtl` needs"] {
        assert!(notes.contains(said), "{notes}");
    }
}

#[test]
fn a_subject_with_nothing_to_find_is_refused() {
    let unknown = Release::new("", Ids::from_iter(["a"]), Evidence::new(Costs::unit(1))).unwrap();
    assert_eq!(CaseStudy::new(&Subject::new("", unknown)).run(), Err(Error::FaultsUnknown));
    assert_eq!(CaseStudy::new(&subject(&[&["a", "c"]])).run(), Err(Error::NothingDetected));
}

#[track_caller]
fn assert_savings(experiment: &Experiment, price: usize, expected: &[f64]) {
    let savings = experiment.by_version(|trial| trial.assessments[price].savings());
    assert_abs_diff_eq!(&savings[..], expected, epsilon = 1e-9);
}

#[test]
fn the_experiments_count_in_mean_test_costs() {
    let experiments = Experiments::run(&subject(&[]), 1).unwrap();
    // The mean cost is 3. Selection drops `c` and `d`, and so misses fault 1.
    assert_savings(&experiments.selection.unwrap(), 1, &[2.96, -97.04, -97.04]);
    // Reduction drops `b` and `d` for three runs, and misses four faults in them.
    let reduction = experiments.reduction.unwrap();
    assert_savings(&reduction, 2, &[8.0 - 4000.0]);
    assert!(matches!(reduction.verdict(), Verdict::PaysBelow(it) if (it - 2.0).abs() < 1e-9));
    // Random waits 7 for fault 0 and 9 for fault 1. The best orders wait 2, 6, and 2 + 8.
    assert_savings(&experiments.prioritization[2], 1, &[50.0 / 3.0 - 4.0, 6.0, 16.0]);
}
