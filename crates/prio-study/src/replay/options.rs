use prio_costmodels::Prices;
use prio_techniques::{Budget, Share};

/// How to replay.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The seed for techniques that draw.
    pub seed: u64,
    /// The budgets to try. The default is 5%, and 10% to 90% in steps of ten.
    pub budgets: Vec<Budget>,
    /// The cost models' prices, in seconds.
    pub prices: Prices,
    /// How many runs at the start are only learnt from. The first one always is.
    pub warm_up: usize,
}

impl Default for Options {
    fn default() -> Self {
        let percents = [5, 10, 20, 30, 40, 50, 60, 70, 80, 90];
        Self {
            seed: 0,
            budgets: percents.map(percent_budget).into(),
            prices: Prices::default(),
            warm_up: 1,
        }
    }
}

pub(super) fn percent_budget(percent: u8) -> Budget {
    Share::from_percent(percent.into()).expect("it is at most 100").into()
}
