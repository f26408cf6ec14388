use prio_study::stats::{Effect, mean};
use prio_study::{Combination, Comparison, Experiment, Factor};

use crate::page::Block;
use crate::study::StudyReport;
use crate::table::{Grid, Table};
use crate::words::{amount, exact_percent, number, p_cell};

pub(super) fn claims(report: &StudyReport, paper: u16) -> Table {
    let claims = report.claims.iter().filter(|it| it.paper == paper);
    let rows = claims.map(|it| vec![it.claim.into(), it.verdict().into(), it.found.clone()]);
    let grid = Grid::new(3, ["The paper says", "Outcome", "This data shows"], rows);
    grid.named(format!("{paper}-claims"), format!("The claims of the {paper} paper."))
}

pub(super) fn means(report: &StudyReport) -> Table {
    let observations = report.observations();
    let mut rows = Vec::new();
    for name in observations.techniques() {
        let mut row = vec![format!("`{name}`")];
        for &combination in observations.combinations() {
            row.push(exact_percent(observations.mean(combination, name)));
        }
        rows.push(row);
    }
    let titles = observations.combinations().iter().map(label);
    let head = ["Technique".into()].into_iter().chain(titles);
    let caption = "Mean APFDc over all cases, under each distribution of costs and of severities.";
    Grid::new(1, head, rows).named("means", caption)
}

fn label(combination: &Combination) -> String {
    let severities = combination.severities.name().trim_start_matches("mozilla-");
    format!("{}, {severities}", combination.costs)
}

/// What each technique of the 2002 experiments saves on an average version.
pub(super) fn savings(report: &StudyReport) -> Vec<Table> {
    let experiments = &report.results.experiments;
    let skipping: Vec<_> = experiments.selection.iter().chain(&experiments.reduction).collect();
    let ordering: Vec<_> = experiments.prioritization.iter().collect();
    let mut tables = Vec::new();
    tables.extend(savings_table("2002-skipping", "a missed fault", &skipping));
    tables.extend(savings_table("2002-ordering", "waiting", &ordering));
    tables
}

/// A row for each of `experiments`, if there are any, and a column for each price of `priced`.
fn savings_table(name: &str, priced: &str, experiments: &[&Experiment]) -> Option<Table> {
    let ratios = experiments.first()?.prices.map(|price| format!("{}:1", number(price, 0)));
    let head = ["Technique".into()].into_iter().chain(ratios);
    let caption = format!("Test runs saved on an average version, by the price of {priced}.");
    Some(Grid::new(1, head, experiments.iter().copied().map(savings_row)).named(name, caption))
}

fn savings_row(experiment: &Experiment) -> Vec<String> {
    let mut row = vec![format!("`{}`", experiment.technique)];
    for at in 0..experiment.prices.len() {
        let saved = mean(experiment.by_version(|trial| trial.assessments[at].savings()));
        row.push(amount(saved.unwrap_or(0.0)));
    }
    row
}

/// The analyses of variance and Tukey's tests.
pub(super) fn of_the_paper(report: &StudyReport) -> Vec<Block> {
    let analysis = &report.analysis;
    let techniques = analysis.paper_techniques.iter().map(|it| (label(&it.under), &it.comparison));
    let techniques = pairs("Costs, severities", techniques)
        .named("tukey-techniques", "Tukey's test of each pair of the paper's techniques.");
    let tables = [factor("cost", &analysis.costs), factor("severity", &analysis.severities)];
    let tables = tables.into_iter().flatten().chain([techniques]);
    let caution = Block::paragraph(
        "The paper used ANOVA and Tukey's test, and these tables repeat them as it did. They take \
         every observation for independent, though the suites of one version meet the same faults. So \
         they describe these faults, and are no evidence about others. No verdict above rests on them.",
    );
    [caution]
        .into_iter()
        .chain(tables.filter(|it| it.rows().next().is_some()).map(Block::Table))
        .collect()
}

/// The analysis of variance of the distributions of `kind`, and Tukey's test.
fn factor(kind: &str, factor: &Factor) -> [Table; 2] {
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
    let head = ["Source", "Degrees of freedom", "F", "p", "Effect (η²)"];
    let overall = [("all".to_string(), &factor.overall)];
    [
        Grid::new(1, head, two_way.chain(one_way).map(effect_row)).named(
            format!("anova-{kind}"),
            format!("The analysis of variance of the {kind} distributions."),
        ),
        pairs("Technique", overall.into_iter().chain(by_technique)).named(
            format!("tukey-{kind}"),
            format!("Tukey's test of each pair of {kind} distributions."),
        ),
    ]
}

fn effect_row((name, effect): (String, Effect)) -> Vec<String> {
    let freedom = format!("{} and {}", effect.freedom, number(effect.residual_freedom as f64, 0));
    let share = exact_percent(Some(effect.eta_squared));
    vec![name, freedom, number(effect.f, 2), p_cell(effect.p), share]
}

fn pairs<'a>(under: &str, comparisons: impl Iterator<Item = (String, &'a Comparison)>) -> Grid {
    let rows = comparisons.flat_map(|(label, comparison)| {
        comparison.tukey.iter().map(move |pair| {
            vec![
                label.clone(),
                format!("`{}` less `{}`", pair.second, pair.first),
                number(pair.test.difference * 100.0, 2),
                p_cell(pair.test.p),
                number(pair.test.cohens_d, 2),
                number(pair.test.a12, 2),
            ]
        })
    });
    Grid::new(2, [under, "Pair", "Points", "p", "Cohen's d", "Â₁₂"], rows)
}
