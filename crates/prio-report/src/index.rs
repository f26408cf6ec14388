//! A page that leads to several studies.

use serde::Deserialize;

use crate::page::{Block, Page};
use crate::study::display_name;
use crate::text::texts;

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
    headline: Option<String>,
    #[serde(default)]
    provenance: Provenance,
}

/// Under which heading a study stands.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// On the program of that year's paper.
    OfPaper(u16),
    OtherProgram,
    Simulated,
}

impl IndexEntry {
    fn kind(&self) -> Kind {
        if self.simulated {
            return Kind::Simulated;
        }
        self.provenance.paper.map_or(Kind::OtherProgram, Kind::OfPaper)
    }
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

/// What it tells of the study of real faults, likewise.
#[derive(Debug, Clone, Deserialize)]
pub struct IndexRealFaults {
    #[serde(default)]
    headlines: Vec<String>,
}

impl IndexRealFaults {
    /// The folder beside the index that holds that study.
    pub const FOLDER: &str = "real-faults";
}

/// The page for `studies`, each of which lies in the named folder beside it. `read` gives the text
/// of a file by its path from there.
pub fn index_page(
    studies: &[(String, IndexEntry)],
    comparison: Option<&IndexComparison>,
    real_faults: Option<&IndexRealFaults>,
    read: impl Fn(&str) -> Option<String>,
) -> String {
    let mut sections = vec![("What was found", headlines(studies, real_faults))];
    if real_faults.is_some() {
        let folder = IndexRealFaults::FOLDER;
        let mut blocks = vec![Block::Link {
            address: format!("{folder}/report.html"),
            name: "The full report".into(),
            lines: texts([
                "Each version runs its whole suite, with measured costs and reported severities.",
            ]),
        }];
        blocks.extend(figure(format!("{folder}/figures/waits.svg"), &read));
        sections.push(("Real faults", blocks));
    }
    for (paper, heading, main_figure) in PAPERS {
        let mut blocks = Vec::new();
        for (folder, study) in studies {
            if study.kind() == Kind::OfPaper(paper) {
                blocks.push(link(folder, study));
                blocks.extend(figure(format!("{folder}/{main_figure}"), &read));
            }
        }
        sections.push((heading, blocks));
    }
    sections.push(("Both studies on other programs", links(studies, Kind::OtherProgram)));
    if let Some(IndexComparison { subjects, findings }) = comparison {
        let name = crate::words::listed(subjects.iter().cloned()).into();
        let link = Block::Link { address: "report.html".into(), name, lines: texts(findings) };
        let blocks = [link].into_iter().chain(figure("figures/leads.svg".into(), &read));
        sections.push(("The techniques across the subjects", blocks.collect()));
    }
    sections.push(("Simulated subjects", links(studies, Kind::Simulated)));
    let page = Page {
        title: "Test cost, fault severity, and what pays".into(),
        subtitle: "In which order should tests run, to find the worst faults soonest? APFDc scores an order \
                   from 0 to 100 points, and APFD does so as if all costs and severities were equal."
            .into(),
        warning: None,
        sections,
    };
    page.html()
}

/// The first screen: a few lines on the real faults, and one on each paper.
fn headlines(
    studies: &[(String, IndexEntry)],
    real_faults: Option<&IndexRealFaults>,
) -> Vec<Block> {
    let mut lines: Vec<&String> = real_faults.iter().flat_map(|it| &it.headlines).collect();
    for (paper, ..) in PAPERS {
        let on_its_program = studies.iter().filter(|(_, it)| it.kind() == Kind::OfPaper(paper));
        lines.extend(on_its_program.filter_map(|(_, study)| study.headline.as_ref()));
    }
    if lines.is_empty() { Vec::new() } else { vec![Block::list(lines)] }
}

fn links(studies: &[(String, IndexEntry)], kind: Kind) -> Vec<Block> {
    let of_kind = studies.iter().filter(|(_, study)| study.kind() == kind);
    of_kind.map(|(folder, study)| link(folder, study)).collect()
}

fn link(folder: &str, study: &IndexEntry) -> Block {
    Block::Link {
        address: format!("{folder}/report.html"),
        name: display_name(&study.subject, study.simulated).into(),
        lines: texts(&study.findings),
    }
}

/// The figure in `file`, if it can be read.
fn figure(file: String, read: impl Fn(&str) -> Option<String>) -> Option<Block> {
    let svg = read(&file)?;
    Some(Block::Figure { svg, file, caption: "".into() })
}
