//! Skipping a slow test looks like a saving until its fault has a price.

use prio_core::{Costs, Faults, Matrix, Subset};
use prio_costmodels::{Price, Prices, selection};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let costs = Costs::new([2.0, 3.0, 400.0])?;
    let faults = Faults::equally_severe(Matrix::from_rows(2, [vec![0], vec![], vec![0, 1]])?);
    let quick_tests = Subset::from_fn(costs.len(), |test| costs[test] < 60.0);

    let mut prices = Prices::default();
    for fault_cost in [1.0, 100.0, 1000.0] {
        prices.fault = Price::new(fault_cost)?;
        let assessment = selection(&costs, &faults, &quick_tests, &prices);
        let (old, new) = (assessment.savings_ignoring_faults(), assessment.savings());
        println!("at {fault_cost} a fault, the old model saves {old} and the new one {new}");
    }
    Ok(())
}
