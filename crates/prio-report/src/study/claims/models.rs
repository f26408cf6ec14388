//! 2002, section 4.5.

use prio_study::Experiment;
use prio_study::stats::mean;

use super::check::Check::{self, Data, Definition};
use super::check::{Finding, Outcome};
use crate::study::greatest;
use crate::study::results::Results;
use crate::words::{amount, counted, listed, percent};

pub(super) const CHECKS: &[Check] = &[
    Data(
        "For selection, the two models nearly agree while a fault costs 1 or 100 tests.",
        |results| models_agree(results.experiments.selection.as_ref()?),
    ),
    Data("By the old model, selection always pays.", |results| {
        old_model_pays(results.experiments.selection.as_ref()?)
    }),
    Data("When a fault costs 10,000 tests, some of those savings are really losses.", |results| {
        hidden_losses(results.experiments.selection.as_ref()?)
    }),
    Data(
        "For reduction too, the models nearly agree while a fault costs 1 or 100 tests.",
        |results| models_agree(results.experiments.reduction.as_ref()?),
    ),
    Definition(
        "By the old model, reduction pays on every version.",
        "The experiment gives reduction no overhead, so in that model any test that it drops is a saving.",
    ),
    Data("When faults are costly, reduction is really a loss on some versions.", |results| {
        hidden_losses(results.experiments.reduction.as_ref()?)
    }),
    Data(
        "The old model errs more for reduction than for selection, as it misses more faults.",
        misses,
    ),
    Data("Prioritization saves little at ratios of 1 and 10, and much at 100 and 1,000.", ratios),
    Data("After `optimal`, `fn-addtl` saves most, and `fn-total` least.", ranking),
    Data("On some versions `fn-total` does not pay against a random order.", total_loses),
    Definition(
        "The techniques rank alike at every ratio.",
        "Their analysis costs the same, so the ratio only scales the differences between them.",
    ),
];

/// Models "nearly agree" within this share of what retest-all costs.
const NEAR: f64 = 0.1;

fn savings(experiment: &Experiment, price: usize) -> Vec<f64> {
    experiment.by_version(|trial| trial.assessments[price].savings())
}

fn mean_savings(experiment: &Experiment, price: usize) -> f64 {
    mean(savings(experiment, price)).unwrap_or(0.0)
}

fn old_savings(experiment: &Experiment) -> Vec<f64> {
    experiment.by_version(|trial| trial.assessments[0].savings_ignoring_faults())
}

fn models_agree(experiment: &Experiment) -> Finding {
    let retest_all = experiment.by_version(|trial| trial.assessments[0].baseline().total());
    let gaps = [0, 1].map(|price| {
        let gaps = experiment.by_version(|trial| trial.assessments[price].with_technique().faults);
        greatest(gaps.iter().zip(&retest_all).filter(|it| *it.1 > 0.0).map(|(gap, all)| gap / all))
    });
    let found = format!(
        "They differ by up to {} of what retest-all costs at 1, and {} at 100. “Nearly” is read as {}%.",
        percent(gaps[0]),
        percent(gaps[1]),
        NEAR * 100.0
    );
    Some((Outcome::of(gaps.map(|gap| gap <= NEAR)), found))
}

fn old_model_pays(experiment: &Experiment) -> Finding {
    let old = old_savings(experiment);
    let paying = old.iter().filter(|&&it| it > 0.0).count();
    let found = format!("It pays on {paying} of {}.", counted(old.len(), "version"));
    Some((Outcome::of(old.iter().map(|&it| it > 0.0)), found))
}

/// On how many versions the old model sees a saving, and the new one at `price` a loss.
fn turned_to_loss(experiment: &Experiment, price: usize) -> usize {
    let both = old_savings(experiment).into_iter().zip(savings(experiment, price));
    both.filter(|&(old, new)| old > 0.0 && new < 0.0).count()
}

fn hidden_losses(experiment: &Experiment) -> Finding {
    let at_highest_price = turned_to_loss(experiment, 3);
    let found = format!(
        "A saving turns into a loss on {} of {} at 1,000, and on {} at 10,000.",
        turned_to_loss(experiment, 2),
        counted(old_savings(experiment).len(), "version"),
        at_highest_price
    );
    Some((Outcome::of([at_highest_price > 0]), found))
}

fn mean_missed(experiment: &Experiment) -> Option<f64> {
    mean(experiment.by_version(|trial| trial.assessments[0].missed_faults() as f64))
}

fn misses(results: &Results) -> Finding {
    let selection = mean_missed(results.experiments.selection.as_ref()?)?;
    let reduction = mean_missed(results.experiments.reduction.as_ref()?)? / Experiment::RUNS as f64;
    let found = format!(
        "In a run, reduction misses {} faults on average, and selection {}.",
        amount(reduction),
        amount(selection)
    );
    Some((Outcome::of([reduction > selection]), found))
}

fn ordering<'a>(results: &'a Results, technique: &str) -> Option<&'a Experiment> {
    results.experiments.prioritization.iter().find(|it| it.technique == technique)
}

/// The claim is a contrast, so small savings at the low ratios count only beside large ones.
fn ratios(results: &Results) -> Finding {
    let experiment = *results.best_orderings().first()?;
    let suite = mean(experiment.by_version(|trial| trial.tests as f64))?;
    let saved = [0, 1, 2, 3].map(|price| mean_savings(experiment, price));
    let found = format!(
        "On an average version `{}`, which does best, saves {} test runs. “Much” is read as more \
         than the suite's {}.",
        experiment.technique,
        listed(saved.map(amount)),
        amount(suite)
    );
    let is_much = saved.map(|saved| saved > suite);
    let outcome = match is_much {
        _ if saved[2] <= 0.0 => Outcome::Fails,
        [_, false, true, true] => Outcome::Holds,
        [.., true] => Outcome::Partly,
        [.., false] => Outcome::Fails,
    };
    Some((outcome, found))
}

/// That `optimal` comes first is true by definition, and is not counted.
fn ranking(results: &Results) -> Finding {
    let best = mean_savings(ordering(results, "optimal")?, 2);
    let additional = mean_savings(ordering(results, "fn-addtl")?, 2);
    let total = mean_savings(ordering(results, "fn-total")?, 2);
    let found = format!(
        "At a ratio of 100, `fn-addtl` saves {} test runs on an average version, `fn-total` {} and \
         `optimal` {}.",
        amount(additional),
        amount(total),
        amount(best)
    );
    Some((Outcome::of([additional > total]), found))
}

fn total_loses(results: &Results) -> Finding {
    let saved = savings(ordering(results, "fn-total")?, 3);
    let losing = saved.iter().filter(|&&it| it <= 0.0).count();
    let found =
        format!("At a ratio of 1,000 it loses on {losing} of {}.", counted(saved.len(), "version"));
    Some((Outcome::of([losing > 0]), found))
}
