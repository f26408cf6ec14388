//! APFD, APFDc and delay, for one order and as the exact mean over all orders.
//!
//! Every function here panics unless its arguments describe suites of one size.

use crate::{Costs, Faults, Order};

/// The wait for one fault that the suite detects.
struct Wait {
    severity: f64,
    /// The cost spent before the first test that detects it.
    before: f64,
    /// The cost of that test.
    during: f64,
    found: bool,
}

impl Wait {
    /// The share of `suite_cost` that is still to spend halfway through the detecting test.
    fn share_left(&self, suite_cost: f64) -> f64 {
        (suite_cost - self.before - self.during / 2.0).max(0.0) / suite_cost
    }
}

fn waits(order: &Order, costs: &Costs, faults: &Faults) -> Vec<Wait> {
    assert_eq!(order.suite_size(), costs.len(), "the order is of another suite");
    let detectors = count_detectors(costs, faults);
    let mut first = vec![None; faults.count()];
    let mut spent = 0.0;
    for &test in order.iter() {
        for fault in faults.detections().row(test) {
            first[fault].get_or_insert((spent, costs[test]));
        }
        spent += costs[test];
    }
    let whole_suite = (costs.total(), 0.0);
    (0..faults.count())
        .filter(|&fault| detectors[fault] > 0)
        .map(|fault| {
            let (before, during) = first[fault].unwrap_or(whole_suite);
            let found = first[fault].is_some();
            Wait { severity: faults.severities()[fault], before, during, found }
        })
        .collect()
}

/// In a random order, a test that misses a fault precedes all *k* that detect it with
/// probability 1 / (*k* + 1), and each of the *k* is equally likely to be the first.
fn random_waits(costs: &Costs, faults: &Faults) -> Vec<Wait> {
    let detectors = count_detectors(costs, faults);
    let mut detectors_cost = vec![0.0; faults.count()];
    for (test, cost) in costs.iter().enumerate() {
        faults.detections().row(test).for_each(|fault| detectors_cost[fault] += cost);
    }
    let total = costs.total();
    (0..faults.count())
        .filter(|&fault| detectors[fault] > 0)
        .map(|fault| Wait {
            severity: faults.severities()[fault],
            before: (total - detectors_cost[fault]) / (detectors[fault] + 1) as f64,
            during: detectors_cost[fault] / detectors[fault] as f64,
            found: true,
        })
        .collect()
}

fn count_detectors(costs: &Costs, faults: &Faults) -> Vec<usize> {
    assert_eq!(faults.detections().rows(), costs.len(), "the faults are of another suite");
    faults.detections().column_counts()
}

/// The two axes' lengths, if both have one.
fn axes(waits: &[Wait], costs: &Costs) -> Option<(f64, f64)> {
    let cost = costs.total();
    let severity = waits.iter().map(|wait| wait.severity).sum();
    (cost > 0.0 && severity > 0.0).then_some((cost, severity))
}

fn area(waits: &[Wait], costs: &Costs) -> Option<f64> {
    let (cost, severity) = axes(waits, costs)?;
    Some(waits.iter().map(|wait| wait.severity * wait.share_left(cost)).sum::<f64>() / severity)
}

fn total_wait(waits: &[Wait]) -> Option<f64> {
    waits.iter().map(|wait| wait.severity * (wait.before + wait.during)).reduce(|a, b| a + b)
}

fn unweighted(faults: &Faults) -> (Costs, Faults) {
    let detections = faults.detections().clone();
    (Costs::unit(detections.rows()), Faults::equally_severe(detections))
}

/// The area under the curve of severity found against cost spent, from 0 to 1 (Elbaum et al. 2001,
/// eq. 1).
///
/// A fault that no test of the suite detects is left out. An order that holds part of the suite is
/// scored on the whole suite's cost, and a fault that it misses earns nothing. `None` when there is
/// no severity to find or no cost to spend.
///
/// # Panics
///
/// If the arguments describe suites of different sizes, as do the other metrics.
pub fn apfdc(order: &Order, costs: &Costs, faults: &Faults) -> Option<f64> {
    area(&waits(order, costs, faults), costs)
}

/// [`apfdc`] with every cost and severity 1.
pub fn apfd(order: &Order, faults: &Faults) -> Option<f64> {
    let (costs, faults) = unweighted(faults);
    apfdc(order, &costs, &faults)
}

/// What waiting for the faults costs under `order`: each fault's severity times the cost spent
/// until the end of the first test that detects it (Malishevsky et al. 2002, eq. 31 to 33).
///
/// A fault that the order misses waits for the whole suite. `None` when the suite detects no fault.
pub fn delay(order: &Order, costs: &Costs, faults: &Faults) -> Option<f64> {
    total_wait(&waits(order, costs, faults))
}

/// The cost spent until the end of the first test that detects any fault, if there is one.
pub fn time_to_first_fault(order: &Order, costs: &Costs, faults: &Faults) -> Option<f64> {
    let found = waits(order, costs, faults).into_iter().filter(|wait| wait.found);
    found.map(|wait| wait.before + wait.during).reduce(f64::min)
}

/// The exact mean of [`apfdc`] over all orders of the suite.
pub fn random_apfdc(costs: &Costs, faults: &Faults) -> Option<f64> {
    area(&random_waits(costs, faults), costs)
}

/// The exact mean of [`apfd`] over all orders of the suite.
pub fn random_apfd(faults: &Faults) -> Option<f64> {
    let (costs, faults) = unweighted(faults);
    random_apfdc(&costs, &faults)
}

/// The exact mean of [`delay`] over all orders of the suite (2002, eq. 35).
pub fn random_delay(costs: &Costs, faults: &Faults) -> Option<f64> {
    total_wait(&random_waits(costs, faults))
}

/// The corners of the curve whose area is [`apfdc`], as (share of cost spent, share of severity
/// found), from 0 to 1 on the cost axis.
pub fn detection_curve(order: &Order, costs: &Costs, faults: &Faults) -> Option<Vec<(f64, f64)>> {
    let mut waits = waits(order, costs, faults);
    let (cost, severity) = axes(&waits, costs)?;
    waits.retain(|wait| wait.found);
    waits.sort_by(|a, b| a.before.total_cmp(&b.before).then(a.during.total_cmp(&b.during)));
    let mut corners = vec![(0.0, 0.0)];
    let mut found = 0.0;
    for by_one_test in waits.chunk_by(|a, b| (a.before, a.during) == (b.before, b.during)) {
        let Wait { before, during, .. } = by_one_test[0];
        corners.push((before / cost, found / severity));
        found += by_one_test.iter().map(|wait| wait.severity).sum::<f64>();
        corners.push(((before + during) / cost, found / severity));
    }
    corners.push((1.0, found / severity));
    corners.dedup();
    Some(corners)
}
