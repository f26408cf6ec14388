//! The table of assessments, and the ranked verdicts under it.

use std::io;

use prio_costmodels::Assessment;
use prio_report::amount;
use serde::Serialize;
use serde_json::json;

use super::versions::Assessed;
use super::{Args, Model};
use crate::output;
use prio_report::verdict::{Figures, Stake, Wording};

#[derive(Serialize)]
struct OfVersion<'a> {
    version: &'a str,
    technique: &'a str,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Overall<'a> {
    technique: &'a str,
    #[serde(flatten)]
    figures: Figures,
    verdict: String,
}

pub(super) fn print(args: &Args, assessed: &[Assessed<'_>], wording: &Wording) -> io::Result<()> {
    let stake =
        if args.model == Model::Prioritization { Stake::Waiting } else { Stake::MissedFault };
    let mut ranked: Vec<(&str, Assessment)> =
        assessed.iter().map(|it| (it.technique, it.total())).collect();
    ranked.sort_by(|(_, a), (_, b)| a.compare(b));
    let rows = || {
        assessed
            .iter()
            .flat_map(|it| it.versions.iter().map(|(version, one)| (*version, it.technique, one)))
    };

    if args.format.json {
        let assessments = rows().map(|(version, technique, one)| OfVersion {
            version,
            technique,
            figures: wording.figures(one),
        });
        let ranking = ranked.iter().map(|(technique, total)| Overall {
            technique,
            figures: wording.figures(total),
            verdict: wording.sentence(total, stake),
        });
        let (assessments, ranking): (Vec<_>, Vec<_>) = (assessments.collect(), ranking.collect());
        return output::json(&json!({ "assessments": assessments, "ranking": ranking }));
    }

    let mut titles = vec!["version", "technique", ">savings"];
    titles.extend(wording.money.as_ref().map(|_| ">in money"));
    if stake == Stake::MissedFault {
        titles.extend([">ignoring faults", ">missed faults"]);
    }
    titles.extend([">break-even", "pays"]);
    let row = |(version, technique, one): (&str, &str, &Assessment)| {
        let mut cells = vec![version.into(), technique.into(), amount(one.savings())];
        cells.extend(wording.money.as_ref().map(|money| amount(one.savings() * money.per_unit)));
        if stake == Stake::MissedFault {
            cells.extend([amount(one.savings_ignoring_faults()), one.missed_faults().to_string()]);
        }
        cells.extend([
            one.break_even().map_or("-".into(), amount),
            if one.pays() { "yes" } else { "no" }.into(),
        ]);
        cells
    };
    output::table(&titles, rows().map(row))?;

    let mut lines = vec![String::new()];
    if stake == Stake::Waiting {
        lines.push("These savings are an upper bound: they come true only if someone acts on each fault as it shows.".into());
    }
    let versions = assessed.first().map_or(0, |first| first.versions.len());
    match (versions > 1, ranked.len() > 1) {
        (true, true) => lines.push(format!("Over all {versions} versions, best first:")),
        (true, false) => lines.push(format!("Over all {versions} versions:")),
        (false, true) => lines.push("Best first:".into()),
        (false, false) => {}
    }
    for (place, (technique, total)) in (1..).zip(&ranked) {
        let place = if ranked.len() > 1 { format!("{place}. ") } else { String::new() };
        lines.push(format!("{place}`{technique}` {}.", wording.sentence(total, stake)));
    }
    output::lines(lines)
}
