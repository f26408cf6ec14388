//! Orders four tests by additional coverage, and keeps what fits in half the time.

use prio_core::{Costs, Coverage, Evidence, Level, Matrix, Weights};
use prio_techniques::{Limits, Plan, technique};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tests = ["browse", "checkout", "refund", "everything"];
    let covers = Matrix::from_rows(3, [vec![0], vec![0, 1], vec![2], vec![0, 1, 2]])?;
    let evidence = Evidence::new(Costs::new([1.0, 4.0, 3.0, 12.0])?)
        .with_coverage(Level::Function, Coverage::new(covers))?
        .with_criticality(Weights::new([1.0, 10.0, 5.0])?);

    let order = technique("fn-addtl").ok_or("no such technique")?.order(&evidence, 0)?;
    let mut limits = Limits::default();
    limits.budget = Some("50%".parse()?);
    let plan = Plan::new(&order, &evidence, &limits);

    for &test in plan.order.iter() {
        println!("run {}", tests[test]);
    }
    for (test, why) in plan.left_out {
        println!("skip {}, which {why}", tests[test]);
    }
    Ok(())
}
