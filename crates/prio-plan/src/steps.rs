use prio_suite::GroupedListing;

use crate::arrange::arrange;
use crate::divide::divide;
use crate::inputs::{Options, PlanInputs};
use crate::messages::Error;
use crate::plan::Plan;

/// What runs, in which order, and why.
pub fn plan(inputs: &PlanInputs, options: &Options) -> Result<Plan, Error> {
    let grouped =
        GroupedListing::new(inputs.listing, inputs.setup_costs, inputs.pairs, options.smallest)
            .with_findings(inputs.findings);
    let technique = options.technique;
    let order = technique
        .order(inputs.evidence, options.seed)
        .map_err(|missing| Error::Missing { technique: technique.name().into(), missing })?;
    let mut plan = divide(&order, &grouped, inputs, options)?;
    arrange(&mut plan, &grouped, inputs, options);
    Ok(plan)
}
