//! 2002, section 4.5.

use prio_study::Experiment;
use prio_study::stats::mean;

use super::{Check, Finding, Outcome};
use crate::study::{StudyReport, greatest, ranked};
use crate::words::{amount, counted, listed, percent};

pub(super) const CHECKS: &[Check] = &[
    ("For selection, the two models nearly agree while a fault costs 1 or 100 tests.", |report| {
        models_agree(report.experiments.selection.as_ref()?)
    }),
    ("By the old model, selection always pays.", |report| {
        old_model_pays(report.experiments.selection.as_ref()?)
    }),
    ("When a fault costs 10,000 tests, some of those savings are really losses.", |report| {
        hidden_losses(report.experiments.selection.as_ref()?)
    }),
    ("For reduction too, the models nearly agree while a fault costs 1 or 100 tests.", |report| {
        models_agree(report.experiments.reduction.as_ref()?)
    }),
    ("By the old model, reduction pays on every version.", |report| {
        old_model_pays(report.experiments.reduction.as_ref()?)
    }),
    ("When faults are dear, reduction is really a loss on some versions.", |report| {
        hidden_losses(report.experiments.reduction.as_ref()?)
    }),
    ("The old model errs more for reduction than for selection, as it misses more faults.", misses),
    ("Prioritization saves little at ratios of 1 and 10, and much at 100 and 1,000.", ratios),
    ("`optimal` saves most, then `fn-addtl`, and `fn-total` least.", ranking),
    ("On some versions `fn-total` does not pay against a random order.", total_loses),
    ("The techniques rank alike at every ratio.", same_ranks),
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

fn hidden_losses(experiment: &Experiment) -> Finding {
    let old = old_savings(experiment);
    let turned = |price| {
        old.iter()
            .zip(savings(experiment, price))
            .filter(|&(&old, new)| old > 0.0 && new < 0.0)
            .count()
    };
    let found = format!(
        "A saving turns into a loss on {} of {} at 1,000, and on {} at 10,000.",
        turned(2),
        counted(old.len(), "version"),
        turned(3)
    );
    Some((Outcome::of([turned(3) > 0]), found))
}

fn misses(report: &StudyReport) -> Finding {
    let missed =
        |it: &Experiment| mean(it.by_version(|trial| trial.assessments[0].missed_faults() as f64));
    let selection = missed(report.experiments.selection.as_ref()?)?;
    let reduction = missed(report.experiments.reduction.as_ref()?)? / Experiment::RUNS as f64;
    let found = format!(
        "In a run, reduction misses {} faults on average, and selection {}.",
        amount(reduction),
        amount(selection)
    );
    Some((Outcome::of([reduction > selection]), found))
}

fn ordering<'a>(report: &'a StudyReport, technique: &str) -> Option<&'a Experiment> {
    report.experiments.prioritization.iter().find(|it| it.technique == technique)
}

fn ratios(report: &StudyReport) -> Finding {
    let experiment = ordering(report, "fn-addtl")?;
    let suite = mean(experiment.by_version(|trial| trial.tests as f64))?;
    let saved = [0, 1, 2, 3].map(|price| mean_savings(experiment, price));
    let found = format!(
        "On an average version `fn-addtl` saves {} test runs. “Much” is read as more than the suite's {}.",
        listed(saved.map(amount)),
        amount(suite)
    );
    Some((Outcome::of([saved[1] <= suite, saved[2] > suite]), found))
}

/// The three techniques by their mean savings at one price.
fn ranks(report: &StudyReport, price: usize) -> Option<Vec<(&str, f64)>> {
    let all = &report.experiments.prioritization;
    let ranks = ranked(all, |it| mean_savings(it, price));
    (all.len() == 3)
        .then(|| ranks.iter().map(|(it, saved)| (it.technique.as_str(), *saved)).collect())
}

fn ranking(report: &StudyReport) -> Finding {
    let saved = |technique| Some(mean_savings(ordering(report, technique)?, 2));
    let (best, additional, total) = (saved("optimal")?, saved("fn-addtl")?, saved("fn-total")?);
    let each = ranks(report, 2)?
        .into_iter()
        .map(|(name, saved)| format!("`{name}` saves {}", amount(saved)));
    let found = format!("At a ratio of 100, {} test runs on an average version.", listed(each));
    Some((Outcome::of([best >= additional.max(total), additional > total]), found))
}

fn total_loses(report: &StudyReport) -> Finding {
    let saved = savings(ordering(report, "fn-total")?, 3);
    let losing = saved.iter().filter(|&&it| it <= 0.0).count();
    let found =
        format!("At a ratio of 1,000 it loses on {losing} of {}.", counted(saved.len(), "version"));
    Some((Outcome::of([losing > 0]), found))
}

fn same_ranks(report: &StudyReport) -> Finding {
    let names = |price| Some(ranks(report, price)?.into_iter().map(|it| it.0).collect::<Vec<_>>());
    let first = names(0)?;
    let alike = (0..4).filter(|&price| names(price).as_ref() == Some(&first)).count();
    let found = format!(
        "They rank alike at {alike} of 4 ratios, as they must when their analysis costs the same."
    );
    Some((Outcome::of([alike == 4]), found))
}
