use prio_study::stats::Effect;
use prio_study::{Combination, Comparison, Factor};

use crate::page::{Block, Table};
use crate::study::StudyReport;
use crate::words::{exact_percent, number, p_value};

pub(super) fn means(report: &StudyReport) -> Block {
    let techniques = report.observations.techniques();
    let row = |&it: &Combination| {
        let means = techniques.iter().map(|name| exact_percent(report.observations.mean(it, name)));
        [it.costs.to_string(), it.severities.to_string()].into_iter().chain(means).collect()
    };
    let names = techniques.iter().map(|name| format!("`{name}`"));
    let head = ["Costs".into(), "Severities".into()].into_iter().chain(names);
    Block::Table(Table::new(2, head, report.observations.combinations().iter().map(row)))
}

pub(super) fn technique_pairs(report: &StudyReport) -> Block {
    let tests = report.analysis.techniques.iter();
    let labelled =
        tests.map(|it| (format!("{}, {}", it.under.costs, it.under.severities), &it.comparison));
    Block::Folded(
        "Tukey's test of each pair of techniques".into(),
        pairs("Costs, severities", labelled),
    )
}

/// The analysis of variance of the distributions of `kind`, and Tukey's test.
pub(super) fn factor(kind: &str, factor: &Factor) -> [Block; 2] {
    let by_technique =
        factor.by_technique.iter().map(|it| (format!("`{}`", it.under), &it.comparison));
    let two_way = factor.two_way.iter().flat_map(|it| {
        [
            (format!("The {kind} distribution"), it.rows),
            ("The technique".into(), it.columns),
            ("Their interaction".into(), it.interaction),
        ]
    });
    let one_way = by_technique.clone().filter_map(|(name, comparison)| {
        Some((format!("The distribution, under {name}"), comparison.anova?))
    });
    let row = |(name, effect): (String, Effect)| {
        let freedom =
            format!("{} and {}", effect.freedom, number(effect.residual_freedom as f64, 0));
        vec![
            name,
            freedom,
            number(effect.f, 2),
            p_value(effect.p),
            exact_percent(Some(effect.eta_squared)),
        ]
    };
    let head = ["Analysis of variance", "Degrees of freedom", "F", "Significance", "Effect (η²)"];
    let overall = [("all".to_string(), &factor.overall)];
    [
        Block::Table(Table::new(1, head, two_way.chain(one_way).map(row))),
        Block::Folded(
            format!("Tukey's test of each pair of {kind} distributions").into(),
            pairs("Technique", overall.into_iter().chain(by_technique)),
        ),
    ]
}

fn pairs<'a>(under: &str, comparisons: impl Iterator<Item = (String, &'a Comparison)>) -> Table {
    let rows = comparisons.flat_map(|(label, comparison)| {
        comparison.tukey.iter().map(move |pair| {
            vec![
                label.clone(),
                format!("`{}` less `{}`", pair.second, pair.first),
                number(pair.test.difference * 100.0, 2),
                p_value(pair.test.p),
                number(pair.test.cohens_d, 2),
                number(pair.test.a12, 2),
            ]
        })
    });
    Table::new(2, [under, "Pair", "Points", "Significance", "Cohen's d", "Â₁₂"], rows)
}
