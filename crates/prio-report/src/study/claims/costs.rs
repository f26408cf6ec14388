//! 2001, "Varying Test Case Cost Distributions".

use prio_study::CostDistribution;
use prio_study::stats::{ALPHA, mean, tukey};

use super::check::Check::{self, Data};
use super::check::{Finding, Outcome};
use super::significance::{Effect, with_enough_versions};
use crate::study::results::Results;
use crate::study::{costs, greatest, ranked};
use crate::words::{counted, exact_percent, listed, number, p_value, percent, points};

pub(super) const CHECKS: &[Check] = &[
    Data("The distribution of test costs has a significant effect on mean APFDc.", significant),
    Data("Over all techniques, the five distributions' means lie within one point.", small),
    Data("That effect is significant under `st-addtl`, and not under `fn-fi-addtl`.", by_technique),
    Data(
        "Single observations move far: many by over 20 points, and a few by over 50.",
        single_cases,
    ),
    Data("They move most under `st-addtl`, and next under `fn-addtl`.", variability),
    Data(
        "Each technique beats a random order significantly, under each distribution.",
        beat_random,
    ),
    Data("Unit costs give the highest mean APFDc.", unit_is_best),
];

/// The effect of the five distributions on `techniques`.
fn effect(results: &Results, techniques: &[String]) -> Effect {
    let distributions = CostDistribution::PAPER.iter().map(|&it| (it.name(), costs(it)));
    Effect::of(results, &distributions.collect::<Vec<_>>(), techniques)
}

fn significant(results: &Results) -> Finding {
    with_enough_versions(results, || {
        let effect = effect(results, results.observations.paper_techniques());
        let found = format!("Over the versions, {}.", effect.words());
        Some((Outcome::of([effect.is_significant()]), found))
    })
}

fn by_mean(results: &Results) -> Vec<(&CostDistribution, f64)> {
    ranked(CostDistribution::PAPER, |&&it| results.overall_mean(costs(it)))
}

fn small(results: &Results) -> Finding {
    let means = by_mean(results);
    let (high, most) = means.first()?;
    let (low, least) = means.last()?;
    let found = format!(
        "They span {}, from {} under `{low}` to {} under `{high}`.",
        points(most - least),
        percent(*least),
        percent(*most)
    );
    Some((Outcome::of([most - least <= 0.01]), found))
}

/// The effect on the technique called `name`, if the study has it.
fn effect_under(results: &Results, name: &str) -> Option<Effect> {
    let technique = results.heuristics().iter().find(|it| *it == name)?;
    Some(effect(results, std::slice::from_ref(technique)))
}

fn by_technique(results: &Results) -> Finding {
    with_enough_versions(results, || {
        let statements = effect_under(results, "st-addtl")?;
        let index = effect_under(results, "fn-fi-addtl")?;
        let first = statements.words();
        let second = index.words();
        let found = format!("Under `st-addtl` {first}, and under `fn-fi-addtl` {second}.");
        Some((Outcome::of([statements.is_significant(), !index.is_significant()]), found))
    })
}

/// From unit costs to each of the paper's other four distributions.
fn distances(results: &Results, technique: &str) -> Vec<f64> {
    CostDistribution::PAPER[1..]
        .iter()
        .flat_map(|&it| results.distances(costs(it), technique))
        .collect()
}

fn single_cases(results: &Results) -> Finding {
    let techniques = results.observations.paper_techniques();
    let all: Vec<f64> = techniques.iter().flat_map(|it| distances(results, it)).collect();
    let over_20 = all.iter().filter(|&&distance| distance > 0.2).count();
    let over_50 = all.iter().filter(|&&distance| distance > 0.5).count();
    let found = format!(
        "Of {}, {} exceed 20 points and {} exceed 50; the largest is {}. “Many” is read as 1%.",
        counted(all.len(), "difference"),
        number(over_20 as f64, 0),
        number(over_50 as f64, 0),
        points(greatest(all.iter().copied()))
    );
    Some((Outcome::of([over_20 * 100 >= all.len(), over_50 > 0]), found))
}

fn variability(results: &Results) -> Finding {
    let techniques = results.observations.paper_techniques();
    techniques.iter().find(|it| *it == "st-addtl")?;
    let moved = ranked(techniques, |it| mean(distances(results, it)).unwrap_or(0.0));
    let outcome =
        Outcome::of(moved.iter().zip(["st-addtl", "fn-addtl"]).map(|(it, said)| it.0 == said));
    let each =
        moved.iter().map(|(name, mean)| format!("{} under `{name}`", number(mean * 100.0, 2)));
    Some((outcome, format!("In points, they move on average {}.", listed(each))))
}

/// The claim needs every pair to be significant, so their number calls for no correction.
fn beat_random(results: &Results) -> Finding {
    let observations = &results.observations;
    let mut pairs = Vec::new();
    let mut by_tukey = 0;
    for &distribution in CostDistribution::PAPER {
        let board = observations.scoreboard(&[costs(distribution)]);
        for technique in results.heuristics() {
            pairs.push((distribution, technique, board.paired(technique, "random")?));
        }
        let techniques = observations.paper_techniques().iter();
        let groups: Vec<_> =
            techniques.map(|name| observations.defined(costs(distribution), name)).collect();
        let against_random = tukey(&groups).into_iter().flatten().filter(|it| it.first == 0);
        by_tukey += against_random.filter(|it| it.difference > 0.0 && it.is_significant()).count();
    }
    let wins = pairs.iter().map(|(.., lead)| lead.difference > 0.0 && lead.wilcoxon.p < ALPHA);
    let ((costs, technique, weakest), lead) = ranked(&pairs, |(.., lead)| lead.difference).pop()?;
    let found = format!(
        "So it is in {} of {} pairs (Tukey: {by_tukey}). The weakest is `{technique}` under `{costs}` \
         costs, {} {} random ({}).",
        wins.clone().filter(|&win| win).count(),
        pairs.len(),
        points(lead.abs()),
        if lead < 0.0 { "below" } else { "above" },
        p_value(weakest.wilcoxon.p)
    );
    // A technique with a lower mean than random's contradicts it outright.
    let outcome = if lead < 0.0 { Outcome::Fails } else { Outcome::of(wins.clone()) };
    with_enough_versions(results, || Some((outcome, found.clone())))
}

fn unit_is_best(results: &Results) -> Finding {
    let means = by_mean(results);
    let each = means.iter().map(|(name, mean)| format!("`{name}` {}", exact_percent(Some(*mean))));
    let outcome = Outcome::of([*means[0].0 == CostDistribution::Unit]);
    Some((outcome, format!("The means are {}.", listed(each))))
}
