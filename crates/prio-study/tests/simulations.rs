//! The simulated subjects have the shapes that the papers publish.

use approx::assert_abs_diff_eq;
use prio_core::{Evidence, Level, Subject};
use prio_study::{Simulation, draw_suites};

fn covered(evidence: &Evidence, level: Level) -> Vec<bool> {
    let counts = evidence.coverage(level).unwrap().matrix().column_counts();
    counts.into_iter().map(|count| count > 0).collect()
}

fn assert_detection_needs_reach(subject: &Subject) {
    for release in subject.releases() {
        let faults = release.faults().unwrap();
        let functions = release.fault_functions();
        let covers = release.evidence().coverage(Level::Function).unwrap().matrix();
        assert_eq!(faults.undetected(), [0; 0]);
        for test in 0..covers.rows() {
            for fault in faults.detections().row(test) {
                assert!(covers.contains(test, functions[fault].unwrap()));
            }
        }
    }
}

#[test]
fn space_has_the_published_suites_and_versions() {
    let space = Simulation::Space.subject();
    assert!(space.is_simulated());
    assert_eq!(space.latest_release().functions().len(), 136);
    assert_eq!(space.suites().len(), 50);
    let all = covered(space.latest_release().evidence(), Level::Branch);
    for suite in space.suites() {
        assert!((148..=166).contains(&suite.tests.len()));
        let step = space.step(Some(suite), space.versions().first());
        assert_eq!(covered(&step.evidence, Level::Branch), all);
    }
    let mut faults: Vec<usize> = space.versions().iter().map(|it| it.faults.len()).collect();
    faults.sort_unstable();
    assert_eq!((faults.len(), faults[0], faults[9], faults.iter().sum()), (10, 1, 8, 33));
    assert_detection_needs_reach(&space);
}

#[test]
fn bash_follows_table_1() {
    let bash = Simulation::Bash.subject();
    let faults: Vec<usize> = bash.versions().iter().map(|it| it.faults.len()).collect();
    assert_eq!(faults, [9, 7, 7, 3, 9, 5, 6, 7, 5]);
    let changed = bash.versions().iter().map(|it| it.change.as_ref().unwrap().functions.len());
    assert_eq!(changed.collect::<Vec<_>>(), [296, 44, 296, 12, 188, 339, 447, 40, 27]);
    for release in bash.releases() {
        let covered = covered(release.evidence(), Level::Function);
        let share = covered.iter().filter(|&&it| it).count() as f64 / covered.len() as f64;
        assert_abs_diff_eq!(share, 0.64, epsilon = 0.001);
        assert_eq!(release.tests().len(), 1168);
    }
    assert_detection_needs_reach(&bash);
}

#[test]
fn a_drawn_suite_is_adequate_in_every_release_of_a_series() {
    let bash = Simulation::Bash.subject();
    let suites = draw_suites(&bash, 2, 1);
    assert_ne!(suites[0].tests, suites[1].tests);
    for version in bash.versions() {
        let part = bash.step(suites.first(), Some(version));
        let whole = bash.step(None, Some(version));
        assert!(part.tests.len() < whole.tests.len() / 4);
        assert_eq!(
            covered(&part.evidence, Level::Function),
            covered(&whole.evidence, Level::Function)
        );
    }
}
