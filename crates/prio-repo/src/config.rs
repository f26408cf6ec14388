//! `prio.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use prio_costmodels::{Price, Prices};
use prio_formats::Error;
use serde::Deserialize;
use toml::Spanned;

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
    always_run: Patterns,
    run_everything: Patterns,
    ignore: Patterns,
    /// Paths, and the tests that depend on them.
    depends: Vec<(Patterns, Patterns)>,
    severity: Weighted,
    criticality: Weighted,
}

impl Config {
    /// The `prio.toml` in `root`, or the defaults if there is none.
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = prio_formats::read_text(&path)?;
        Self::parse(&text).map_err(|Refusal { span, cause }| {
            let line = |span: Range<usize>| text[..span.start].matches('\n').count() as u64 + 1;
            Error::invalid(&path, span.map(line), cause)
        })
    }

    fn parse(text: &str) -> Result<Self, Refusal> {
        let written: Written = toml::from_str(text)
            .map_err(|error| Refusal { span: error.span(), cause: error.message().into() })?;
        let mut config = Self {
            default_branch: written.default_branch,
            always_run: Patterns::new(&written.always_run, Target::Test)?,
            run_everything: Patterns::new(&written.run_everything, Target::Path)?,
            ignore: Patterns::new(&written.ignore, Target::Path)?,
            severity: Weighted::new(written.severity, Target::Test)?,
            criticality: Weighted::new(written.criticality, Target::Path)?,
            ..Self::default()
        };
        for (path, tests) in written.depends {
            let (path, tests) =
                (Patterns::new(&[path], Target::Path)?, Patterns::new(&tests, Target::Test)?);
            config.depends.push((path, tests));
        }
        for (key, amount) in written.prices {
            config.set_price(key, amount);
        }
        Ok(config)
    }

    fn set_price(&mut self, key: PriceKey, Amount(price): Amount) {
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
        self.always_run.globs.is_match(test)
    }

    pub(crate) fn runs_everything(&self, path: &str) -> bool {
        self.run_everything.globs.is_match(path)
    }

    pub(crate) fn ignores(&self, path: &str) -> bool {
        self.ignore.globs.is_match(path)
            && !self.runs_everything(path)
            && !self.has_dependents(path)
    }

    pub(crate) fn has_dependents(&self, path: &str) -> bool {
        self.depends.iter().any(|(paths, _)| paths.globs.is_match(path))
    }

    /// Whether `test` is said to depend on `path`, or with `None` on any.
    pub(crate) fn depends(&self, test: &str, path: Option<&str>) -> bool {
        let is_about = |paths: &Patterns| path.is_none_or(|path| paths.globs.is_match(path));
        self.depends.iter().any(|(paths, tests)| tests.globs.is_match(test) && is_about(paths))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    default_branch: Option<String>,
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
    type Error = String;

    fn try_from(amount: f64) -> Result<Self, String> {
        Price::new(amount)
            .map(Self)
            .or(Err(format!("expected a number of 0 or more, not {amount}")))
    }
}

#[derive(Debug)]
struct Refusal {
    span: Option<Range<usize>>,
    cause: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Test,
    Path,
}

impl Target {
    /// The globs that a pattern stands for.
    fn globs(self, pattern: &str) -> Vec<String> {
        if self == Self::Test {
            // Brackets are a test's parameters far more often than a class of characters.
            return vec![pattern.split('*').map(globset::escape).collect::<Vec<_>>().join("*")];
        }
        let pattern = pattern.trim_end_matches('/');
        let anchored = match pattern.contains('/') {
            true => pattern.trim_start_matches("./").trim_start_matches('/').into(),
            false => format!("**/{pattern}"),
        };
        vec![format!("{anchored}/**"), anchored]
    }
}

#[derive(Debug, Default)]
struct Patterns {
    globs: GlobSet,
    /// The pattern that each glob came from.
    origins: Vec<usize>,
}

impl Patterns {
    fn new(patterns: &[Spanned<String>], target: Target) -> Result<Self, Refusal> {
        let refuse = |span, cause: &dyn Display| Refusal { span, cause: cause.to_string() };
        let (mut set, mut origins) = (GlobSetBuilder::new(), Vec::new());
        for (origin, pattern) in patterns.iter().enumerate() {
            for glob in target.globs(pattern.get_ref()) {
                let mut glob = GlobBuilder::new(&glob);
                let glob = glob.literal_separator(target == Target::Path).backslash_escape(false);
                set.add(glob.build().map_err(|error| {
                    let cause = format!("`{pattern}` is no pattern: {}", error.kind());
                    refuse(Some(pattern.span()), &cause)
                })?);
                origins.push(origin);
            }
        }
        Ok(Self { globs: set.build().map_err(|error| refuse(None, &error))?, origins })
    }
}

/// Patterns with weights, of which the last that matches counts.
#[derive(Debug, Default)]
struct Weighted {
    patterns: Patterns,
    weights: Vec<f64>,
}

impl Weighted {
    fn new(table: BTreeMap<Spanned<String>, Amount>, target: Target) -> Result<Self, Refusal> {
        let mut rows: Vec<_> = table.into_iter().map(|(key, it)| (key, it.0.get())).collect();
        rows.sort_by_key(|(pattern, _)| pattern.span().start);
        let (patterns, weights): (Vec<_>, _) = rows.into_iter().unzip();
        Ok(Self { patterns: Patterns::new(&patterns, target)?, weights })
    }

    fn of(&self, name: &str) -> f64 {
        let last = self.patterns.globs.matches(name).pop();
        last.map_or(1.0, |glob| self.weights[self.patterns.origins[glob]])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_pattern_that_matches_counts() {
        let config = Config::parse("[severity]\n'tests/*' = 2\n'*pay[a?]' = 9.5\n").unwrap();
        let ids = ["tests/a/b.py::x", "tests/b.py::pay[a?]", "tests/b.py::paya", "other"];
        assert_eq!(ids.map(|id| config.severity(id)), [2.0, 9.5, 2.0, 1.0]);
    }

    #[test]
    fn paths_match_as_in_gitignore() {
        let config = Config::parse("ignore = ['*.md', 'docs/', '/top.txt', 'a/*.py']").unwrap();
        for path in ["x.md", "a/b/x.md", "docs/a/b", "a/docs/b", "top.txt", "a/b.py"] {
            assert!(config.ignores(path), "{path}");
        }
        for path in ["x.mdx", "a/top.txt", "a/b/c.py", "b/a/c.py"] {
            assert!(!config.ignores(path), "{path}");
        }
    }
}
