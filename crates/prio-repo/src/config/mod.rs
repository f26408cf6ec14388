//! `prio.toml`.

mod error;
mod patterns;

use std::collections::BTreeMap;
use std::path::Path;

use prio_bucket::Address;
use prio_costmodels::{Price, Prices};
use prio_formats::Error;
use serde::Deserialize;
use toml::Spanned;

use self::error::{BadAmount, ConfigError};
use self::patterns::{Patterns, Target, Weights};

pub(crate) const FILE_NAME: &str = "prio.toml";

/// What a team says about its tests and its code.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The prices for the cost models, in seconds of test time.
    pub prices: Prices,
    /// What a second of test time costs in money.
    pub price_per_second: Option<Price>,
    pub(crate) default_branch: Option<String>,
    pub(crate) remote: Option<Address>,
    always_run: Patterns,
    run_everything: Patterns,
    ignore: Patterns,
    dependencies: Vec<Dependency>,
    severity: Weights,
    criticality: Weights,
}

/// Paths, and the tests that are said to depend on them.
#[derive(Debug)]
struct Dependency {
    paths: Patterns,
    tests: Patterns,
}

impl Config {
    /// The `prio.toml` in `root`, or the defaults if there is none.
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = prio_formats::read_text(&path)?;
        Self::parse(&text, root).map_err(|error| Error::invalid(&path, error.line_in(&text), error))
    }

    fn parse(text: &str, root: &Path) -> Result<Self, ConfigError> {
        let written: ConfigToml = toml::from_str(text)?;
        let mut config = Self {
            default_branch: written.default_branch,
            always_run: Patterns::new(&written.always_run, Target::Test)?,
            run_everything: Patterns::new(&written.run_everything, Target::Path)?,
            ignore: Patterns::new(&written.ignore, Target::Path)?,
            severity: weights(written.severity, Target::Test)?,
            criticality: weights(written.criticality, Target::Path)?,
            ..Self::default()
        };
        if let Some(remote) = written.remote {
            match Address::parse(remote.get_ref(), root) {
                Ok(address) => config.remote = Some(address),
                Err(cause) => return Err(ConfigError::BadRemote { span: remote.span(), cause }),
            }
        }
        for (path, tests) in written.depends {
            config.dependencies.push(Dependency {
                paths: Patterns::new(&[path], Target::Path)?,
                tests: Patterns::new(&tests, Target::Test)?,
            });
        }
        for (key, Amount(price)) in written.prices {
            config.set_price(key, price);
        }
        Ok(config)
    }

    fn set_price(&mut self, key: PriceKey, price: Price) {
        let prices = &mut self.prices;
        match key {
            PriceKey::PerSecond => self.price_per_second = Some(price),
            PriceKey::Fault => prices.fault = price,
            PriceKey::Waiting => prices.waiting = price,
            PriceKey::Analysis => prices.analysis = price,
            PriceKey::FixedAnalysis => prices.fixed_analysis = price,
            PriceKey::Selection => prices.selection = price,
            PriceKey::FixedSelection => prices.fixed_selection = price,
            PriceKey::Checking => prices.checking = price,
            PriceKey::Maintenance => prices.maintenance = price,
            PriceKey::FixedMaintenance => prices.fixed_maintenance = price,
            PriceKey::FixedExecution => prices.fixed_execution = price,
        }
    }

    /// How much a failure of the test with this id matters.
    pub fn severity(&self, test: &str) -> f64 {
        self.severity.of(test)
    }

    /// How severe a fault in the file at this path from the root is expected to be.
    pub fn criticality(&self, path: &str) -> f64 {
        self.criticality.of(path)
    }

    /// Whether no budget or selection may leave out the test with this id.
    pub fn always_runs(&self, test: &str) -> bool {
        self.always_run.is_match(test)
    }

    pub(crate) fn runs_everything(&self, path: &str) -> bool {
        self.run_everything.is_match(path)
    }

    /// What the other keys say of a path counts for more than `ignore`.
    pub(crate) fn ignores(&self, path: &str) -> bool {
        self.ignore.is_match(path) && !self.runs_everything(path) && !self.has_dependents(path)
    }

    pub(crate) fn has_dependents(&self, path: &str) -> bool {
        self.dependencies.iter().any(|dependency| dependency.paths.is_match(path))
    }

    /// Whether `test` is said to depend on `path`, or with `None` on any.
    pub(crate) fn depends(&self, test: &str, path: Option<&str>) -> bool {
        self.dependencies.iter().any(|dependency| {
            dependency.tests.is_match(test)
                && path.is_none_or(|path| dependency.paths.is_match(path))
        })
    }
}

fn weights(
    table: BTreeMap<Spanned<String>, Amount>,
    target: Target,
) -> Result<Weights, ConfigError> {
    let rows = table.into_iter().map(|(pattern, Amount(weight))| (pattern, weight.get()));
    Weights::new(rows.collect(), target)
}

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct ConfigToml {
    default_branch: Option<String>,
    remote: Option<Spanned<String>>,
    always_run: Vec<Spanned<String>>,
    run_everything: Vec<Spanned<String>>,
    ignore: Vec<Spanned<String>>,
    depends: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
    severity: BTreeMap<Spanned<String>, Amount>,
    criticality: BTreeMap<Spanned<String>, Amount>,
    prices: BTreeMap<PriceKey, Amount>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PriceKey {
    PerSecond,
    Fault,
    Waiting,
    Analysis,
    FixedAnalysis,
    Selection,
    FixedSelection,
    Checking,
    Maintenance,
    FixedMaintenance,
    FixedExecution,
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Amount(Price);

impl TryFrom<f64> for Amount {
    type Error = BadAmount;

    fn try_from(amount: f64) -> Result<Self, BadAmount> {
        Price::new(amount).map(Self).map_err(|_| BadAmount(amount))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Config, ConfigError> {
        Config::parse(text, Path::new(""))
    }

    #[test]
    fn the_last_pattern_that_matches_counts() {
        let config = parse("[severity]\n'tests/*' = 2\n'*pay[a?]' = 9.5\n").unwrap();
        let ids = ["tests/a/b.py::x", "tests/b.py::pay[a?]", "tests/b.py::paya", "other"];
        assert_eq!(ids.map(|id| config.severity(id)), [2.0, 9.5, 2.0, 1.0]);
    }

    #[test]
    fn paths_match_as_in_gitignore() {
        let config = parse("ignore = ['*.md', 'docs/', '/top.txt', 'a/*.py']").unwrap();
        for path in ["x.md", "a/b/x.md", "docs/a/b", "a/docs/b", "top.txt", "a/b.py"] {
            assert!(config.ignores(path), "{path}");
        }
        for path in ["x.mdx", "a/top.txt", "a/b/c.py", "b/a/c.py"] {
            assert!(!config.ignores(path), "{path}");
        }
    }
}
