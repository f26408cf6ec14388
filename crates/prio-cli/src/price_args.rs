//! A flag for each price in the cost models.

use anyhow::Result;
use prio_costmodels::{Price, Prices};
use prio_report::verdict::Money;

use crate::store_args::{explain_repo, repository};

#[derive(clap::Args)]
#[command(
    next_help_heading = "Prices, in the unit of the tests' costs (prio.toml gives defaults)",
    allow_negative_numbers = true
)]
pub(crate) struct PriceArgs {
    /// Missing a fault of severity 1 (f) [default: 1]
    #[arg(long, value_name = "PRICE")]
    fault_cost: Option<Price>,
    /// Waiting one cost unit for a fault of severity 1 (w) [default: 1]
    #[arg(long, value_name = "PRICE")]
    waiting_cost: Option<Price>,
    /// Analysis, for each test (a)
    #[arg(long, value_name = "PRICE")]
    analysis_cost: Option<Price>,
    /// Analysis, whatever the suite's size (A)
    #[arg(long, value_name = "PRICE")]
    fixed_analysis_cost: Option<Price>,
    /// Running the technique, for each test (s)
    #[arg(long, value_name = "PRICE")]
    selection_cost: Option<Price>,
    /// Running the technique, whatever the suite's size (S)
    #[arg(long, value_name = "PRICE")]
    fixed_selection_cost: Option<Price>,
    /// Checking one test's result (c)
    #[arg(long, value_name = "PRICE")]
    checking_cost: Option<Price>,
    /// Maintaining one test from one run to the next (m)
    #[arg(long, value_name = "PRICE")]
    maintenance_cost: Option<Price>,
    /// Maintenance, whatever the suite's size (M)
    #[arg(long, value_name = "PRICE")]
    fixed_maintenance_cost: Option<Price>,
    /// Starting a run and cleaning up after it (E)
    #[arg(long, value_name = "PRICE")]
    fixed_execution_cost: Option<Price>,
    /// What one cost unit is worth in money, to answer in money too
    #[arg(long, value_name = "MONEY")]
    price: Option<Price>,
    /// What to call that money
    #[arg(long, value_name = "NAME", default_value = "in money")]
    currency: String,
}

impl PriceArgs {
    /// The flags' prices, and `prio.toml`'s where no flag gives one.
    pub(crate) fn resolve(&self) -> Result<(Prices, Option<Money>)> {
        let repo = repository()?;
        let config = repo.config().map_err(explain_repo)?;
        let mut prices = config.prices;
        for (price, flag) in [
            (&mut prices.fault, self.fault_cost),
            (&mut prices.waiting, self.waiting_cost),
            (&mut prices.analysis, self.analysis_cost),
            (&mut prices.fixed_analysis, self.fixed_analysis_cost),
            (&mut prices.selection, self.selection_cost),
            (&mut prices.fixed_selection, self.fixed_selection_cost),
            (&mut prices.checking, self.checking_cost),
            (&mut prices.maintenance, self.maintenance_cost),
            (&mut prices.fixed_maintenance, self.fixed_maintenance_cost),
            (&mut prices.fixed_execution, self.fixed_execution_cost),
        ] {
            if let Some(flag) = flag {
                *price = flag;
            }
        }
        let per_unit = self.price.or(config.price_per_second);
        let money =
            per_unit.map(|price| Money { per_unit: price.get(), currency: self.currency.clone() });
        Ok((prices, money))
    }
}
