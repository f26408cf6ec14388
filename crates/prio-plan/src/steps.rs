use prio_suite::GroupedListing;

use crate::arrange::arrange;
use crate::divide::divide;
use crate::inputs::{Options, PlanInputs};
use crate::messages::Error;
use crate::plan::Plan;
use crate::rank::{keep_own_order_where_unreached, rank};

/// What runs, in which order, and why.
pub fn plan(inputs: &PlanInputs, options: &Options) -> Result<Plan, Error> {
    let grouped =
        GroupedListing::new(inputs.listing, inputs.setup_costs, inputs.pairs, options.smallest)
            .with_findings(inputs.findings);
    let order = rank(inputs, options)?;
    let mut plan = divide(&order, &grouped, inputs, options)?;
    if options.is_by_risk() {
        keep_own_order_where_unreached(&mut plan.tests, inputs);
    }
    arrange(&mut plan, &grouped, inputs, options);
    Ok(plan)
}
