//! The study's page, section by section.

mod questions;
mod tables;

use super::{StudyReport, figures, findings};
use crate::page::{Block, Page};

pub(super) fn page(report: &StudyReport) -> Page {
    let simulated = "This data is simulated. It has the published shape of the paper's subject, but \
                     its results are not measurements of the real program.";
    let notes = report.notes();
    Page {
        title: format!("Study of {}", report.name()),
        subtitle: report.scope().into(),
        warning: report.simulated.then(|| simulated.into()),
        sections: vec![
            ("What was found", vec![Block::list(report.findings())]),
            ("The techniques compared", techniques(report)),
            ("The 2001 case study", case_study(report)),
            ("Three practical questions", questions::answers(report)),
            ("The 2002 experiments", experiments(report)),
            (
                "Notes on this subject",
                Vec::from_iter((!notes.is_empty()).then(|| Block::list(notes))),
            ),
        ],
    }
}

fn techniques(report: &StudyReport) -> Vec<Block> {
    let mut paragraph = findings::added_techniques(report);
    paragraph.insert(0, findings::what_costs_change(report));
    vec![
        Block::paragraph(
            "APFDc is the share of a suite's cost that is still to come when the average fault shows, \
             with each fault weighed by its severity. Higher is better. A case is one suite on one \
             faulty version, and all techniques see the same cases with the same costs and severities.",
        ),
        figures::techniques::figure(report),
        Block::paragraph(paragraph.join(" ")),
        Block::Heading("Mean APFDc".into()),
        tables::means(report),
        tables::technique_pairs(report),
    ]
}

fn claims(report: &StudyReport, paper: u16) -> Block {
    let claims = report.claims.iter().filter(|it| it.paper == paper);
    Block::Claims(
        claims.map(|it| (it.claim.into(), it.outcome.words(), (&it.found).into())).collect(),
    )
}

fn case_study(report: &StudyReport) -> Vec<Block> {
    let mut blocks = vec![
        Block::paragraph(
            "Elbaum, Malishevsky and Rothermel, “Incorporating Varying Test Costs and Fault Severities \
             into Test Case Prioritization”, ICSE 2001. As there, a fault is as severe as its function \
             is critical, and the techniques know the criticalities. That favours them.",
        ),
        claims(report, 2001),
        Block::Heading("Test costs".into()),
        figures::costs::figure(report),
        figures::differences::figure(report),
    ];
    blocks.extend(tables::factor("cost", &report.analysis.costs));
    blocks.extend([Block::Heading("Fault severities".into()), figures::severities::figure(report)]);
    blocks.extend(tables::factor("severity", &report.analysis.severities));
    blocks.extend([Block::Heading("Both at once".into()), figures::combined::figure(report)]);
    blocks
}

fn experiments(report: &StudyReport) -> Vec<Block> {
    let experiments = &report.experiments;
    let mut blocks = vec![
        Block::paragraph(
            "Malishevsky, Rothermel and Elbaum, “Modeling the Cost-Benefits Tradeoffs for Regression \
             Testing Techniques”, ICSM 2002. Every amount counts in test runs: one is the mean cost of \
             a test. The old models leave out what a missed fault costs, and the new ones count it.",
        ),
        claims(report, 2002),
    ];
    if let Some(experiment) = &experiments.selection {
        blocks.push(Block::Heading("Selection".into()));
        blocks.push(Block::paragraph(findings::skipping("Selection", experiment)));
        blocks.push(figures::skipping::selection(report, experiment));
    }
    if let Some(experiment) = &experiments.reduction {
        blocks.push(Block::Heading("Reduction".into()));
        blocks.push(Block::paragraph(findings::skipping("Reduction", experiment)));
        blocks.push(figures::skipping::reduction(report, experiment));
    }
    blocks.push(Block::Heading("Prioritization".into()));
    blocks.push(Block::list(experiments.prioritization.iter().map(findings::ordering)));
    blocks.push(Block::paragraph(
        "These savings are an upper bound. They come true only if someone acts on each fault as it shows.",
    ));
    blocks.extend(figures::ordering::figure(report));
    blocks
}
