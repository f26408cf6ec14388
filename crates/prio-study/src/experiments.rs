//! The three experiments of Malishevsky, Rothermel and Elbaum (2002), section 4.

use prio_core::{Costs, Faults, Level, MAX_AMOUNT, Subject, Subset};
use prio_costmodels::{Assessment, Price, Prices, Verdict};
use prio_techniques::{Contender, Goal, MissingEvidence, reducer, selector};
use rayon::prelude::*;

use crate::Error;
use crate::design::{Design, left_out};

const FAULT_PRICES: [f64; 4] = [1.0, 100.0, 1000.0, 10_000.0];
const WAITING_PRICES: [f64; 4] = [1.0, 10.0, 100.0, 1000.0];
/// The paper does not give its *k*.
const SELECTION_ANALYSIS: f64 = 0.01;
const PRIORITIZATION_ANALYSIS: f64 = 1.0;
const RUNS: usize = Experiment::RUNS;

/// The 2002 experiments on one subject. Every amount counts in mean test costs of the suite.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Experiments {
    /// `modified-non-core` against retest-all (Experiment 1), if the subject allows.
    pub selection: Option<Experiment>,
    /// `ghs` on function coverage against retest-all (Experiment 2), if the subject allows.
    pub reduction: Option<Experiment>,
    /// Those of `fn-total`, `fn-addtl` and `optimal` that it allows, against random (Experiment 3).
    pub prioritization: Vec<Experiment>,
    /// A sentence for each technique that is left out or approximated.
    pub notes: Vec<String>,
}

/// One technique on each suite and version, at four prices.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Experiment {
    /// The technique's name.
    pub technique: String,
    /// The prices of a missed fault (*f*), or for prioritization of waiting (*w*).
    pub prices: [f64; 4],
    /// The suites' names.
    pub suites: Vec<String>,
    /// The versions' names.
    pub versions: Vec<String>,
    /// By suite, and within a suite by version.
    pub trials: Vec<Trial>,
}

/// One technique on one suite and version.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The suite's number.
    pub suite: usize,
    /// The version's number.
    pub version: usize,
    /// The suite's size.
    pub tests: usize,
    /// How many of them the technique keeps.
    pub kept: usize,
    /// The unit of the assessments, in the subject's own cost unit.
    pub mean_test_cost: f64,
    /// False for an `optimal` that had to be chosen greedily.
    pub exact: bool,
    /// What the cost model says at each price.
    pub assessments: [Assessment; 4],
}

impl Experiments {
    /// Runs them on each of the subject's suites, or else on all its tests. A subject with no
    /// versions gets those that a [`CaseStudy`](crate::CaseStudy) draws from the same `seed`.
    pub fn run(subject: &Subject, seed: u64) -> Result<Self, Error> {
        let design = &Design::new(subject, subject.suites().to_vec(), seed)?;
        let versions = design.versions.len();
        let mut notes = Vec::new();
        let selection = Experiment::run(
            design,
            "modified-non-core",
            FAULT_PRICES,
            versions,
            select,
            &mut notes,
        );
        // A reduced suite is judged on its own version and the next ones.
        let reducible = versions.saturating_sub(RUNS - 1);
        let reduction = Experiment::run(design, "ghs", FAULT_PRICES, reducible, reduce, &mut notes);
        let mut prioritization = Vec::new();
        for name in ["fn-total", "fn-addtl", "optimal"] {
            prioritization.extend(Experiment::run(
                design,
                name,
                WAITING_PRICES,
                versions,
                prioritize,
                &mut notes,
            ));
        }
        if versions < RUNS {
            notes.push(format!("`ghs` needs {RUNS} versions to be judged on, and is left out."));
        }
        Ok(Self { selection, reduction, prioritization, notes })
    }
}

impl Experiment {
    /// How many versions a reduced suite serves (*g*).
    pub const RUNS: usize = 3;

    /// Tries `technique` on each suite with each of the first `versions`.
    fn run(
        design: &Design,
        technique: &str,
        prices: [f64; 4],
        versions: usize,
        trial: Try,
        notes: &mut Vec<String>,
    ) -> Option<Self> {
        if versions == 0 {
            return None;
        }
        // All are gathered first, so that the same error is the first on any number of threads.
        let results: Vec<_> =
            design.cases(versions).into_par_iter().map(|at| trial(design, at, technique)).collect();
        let trials: Vec<Trial> = match results.into_iter().collect() {
            Ok(trials) => trials,
            Err(cause) => {
                notes.push(left_out(technique, cause));
                return None;
            }
        };
        if trials.iter().any(|trial| !trial.exact) {
            notes.push(format!("`{technique}` is greedy where a version has many faults."));
        }
        Some(Self {
            technique: technique.into(),
            prices,
            suites: design.suite_names(),
            versions: design.version_names()[..versions].to_vec(),
            trials,
        })
    }

    /// For each version, the mean over the suites of something that a trial tells.
    pub fn by_version(&self, value: impl Fn(&Trial) -> f64) -> Vec<f64> {
        let mut means = vec![0.0; self.versions.len()];
        self.trials.iter().for_each(|trial| means[trial.version] += value(trial));
        means.iter().map(|sum| sum / self.suites.len() as f64).collect()
    }

    /// For which prices the technique pays, over all suites and versions together.
    pub fn verdict(&self) -> Verdict {
        self.trials.iter().map(|trial| trial.assessments[0]).sum::<Assessment>().verdict()
    }

    /// In how many trials the technique keeps no test of a suite that has some.
    pub fn empty_selections(&self) -> usize {
        self.trials.iter().filter(|trial| trial.kept == 0 && trial.tests > 0).count()
    }
}

type Try = fn(&Design, [usize; 2], &str) -> Result<Trial, MissingEvidence>;

fn select(design: &Design, at: [usize; 2], name: &str) -> Result<Trial, MissingEvidence> {
    let (step, faults) = design.step(at);
    let subset = selector(name).expect("it is built in").select(&step.evidence)?;
    let mut trial = Trial::new(at, step.evidence.costs(), subset.kept().len());
    let costs = trial.in_unit(step.evidence.costs());
    trial.assessments = FAULT_PRICES.map(|fault| {
        prio_costmodels::selection(&costs, &faults, &subset, &prices(fault, SELECTION_ANALYSIS))
    });
    Ok(trial)
}

/// One of the runs that a reduced suite serves.
struct ReducedRun {
    costs: Costs,
    faults: Faults,
    subset: Subset,
}

fn reduce(design: &Design, at: [usize; 2], name: &str) -> Result<Trial, MissingEvidence> {
    let [suite, version] = at;
    let (first, _) = design.step(at);
    let subset = reducer(name).expect("it is built in").reduce(&first.evidence, Level::Function)?;
    let mut trial = Trial::new(at, first.evidence.costs(), subset.kept().len());
    let mut runs = Vec::with_capacity(RUNS);
    for later in version..version + RUNS {
        let (step, faults) = design.step([suite, later]);
        let costs = trial.in_unit(step.evidence.costs());
        runs.push(ReducedRun { costs, faults, subset: first.carry_over(&subset, &step) });
    }
    trial.assessments = FAULT_PRICES.map(|fault| {
        let runs = runs.iter().map(|run| (&run.costs, &run.faults, &run.subset));
        prio_costmodels::reduction(runs, &prices(fault, 0.0))
    });
    Ok(trial)
}

fn prioritize(design: &Design, at: [usize; 2], name: &str) -> Result<Trial, MissingEvidence> {
    let (step, faults) = design.step(at);
    let mut trial = Trial::new(at, step.evidence.costs(), step.tests.len());
    let order = match Contender::named(name) {
        Some(Contender::Technique(technique)) => technique.order(&step.evidence, 0)?,
        _ => {
            let best = prio_techniques::optimal(step.evidence.costs(), &faults, Goal::Delay);
            trial.exact = best.exact;
            best.order
        }
    };
    let costs = trial.in_unit(step.evidence.costs());
    trial.assessments = WAITING_PRICES.map(|waiting| {
        let prices = prices(waiting, PRIORITIZATION_ANALYSIS);
        prio_costmodels::prioritization(&costs, &faults, &order, &prices)
    });
    Ok(trial)
}

/// `varied` serves as both *f* and *w*, since no model reads the two.
fn prices(varied: f64, analysis: f64) -> Prices {
    let mut prices = Prices::default();
    prices.fault = price(varied);
    prices.waiting = price(varied);
    prices.analysis = price(analysis);
    prices
}

fn price(amount: f64) -> Price {
    Price::new(amount).expect("the experiments' prices are valid")
}

impl Trial {
    fn new([suite, version]: [usize; 2], costs: &Costs, kept: usize) -> Self {
        let mean = crate::stats::mean(costs.iter().copied()).filter(|&mean| mean > 0.0);
        Self {
            suite,
            version,
            tests: costs.len(),
            kept,
            mean_test_cost: mean.unwrap_or(1.0),
            exact: true,
            assessments: Default::default(),
        }
    }

    fn in_unit(&self, costs: &Costs) -> Costs {
        let scaled = costs.iter().map(|cost| (cost / self.mean_test_cost).min(MAX_AMOUNT));
        Costs::new(scaled).expect("neither number is negative")
    }
}
