//! Puts each technique through a cost model, version by version.

use anyhow::Result;
use prio_core::{Faults, Matrix, Order, Step, Subject};
use prio_costmodels::{Assessment, Prices, prioritization, reduction, selection};
use prio_techniques::{Contender, Goal, REDUCERS, RISK, SELECTORS, optimal, reducer, selector};

use super::{Args, Model};
use crate::failure::bad_input;
use crate::output;
use crate::subject_args::{faults, lacking};

/// One technique on each version.
pub(super) struct Assessed<'a> {
    pub(super) technique: &'a str,
    pub(super) versions: Vec<(&'a str, Assessment)>,
}

impl Assessed<'_> {
    pub(super) fn total(&self) -> Assessment {
        self.versions.iter().map(|&(_, assessment)| assessment).sum()
    }
}

pub(super) fn assess<'a>(
    args: &'a Args,
    subject: &'a Subject,
    prices: &Prices,
) -> Result<Vec<Assessed<'a>>> {
    let suite = args.step.suite(subject)?;
    let steps: Vec<(&str, Step<'_>)> = match subject.versions() {
        [] => vec![("all", subject.step(suite, None))],
        versions => {
            versions.iter().map(|it| (it.name.as_str(), subject.step(suite, Some(it)))).collect()
        }
    };
    let runs = if args.model == Model::Reduction { args.runs.get() } else { 1 };
    let only = args.step.version(subject)?;
    let windows =
        || steps.windows(runs).enumerate().filter(|&(at, _)| only.is_none_or(|only| only == at));
    if windows().next().is_none() {
        let left = subject.versions().len() - only.unwrap_or(0);
        return Err(bad_input(format_args!(
            "`--runs {runs}` needs {runs} versions in a row, and this subject has {left}\n  lower `--runs`, or add versions to versions.tsv"
        )));
    }
    let mut names: Vec<&str> = args.technique.iter().map(String::as_str).collect();
    if names.is_empty() {
        names.push(args.model.default_technique());
    }
    let assess = |technique: &'a str| {
        let assess = |(_, window): (_, &[(&'a str, Step<'_>)])| {
            let steps: Vec<&Step<'_>> = window.iter().map(|(_, step)| step).collect();
            Ok((window[0].0, assess_one(args, subject, technique, &steps, prices)?))
        };
        Ok(Assessed { technique, versions: windows().map(assess).collect::<Result<_>>()? })
    };
    names.into_iter().map(assess).collect()
}

fn assess_one(
    args: &Args,
    subject: &Subject,
    name: &str,
    steps: &[&Step<'_>],
    prices: &Prices,
) -> Result<Assessment> {
    let (evidence, lacking) = (&steps[0].evidence, |missing| lacking(subject, name, missing));
    let unknown = || {
        bad_input(format_args!(
            "this model has no technique `{name}`\n  it has {}",
            args.model.techniques().join(", ")
        ))
    };
    Ok(match args.model {
        Model::Selection => {
            let subset = selector(name).ok_or_else(unknown)?.select(evidence).map_err(lacking)?;
            selection(evidence.costs(), faults(steps[0])?, &subset, prices)
        }
        Model::Reduction => {
            let subset =
                reducer(name).ok_or_else(unknown)?.reduce(evidence, args.level).map_err(lacking)?;
            let runs = steps.iter().map(|step| {
                Ok((step.evidence.costs(), faults(step)?, steps[0].carry_over(&subset, step)))
            });
            let runs = runs.collect::<Result<Vec<_>>>()?;
            reduction(runs.iter().map(|(costs, faults, subset)| (*costs, *faults, subset)), prices)
        }
        Model::Prioritization => {
            let (costs, faults) = (evidence.costs(), faults(steps[0])?);
            match Contender::named(name).ok_or_else(unknown)? {
                Contender::Technique(technique) => prioritization(
                    costs,
                    faults,
                    &technique.order(evidence, 0).map_err(lacking)?,
                    prices,
                ),
                Contender::Optimal => {
                    let best = optimal(&prices.checked_costs(costs), faults, Goal::Delay);
                    if !best.exact {
                        output::say(format_args!(
                            "note: with {} faults, `optimal` is greedy",
                            faults.count()
                        ));
                    }
                    prioritization(costs, faults, &best.order, prices)
                }
                // Random is the baseline: it finds nothing sooner, and only its overhead is left.
                _ => {
                    let nothing =
                        Faults::equally_severe(Matrix::from_rows(0, costs.iter().map(|_| []))?);
                    prioritization(costs, &nothing, &Order::original(costs.len()), prices)
                }
            }
        }
    })
}

impl Model {
    fn techniques(self) -> Vec<&'static str> {
        match self {
            Self::Selection => SELECTORS.iter().map(|it| it.name()).collect(),
            Self::Reduction => REDUCERS.iter().map(|it| it.name()).collect(),
            Self::Prioritization => Contender::all().map(|it| it.name()).collect(),
        }
    }

    fn default_technique(self) -> &'static str {
        if self == Self::Prioritization { RISK.name() } else { self.techniques()[0] }
    }
}
