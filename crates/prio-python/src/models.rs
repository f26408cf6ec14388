//! The cost models.

use prio_costmodels::{Assessment, Price, Prices, Verdict};
use pyo3::prelude::*;

use crate::errors::{about, invalid};
use crate::faults::Faults;

type Named = Vec<(String, f64)>;
/// The fields of the Python class, in its order.
type Fields = (f64, f64, usize, Option<f64>, &'static str);
/// Costs, faults, and the tests that are kept.
type Run<'py> = (Vec<u8>, PyRef<'py, Faults>, Vec<u8>);

pub(crate) fn prices(named: Named) -> PyResult<Prices> {
    let mut prices = Prices::default();
    for (name, amount) in named {
        let price = match name.as_str() {
            "fault" => &mut prices.fault,
            "waiting" => &mut prices.waiting,
            "analysis" => &mut prices.analysis,
            "fixed_analysis" => &mut prices.fixed_analysis,
            "selection" => &mut prices.selection,
            "fixed_selection" => &mut prices.fixed_selection,
            "checking" => &mut prices.checking,
            "maintenance" => &mut prices.maintenance,
            "fixed_maintenance" => &mut prices.fixed_maintenance,
            "fixed_execution" => &mut prices.fixed_execution,
            _ => return Err(invalid(format_args!("the models have no price `{name}`"))),
        };
        *price = Price::new(amount).map_err(about(&name))?;
    }
    Ok(prices)
}

fn fields(it: Assessment) -> Fields {
    let pays = match it.verdict() {
        Verdict::AlwaysPays => "always",
        Verdict::PaysBelow(_) => "below",
        Verdict::PaysAbove(_) => "above",
        Verdict::NeverPays => "never",
    };
    (it.savings(), it.savings_ignoring_faults(), it.missed_faults(), it.break_even(), pays)
}

#[pyfunction]
pub(crate) fn selection(run: Run<'_>, named: Named) -> PyResult<Fields> {
    let (costs, faults, kept) = run;
    let (costs, subset) = (faults.costs(&costs)?, faults.order(&kept)?.subset());
    Ok(fields(prio_costmodels::selection(&costs, &faults.0, &subset, &prices(named)?)))
}

#[pyfunction]
pub(crate) fn reduction(runs: Vec<Run<'_>>, named: Named) -> PyResult<Fields> {
    let mut checked = Vec::new();
    for (costs, faults, kept) in &runs {
        checked.push((faults.costs(costs)?, &faults.0, faults.order(kept)?.subset()));
    }
    let runs = checked.iter().map(|(costs, faults, subset)| (costs, *faults, subset));
    Ok(fields(prio_costmodels::reduction(runs, &prices(named)?)))
}

#[pyfunction]
pub(crate) fn prioritization(run: Run<'_>, named: Named) -> PyResult<Fields> {
    let (costs, faults, order) = run;
    let (costs, order) = (faults.costs(&costs)?, faults.order(&order)?);
    Ok(fields(prio_costmodels::prioritization(&costs, &faults.0, &order, &prices(named)?)))
}
