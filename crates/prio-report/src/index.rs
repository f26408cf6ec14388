//! A page that leads to several studies.

use serde::Deserialize;

use crate::page::{Block, Page, texts};
use crate::study::display_name;

/// Each paper, the heading of its study on its own program, and the figure that shows most of it.
const PAPERS: [(u16, &str, &str); 2] = [
    (2001, "The 2001 study, on its own program", "figures/2001-figure-4.svg"),
    (2002, "The 2002 experiments, on their own program", "figures/2002-figure-1.svg"),
];

/// What the index tells of one study. It can be read from the study's `summary.json`.
#[derive(Debug, Clone, Deserialize)]
pub struct IndexEntry {
    subject: String,
    simulated: bool,
    findings: Vec<String>,
    #[serde(default)]
    provenance: Provenance,
}

#[derive(Debug, Clone, Default, Deserialize)]
struct Provenance {
    paper: Option<u16>,
}

/// What it tells of the comparison in its own folder. That too can be read from a `summary.json`.
#[derive(Debug, Clone, Deserialize)]
pub struct IndexComparison {
    subjects: Vec<String>,
    findings: Vec<String>,
}

/// The page for `studies`, each of which lies in the named folder beside it. `read` gives the text
/// of a file by its path from there.
pub fn index_page(
    studies: &[(String, IndexEntry)],
    comparison: Option<&IndexComparison>,
    read: impl Fn(&str) -> Option<String>,
) -> String {
    let link = |(folder, study): &(String, IndexEntry)| Block::Link {
        address: format!("{folder}/report.html"),
        name: display_name(&study.subject, study.simulated).into(),
        lines: texts(&study.findings),
    };
    let figure = |file: String| Some(Block::Figure { svg: read(&file)?, file, caption: "".into() });
    let of_kind = |paper: Option<u16>, simulated: bool| {
        let is_of_kind = move |(_, study): &&(String, IndexEntry)| {
            study.simulated == simulated && study.provenance.paper.filter(|_| !simulated) == paper
        };
        studies.iter().filter(is_of_kind)
    };

    let mut sections = Vec::new();
    for (paper, heading, main_figure) in PAPERS {
        let blocks = of_kind(Some(paper), false)
            .flat_map(|study| [Some(link(study)), figure(format!("{}/{main_figure}", study.0))]);
        sections.push((heading, blocks.flatten().collect()));
    }
    sections.push(("Both studies on other programs", of_kind(None, false).map(link).collect()));
    if let Some(IndexComparison { subjects, findings }) = comparison {
        let name = crate::words::listed(subjects.iter().cloned()).into();
        let link = Block::Link { address: "report.html".into(), name, lines: texts(findings) };
        let blocks = [link].into_iter().chain(figure("figures/leads.svg".into()));
        sections.push(("The techniques across the subjects", blocks.collect()));
    }
    sections.push(("Simulated subjects", of_kind(None, true).map(link).collect()));
    let page = Page {
        title: "Test cost, fault severity, and what pays".into(),
        subtitle: "The studies of two papers on regression testing, repeated on each subject."
            .into(),
        warning: None,
        sections,
    };
    page.html()
}
