//! A page that leads to several studies.

use serde::Deserialize;

use crate::page::{Block, Page, texts};
use crate::study::display_name;

/// What the index tells of one study. It can be read from the study's `summary.json`.
#[derive(Debug, Clone, Deserialize)]
pub struct IndexEntry {
    subject: String,
    simulated: bool,
    findings: Vec<String>,
}

/// The page for `studies`, each of which lies in the named folder beside it.
pub fn index_page(studies: &[(String, IndexEntry)]) -> String {
    let link = |(folder, study): &(String, IndexEntry)| Block::Link {
        address: format!("{folder}/report.html"),
        name: display_name(&study.subject, study.simulated).into(),
        lines: texts(&study.findings),
    };
    let section = |heading, simulated: bool| {
        (heading, studies.iter().filter(|it| it.1.simulated == simulated).map(link).collect())
    };
    let page = Page {
        title: "Test cost, fault severity, and what pays".into(),
        subtitle: "The studies of two papers on regression testing, repeated on each subject."
            .into(),
        warning: None,
        sections: vec![section("Real subjects", false), section("Simulated subjects", true)],
    };
    page.html()
}
