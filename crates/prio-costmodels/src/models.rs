use prio_core::{Costs, Faults, Order, Subset, delay, random_delay};

use crate::{Assessment, Bill, Prices};

/// Running only `subset` on one version, against retest-all (eq. 2 to 14). The tests that are left
/// out must still be maintained.
///
/// # Panics
///
/// If the arguments describe suites of different sizes, as do the other models.
pub fn selection(costs: &Costs, faults: &Faults, subset: &Subset, prices: &Prices) -> Assessment {
    overhead(costs.len(), prices) + partial_run(costs, faults, subset, costs.len(), prices)
}

/// Discarding tests once and then testing *g* versions, against retest-all (eq. 17 to 28).
///
/// Each run has its version's costs and faults, and the tests that are left of its suite. The first
/// run's suite is the one that was reduced.
pub fn reduction<'a>(
    runs: impl IntoIterator<Item = (&'a Costs, &'a Faults, &'a Subset)>,
    prices: &Prices,
) -> Assessment {
    let mut runs = runs.into_iter().peekable();
    let once = runs.peek().map(|(costs, ..)| overhead(costs.len(), prices)).unwrap_or_default();
    let run = |(costs, faults, subset): (&Costs, &Faults, &Subset)| {
        partial_run(costs, faults, subset, subset.kept().len(), prices)
    };
    once + runs.map(run).sum()
}

/// Running the suite in `order`, against the mean of all orders (eq. 31 to 39).
///
/// The savings are an upper bound: they come true only if someone acts on each fault as it shows.
pub fn prioritization(
    costs: &Costs,
    faults: &Faults,
    order: &Order,
    prices: &Prices,
) -> Assessment {
    let costs = prices.checked_costs(costs);
    let random = random_delay(&costs, faults).unwrap_or(0.0);
    let ordered = delay(order, &costs, faults).unwrap_or(0.0);
    let waiting = |delay: f64| Bill { faults: prices.waiting.get() * delay, ..Bill::default() };
    // The two delays are summed differently, so equal ones may differ in their last digits.
    let sooner = if (random - ordered).abs() > 1e-12 * random { random - ordered } else { 0.0 };
    overhead(costs.len(), prices)
        + Assessment {
            baseline: waiting(random),
            technique: waiting(ordered),
            missed_faults: faults.missed_by(order).len(),
            fixed: 0.0,
            slope: sooner,
            at_price: prices.waiting.get() * sooner,
        }
}

fn overhead(tests: usize, prices: &Prices) -> Assessment {
    let technique = Bill::overhead(tests, prices);
    Assessment { technique, fixed: -technique.total(), ..Assessment::default() }
}

fn partial_run(
    costs: &Costs,
    faults: &Faults,
    subset: &Subset,
    maintained: usize,
    prices: &Prices,
) -> Assessment {
    let (tests, kept, dropped) = (costs.len(), subset.kept(), subset.left_out());
    assert_eq!(
        (subset.suite_size(), faults.detections().rows()),
        (tests, tests),
        "the suites differ"
    );
    let missed = faults.missed_by(kept);
    let missed_severity = faults.severities().total_of(&missed);
    let fault_cost = prices.fault.get() * missed_severity;
    Assessment {
        baseline: Bill::run(costs.total(), tests, tests, prices),
        technique: Bill {
            faults: fault_cost,
            ..Bill::run(costs.total_of(kept), kept.len(), maintained, prices)
        },
        missed_faults: missed.len(),
        fixed: costs.total_of(dropped)
            + prices.checking.get() * dropped.len() as f64
            + prices.maintenance.get() * (tests - maintained) as f64,
        slope: -missed_severity,
        at_price: -fault_cost,
    }
}
