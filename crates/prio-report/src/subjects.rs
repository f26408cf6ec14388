//! The page of `prio study` on several subjects.

use prio_study::{Combination, Lead, Scoreboard};
use serde_json::{Map, Value, json};

use crate::contest::{self, Contest, HOW_TO_READ, LEAD_TITLES};
use crate::page::{Block, Page};
use crate::table::{Grid, Table};
use crate::text::texts;
use crate::words::{counted, exact_percent, listed};
use crate::{File, Sheet, StudyReport, data, leads};

const MEASURE: &str = "mean APFDc";

/// The featured technique against the best rival on one subject.
struct BestRival<'a> {
    subject: &'a str,
    study: &'a StudyReport,
    lead: Lead,
}

impl BestRival<'_> {
    fn row(&self) -> Vec<String> {
        let lead = &self.lead;
        let mut row = vec![
            self.subject.into(),
            self.study.fault_origin().into(),
            format!("`{}`", lead.rival),
            contest::outcome(lead, "version"),
            lead.paired.units.to_string(),
            exact_percent(Some(lead.rival_mean)),
        ];
        row.extend(contest::lead_cells(lead));
        row
    }
}

/// The techniques of several studies, compared with each subject as one unit.
pub struct SubjectsReport<'a> {
    /// Each study, under the name of the folder that it is written to.
    studies: &'a [(String, StudyReport)],
    main: Contest,
    at_equal_costs: Contest,
}

impl<'a> SubjectsReport<'a> {
    /// Compares `studies`, each of which lies in the named folder beside the page.
    pub fn new(studies: &'a [(String, StudyReport)]) -> Self {
        let added: Vec<String> = studies.iter().flat_map(|it| it.1.added()).cloned().collect();
        let mut main = Scoreboard::new();
        let mut at_equal_costs = Scoreboard::new();
        for (name, study) in studies {
            let name = study.labelled(name);
            main.push(&name, study.contest.board.means());
            at_equal_costs
                .push(&name, study.observations().scoreboard(&[Combination::UNIT]).means());
        }
        let main = Contest::new("subject", main, &added);
        let featured = Vec::from_iter(main.ranking.iter().map(|it| it.technique.clone()));
        Self { studies, at_equal_costs: Contest::new("subject", at_equal_costs, &featured), main }
    }

    /// What was found, in plain sentences.
    pub fn findings(&self) -> Vec<String> {
        let mut lines = vec![self.origins()];
        lines.extend(self.main.finding());
        lines.extend(self.losses());
        lines.extend(self.main.friedman());
        lines
    }

    /// The leads over all subjects, and the best rival on each.
    pub fn tables(&self) -> Vec<Table> {
        self.main.leads("leads", MEASURE).into_iter().chain(self.by_subject()).collect()
    }

    /// The fields of `summary.json`, after its schema.
    pub fn summary(&self) -> Map<String, Value> {
        let folders: Vec<&String> = self.studies.iter().map(|(name, _)| name).collect();
        data::object([
            ("subjects", json!(folders)),
            ("findings", json!(self.findings())),
            ("comparison", json!(self.main)),
            ("comparison_at_equal_costs", json!(self.at_equal_costs)),
        ])
    }

    /// The page, its figure and tables, each version's scores, and the summary.
    pub fn files(&self) -> Vec<File> {
        let mut files = self.page().files();
        files.extend([self.sheet().file(), data::summary(self.summary())]);
        files
    }

    /// Each version's scores.
    pub fn sheet(&self) -> Sheet {
        let rows = self.studies.iter().flat_map(|(subject, study)| {
            study.version_rows().map(|row| [vec![subject.clone()], row].concat())
        });
        Sheet::new("versions", &["subject", "version", "technique", "apfdc"], rows)
    }

    fn origins(&self) -> String {
        let origins = ["real", "seeded", "simulated", "not stated"].map(|origin| {
            (origin, self.studies.iter().filter(|it| it.1.fault_origin() == origin).count())
        });
        let origins = origins.into_iter().filter(|&(_, count)| count > 0);
        let each = origins.map(|(origin, count)| match origin {
            "not stated" => format!("of an origin that is not stated in {count}"),
            _ => format!("{origin} in {count}"),
        });
        format!("Of {}, the faults are {}.", counted(self.studies.len(), "subject"), listed(each))
    }

    fn best_rivals(&self) -> Vec<BestRival<'a>> {
        let Some(featured) = &self.main.ranking else { return Vec::new() };
        let mut best_rivals = Vec::new();
        for (subject, study) in self.studies {
            if let Some(ranking) = study.contest.board.ranking(&featured.technique)
                && let Some(lead) = ranking.best_rival()
            {
                best_rivals.push(BestRival { subject, study, lead: lead.clone() });
            }
        }
        best_rivals
    }

    fn losses(&self) -> Option<String> {
        let best_rivals = self.best_rivals();
        if best_rivals.is_empty() {
            return None;
        }
        let mut behind = Vec::new();
        for BestRival { subject, lead, .. } in best_rivals {
            if lead.paired.difference < 0.0 {
                behind.push(format!("{subject} (`{}`)", lead.rival));
            }
        }
        if behind.is_empty() {
            return Some("On no subject does a rival have a higher mean.".into());
        }
        let subjects = counted(behind.len(), "subject");
        Some(format!("On {subjects}, a rival has a higher mean: {}.", listed(behind)))
    }

    fn by_subject(&self) -> Option<Table> {
        let featured = &self.main.ranking.as_ref()?.technique;
        let head = ["Subject", "Faults", "Best rival", "Result", "Versions", "Its mean"];
        let best_rivals = self.best_rivals();
        let rows = best_rivals.iter().map(BestRival::row);
        let caption =
            format!("The lead of `{featured}` over each subject's best rival, by version.");
        Some(Grid::new(4, head.into_iter().chain(LEAD_TITLES), rows).named("best-rivals", caption))
    }

    fn page(&self) -> Page {
        let method = "A subject counts once, with the mean over its versions. One with measured costs \
                      is scored under those, and any other under the 2001 paper's nine combinations \
                      of drawn costs and severities.";
        let mut compared = vec![Block::paragraph(format!("{method} {HOW_TO_READ}"))];
        compared.extend(leads::figure(&self.main));
        compared.extend(self.tables().into_iter().map(Block::Table));
        let mut equal = vec![Block::paragraph(
            "With every cost and severity 1, APFDc is APFD. That is fair to the techniques that read \
             neither, such as `art` and `fast-pw`.",
        )];
        equal.extend(
            self.at_equal_costs.leads("leads-at-equal-costs", "mean APFD").map(Block::Table),
        );
        let links = self.studies.iter().map(|(name, study)| link(name, study));
        let scores = Block::Table(self.main.scores("scores", MEASURE));
        Page {
            title: format!("Techniques compared on {}", self.main.units()),
            subtitle: "The 2001 case study on each subject, with the same techniques.".into(),
            warning: None,
            sections: vec![
                ("What was found", vec![Block::list(self.findings())]),
                ("Across the subjects", compared),
                ("Every technique on every subject", vec![scores]),
                ("At equal costs and severities", equal),
                ("Each subject's report", links.collect()),
            ],
        }
    }
}

fn link(name: &str, study: &StudyReport) -> Block {
    Block::Link {
        address: format!("{name}/report.html"),
        name: study.labelled(name).into(),
        lines: texts([study.scope(), study.provenance_sentence()]),
    }
}
