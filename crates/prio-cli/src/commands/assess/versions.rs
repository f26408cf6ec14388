//! Puts each technique through a cost model, version by version.

use anyhow::Result;
use prio_console::failure::bad_input;
use prio_console::output;
use prio_core::{Faults, Level, Matrix, Order, Step, Subject};
use prio_costmodels::{Assessment, Prices, prioritization, reduction, selection};
use prio_techniques::{
    Contender, Goal, MissingEvidence, REDUCERS, RISK, SELECTORS, optimal, reducer, selector,
};

use super::args::{Args, Model};
use crate::subject_args::{faults, lacking};

/// One technique on each version.
pub(super) struct Assessed<'a> {
    pub(super) technique: &'a str,
    pub(super) versions: Vec<AssessedVersion<'a>>,
}

pub(super) struct AssessedVersion<'a> {
    pub(super) name: &'a str,
    pub(super) assessment: Assessment,
}

struct VersionStep<'a> {
    name: &'a str,
    step: Step<'a>,
}

pub(super) fn assess<'a>(
    args: &'a Args,
    subject: &'a Subject,
    prices: &Prices,
) -> Result<Vec<Assessed<'a>>> {
    let steps = steps(args, subject)?;
    let windows = windows(args, subject, &steps)?;
    let mut techniques: Vec<&str> = args.technique.iter().map(String::as_str).collect();
    if techniques.is_empty() {
        techniques.push(default_technique(args.model));
    }

    let mut assessed = Vec::new();
    for technique in techniques {
        let assessor = Assessor { model: args.model, technique, subject, prices };
        let mut versions = Vec::new();
        for window in &windows {
            let first = &window[0];
            let assessment = match args.model {
                Model::Selection => assessor.selection(&first.step)?,
                Model::Reduction => assessor.reduction(window, args.level)?,
                Model::Prioritization => assessor.prioritization(&first.step)?,
            };
            versions.push(AssessedVersion { name: first.name, assessment });
        }
        assessed.push(Assessed { technique, versions });
    }
    Ok(assessed)
}

/// A subject without versions is one step, with all its faults.
fn steps<'a>(args: &Args, subject: &'a Subject) -> Result<Vec<VersionStep<'a>>> {
    let suite = args.step.suite(subject)?;
    let mut steps = Vec::new();
    for version in subject.versions() {
        steps.push(VersionStep { name: &version.name, step: subject.step(suite, Some(version)) });
    }
    if steps.is_empty() {
        steps.push(VersionStep { name: "all", step: subject.step(suite, None) });
    }
    Ok(steps)
}

/// The steps that each assessment spans: one, or as many in a row as a reduced suite serves.
fn windows<'s, 'a>(
    args: &Args,
    subject: &Subject,
    steps: &'s [VersionStep<'a>],
) -> Result<Vec<&'s [VersionStep<'a>]>> {
    let runs = if args.model == Model::Reduction { args.runs.get() } else { 1 };
    let chosen = args.step.version(subject)?;
    let start = chosen.unwrap_or(0);
    let mut windows: Vec<_> = steps[start..].windows(runs).collect();
    if chosen.is_some() {
        windows.truncate(1);
    }
    if windows.is_empty() {
        let left = subject.versions().len() - start;
        return Err(bad_input(format_args!(
            "`--runs {runs}` needs {runs} versions in a row, and this subject has {left}\n  \
             lower `--runs`, or add versions to versions.tsv"
        )));
    }
    Ok(windows)
}

/// Assesses one technique.
struct Assessor<'a> {
    model: Model,
    technique: &'a str,
    subject: &'a Subject,
    prices: &'a Prices,
}

impl Assessor<'_> {
    fn selection(&self, step: &Step<'_>) -> Result<Assessment> {
        let Some(selector) = selector(self.technique) else { return Err(self.unknown()) };
        let subset = selector.select(&step.evidence).map_err(|missing| self.lacking(missing))?;
        Ok(selection(step.evidence.costs(), faults(step)?, &subset, self.prices))
    }

    /// The suite is reduced at the first step of `window`, and serves all of them.
    fn reduction(&self, window: &[VersionStep<'_>], level: Level) -> Result<Assessment> {
        let Some(reducer) = reducer(self.technique) else { return Err(self.unknown()) };
        let first = &window[0].step;
        let reduced =
            reducer.reduce(&first.evidence, level).map_err(|missing| self.lacking(missing))?;
        let subsets: Vec<_> =
            window.iter().map(|later| first.carry_over(&reduced, &later.step)).collect();
        let mut runs = Vec::new();
        for (VersionStep { step, .. }, subset) in window.iter().zip(&subsets) {
            runs.push((step.evidence.costs(), faults(step)?, subset));
        }
        Ok(reduction(runs, self.prices))
    }

    fn prioritization(&self, step: &Step<'_>) -> Result<Assessment> {
        let costs = step.evidence.costs();
        let faults = faults(step)?;
        let Some(contender) = Contender::named(self.technique) else { return Err(self.unknown()) };
        match contender {
            Contender::Technique(technique) => {
                let order =
                    technique.order(&step.evidence, 0).map_err(|missing| self.lacking(missing))?;
                Ok(prioritization(costs, faults, &order, self.prices))
            }
            Contender::Optimal => {
                let best = optimal(&self.prices.checked_costs(costs), faults, Goal::Delay);
                if !best.exact {
                    let count = faults.count();
                    output::say(format_args!("note: with {count} faults, `optimal` is greedy"));
                }
                Ok(prioritization(costs, faults, &best.order, self.prices))
            }
            // Random is the baseline: it finds nothing sooner, and only its overhead is left.
            _ => {
                let no_faults =
                    Faults::equally_severe(Matrix::from_rows(0, costs.iter().map(|_| []))?);
                Ok(prioritization(costs, &no_faults, &Order::original(costs.len()), self.prices))
            }
        }
    }

    fn lacking(&self, missing: MissingEvidence) -> anyhow::Error {
        lacking(self.subject, self.technique, missing)
    }

    fn unknown(&self) -> anyhow::Error {
        bad_input(format_args!(
            "this model has no technique `{}`\n  it has {}",
            self.technique,
            techniques_of(self.model).join(", ")
        ))
    }
}

fn techniques_of(model: Model) -> Vec<&'static str> {
    match model {
        Model::Selection => SELECTORS.iter().map(|selector| selector.name()).collect(),
        Model::Reduction => REDUCERS.iter().map(|reducer| reducer.name()).collect(),
        Model::Prioritization => Contender::all().map(|contender| contender.name()).collect(),
    }
}

fn default_technique(model: Model) -> &'static str {
    match model {
        Model::Selection => SELECTORS[0].name(),
        Model::Reduction => REDUCERS[0].name(),
        Model::Prioritization => RISK.name(),
    }
}
