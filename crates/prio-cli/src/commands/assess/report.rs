//! The table of assessments, and the ranked verdicts under it.

use std::io;

use prio_console::output;
use prio_costmodels::Assessment;
use prio_report::amount;
use prio_report::verdict::{Figures, Stake, Wording};
use serde::Serialize;
use serde_json::json;

use super::args::{Args, Model};
use super::versions::{Assessed, AssessedVersion};

#[derive(Serialize)]
struct VersionJson<'a> {
    version: &'a str,
    technique: &'a str,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct RankJson<'a> {
    technique: &'a str,
    #[serde(flatten)]
    figures: Figures,
    verdict: String,
}

/// One technique over all versions.
struct Total<'a> {
    technique: &'a str,
    assessment: Assessment,
}

pub(super) fn print(args: &Args, assessed: &[Assessed<'_>], wording: &Wording) -> io::Result<()> {
    let stake = match args.model {
        Model::Prioritization => Stake::Waiting,
        Model::Selection | Model::Reduction => Stake::MissedFault,
    };
    if args.format.json {
        return print_json(assessed, stake, wording);
    }
    print_table(assessed, stake, wording)?;
    print_verdicts(assessed, stake, wording)
}

/// Best first.
fn rank<'a>(assessed: &[Assessed<'a>]) -> Vec<Total<'a>> {
    let mut totals = Vec::new();
    for Assessed { technique, versions } in assessed {
        let assessment = versions.iter().map(|version| version.assessment).sum();
        totals.push(Total { technique, assessment });
    }
    totals.sort_by(|one, other| one.assessment.compare(&other.assessment));
    totals
}

fn print_json(assessed: &[Assessed<'_>], stake: Stake, wording: &Wording) -> io::Result<()> {
    let mut assessments = Vec::new();
    for Assessed { technique, versions } in assessed {
        for version in versions {
            let figures = wording.figures(&version.assessment);
            assessments.push(VersionJson { version: version.name, technique, figures });
        }
    }
    let mut ranking = Vec::new();
    for Total { technique, assessment } in rank(assessed) {
        ranking.push(RankJson {
            technique,
            figures: wording.figures(&assessment),
            verdict: wording.sentence(&assessment, stake),
        });
    }
    output::json(&json!({ "assessments": assessments, "ranking": ranking }))
}

fn print_table(assessed: &[Assessed<'_>], stake: Stake, wording: &Wording) -> io::Result<()> {
    let mut titles = vec!["version", "technique", ">savings"];
    if wording.money.is_some() {
        titles.push(">in money");
    }
    if stake == Stake::MissedFault {
        titles.extend([">ignoring faults", ">missed faults"]);
    }
    titles.extend([">break-even", "pays"]);

    let mut rows = Vec::new();
    for Assessed { technique, versions } in assessed {
        for version in versions {
            rows.push(cells(technique, version, stake, wording));
        }
    }
    output::table(&titles, rows)
}

fn cells(
    technique: &str,
    version: &AssessedVersion<'_>,
    stake: Stake,
    wording: &Wording,
) -> Vec<String> {
    let assessment = &version.assessment;
    let mut cells = vec![version.name.into(), technique.into(), amount(assessment.savings())];
    if let Some(money) = &wording.money {
        cells.push(amount(assessment.savings() * money.per_unit));
    }
    if stake == Stake::MissedFault {
        cells.push(amount(assessment.savings_ignoring_faults()));
        cells.push(assessment.missed_faults().to_string());
    }
    cells.push(assessment.break_even().map_or("-".into(), amount));
    cells.push(if assessment.pays() { "yes".into() } else { "no".into() });
    cells
}

fn print_verdicts(assessed: &[Assessed<'_>], stake: Stake, wording: &Wording) -> io::Result<()> {
    let mut lines = vec![String::new()];
    if stake == Stake::Waiting {
        lines.push(
            "These savings are an upper bound: they come true only if someone acts on each fault \
             as it shows."
                .into(),
        );
    }

    let is_ranking = assessed.len() > 1;
    let versions = assessed.first().map_or(0, |first| first.versions.len());
    if versions > 1 && is_ranking {
        lines.push(format!("Over all {versions} versions, best first:"));
    } else if versions > 1 {
        lines.push(format!("Over all {versions} versions:"));
    } else if is_ranking {
        lines.push("Best first:".into());
    }

    for (place, total) in (1..).zip(rank(assessed)) {
        let verdict =
            format!("`{}` {}.", total.technique, wording.sentence(&total.assessment, stake));
        lines.push(if is_ranking { format!("{place}. {verdict}") } else { verdict });
    }
    output::lines(lines)
}
