//! The study's page, section by section.

mod questions;
mod tables;

use super::report::StudyReport;
use super::{figures, findings};
use crate::contest::HOW_TO_READ;
use crate::page::{Block, Page};

pub(super) fn page(report: &StudyReport) -> Page {
    let simulated = "This data is simulated. It has the published shape of the paper's subject, but \
                     its results are not measurements of the real program.";
    let of_2001 = vec![
        ("The 2001 case study", case_study(report)),
        ("Three practical questions", questions::answers(report)),
    ];
    let of_2002 = vec![("The 2002 experiments", experiments(report))];
    let compared = vec![("The techniques compared", techniques(report))];
    let middle = match report.provenance.paper {
        Some(2001) => [of_2001, compared, of_2002],
        Some(2002) => [of_2002, of_2001, compared],
        _ => [compared, of_2001, of_2002],
    };
    let mut sections = vec![("What was found", vec![Block::list(report.findings())])];
    sections.extend(middle.into_iter().flatten());
    sections.push(("About this data", about(report)));
    sections.push(("The 2001 paper's own statistics", tables::of_the_paper(report)));
    Page {
        title: format!("Study of {}", report.name()),
        subtitle: report.scope().into(),
        warning: report.is_simulated().then(|| simulated.into()),
        sections,
    }
}

fn about(report: &StudyReport) -> Vec<Block> {
    let drawn = if report.results.has_measured_costs() {
        "The 2001 study draws every severity, and every cost but the `measured` ones."
    } else {
        "The subject has no costs. The 2001 study draws every cost and every severity."
    };
    let first = vec![report.provenance_sentence()];
    vec![Block::list(
        [first, report.provenance.notes.clone(), vec![drawn.into()], report.notes()].concat(),
    )]
}

fn techniques(report: &StudyReport) -> Vec<Block> {
    let contest = &report.contest;
    let mut blocks = vec![
        Block::paragraph(
            "APFDc is the share of a suite's cost that is still to come when the average fault shows, \
             with each fault weighed by its severity. Higher is better. A case is one suite on one \
             faulty version, and all techniques see the same cases with the same costs and severities.",
        ),
        Block::paragraph(format!(
            "The suites of one version meet the same faults, so a version counts once, with its mean \
             under {}. {HOW_TO_READ} {}",
            findings::main_costs(&report.results),
            contest.friedman().unwrap_or_default()
        )),
        figures::techniques::figure(report),
    ];
    blocks.extend(contest.leads("leads", "mean APFDc").map(Block::Table));
    blocks.push(Block::Table(contest.scores("versions", "mean APFDc")));
    blocks.push(Block::Table(tables::means(report)));
    blocks
}

fn case_study(report: &StudyReport) -> Vec<Block> {
    vec![
        Block::paragraph(
            "Elbaum, Malishevsky and Rothermel, “Incorporating Varying Test Costs and Fault Severities \
             into Test Case Prioritization”, ICSE 2001. As there, a fault is as severe as its function \
             is critical, and the techniques know the criticalities. That favours them.",
        ),
        Block::paragraph(
            "Every claim of significance is judged alike: paired by version, with Wilcoxon's test for \
             two things and Friedman's for more. The paper's own ANOVA or Tukey's test is quoted beside \
             that. A claim that fails is not shown by this data, which is less than being shown false.",
        ),
        Block::Claims(tables::claims(report, 2001)),
        Block::Heading("Test costs".into()),
        figures::costs::figure(report),
        figures::differences::figure(report),
        Block::Heading("Fault severities".into()),
        figures::severities::figure(report),
        Block::Heading("Both at once".into()),
        figures::combined::figure(report),
    ]
}

fn experiments(report: &StudyReport) -> Vec<Block> {
    let experiments = &report.results.experiments;
    let mut blocks = vec![
        Block::paragraph(
            "Malishevsky, Rothermel and Elbaum, “Modeling the Cost-Benefits Tradeoffs for Regression \
             Testing Techniques”, ICSM 2002. Every amount counts in test runs: one is the mean cost of \
             a test. The old models leave out what a missed fault costs, and the new ones count it. \
             The paper tests no significance, so its claims are read off the means.",
        ),
        Block::Claims(tables::claims(report, 2002)),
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
    blocks.extend(tables::savings(report).into_iter().map(Block::Table));
    blocks
}
