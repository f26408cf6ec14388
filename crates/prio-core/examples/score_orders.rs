//! Example 3 of the 2001 paper: APFD prefers one order, and APFDc, which knows the costs, the other.

use prio_core::{Costs, Error, Faults, Matrix, Order, apfd, apfdc};

fn main() -> Result<(), Error> {
    let detections = [vec![0, 4], vec![5, 6], (0..7).collect(), vec![4], vec![7, 8, 9]];
    let faults = Faults::equally_severe(Matrix::from_rows(10, detections)?);
    let costs = Costs::new([1.0, 1.0, 10.0, 1.0, 1.0])?;

    for (name, tests) in [("CEBAD", vec![2, 4, 1, 0, 3]), ("ECBAD", vec![4, 2, 1, 0, 3])] {
        let order = Order::new(tests, costs.len())?;
        if let Some((apfd, apfdc)) = apfd(&order, &faults).zip(apfdc(&order, &costs, &faults)) {
            println!("{name}: APFD {apfd:.4}, APFDc {apfdc:.4}");
        }
    }
    Ok(())
}
