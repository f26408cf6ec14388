//! `provenance.tsv`: where a subject's data comes from.

use prio_core::{FaultOrigin, Provenance};

use super::folder::Folder;
use super::reading::Reading;
use crate::Result;
use crate::error::quoted;
use crate::table::{Columns, is_named};

pub(super) const COLUMNS: [&str; 2] = ["topic", "text"];

/// What is wrong with a row.
#[derive(Debug, thiserror::Error)]
enum ProvenanceError {
    #[error("{} is not `real`, `seeded` or `simulated`", quoted(.0))]
    Origin(String),
    #[error("{} is not 2001 or 2002", quoted(.0))]
    Paper(String),
    #[error("the topic {} is not `faults`, `paper`, `held-out`, `regenerated` or `note`", quoted(.0))]
    Topic(String),
}

impl Reading {
    /// No score depends on this table, and a folder may hold one of this name for other purposes.
    /// So one that cannot be read is passed over with a warning.
    pub(super) fn provenance(&mut self, folder: &Folder) -> Provenance {
        self.read_provenance(folder).unwrap_or_else(|error| {
            self.warnings.push(format!("{error}; the table is ignored"));
            Provenance::default()
        })
    }

    fn read_provenance(&mut self, folder: &Folder) -> Result<Provenance> {
        let mut provenance = Provenance::default();
        let Some(mut table) = folder.table("provenance", Columns::new(&COLUMNS, &[]))? else {
            return Ok(provenance);
        };
        let topic = table.column(COLUMNS[0])?;
        let text = table.column(COLUMNS[1])?;
        table.each_row(|_, row| add(&mut provenance, row.get(topic), row.get(text).trim()))?;
        self.finish(table)?;
        Ok(provenance)
    }
}

fn add(provenance: &mut Provenance, topic: &str, text: &str) -> Result<(), ProvenanceError> {
    if is_named(topic, "faults") {
        let origin = FaultOrigin::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text));
        let origin = origin.ok_or_else(|| ProvenanceError::Origin(text.into()))?;
        provenance.faults = Some(*origin);
    } else if is_named(topic, "paper") {
        let Ok(year @ (2001 | 2002)) = text.parse() else {
            return Err(ProvenanceError::Paper(text.into()));
        };
        provenance.paper = Some(year);
    } else if is_named(topic, "held-out") {
        provenance.held_out.push(text.into());
    } else if is_named(topic, "regenerated") {
        provenance.regenerated.push(text.into());
    } else if is_named(topic, "note") {
        provenance.notes.push(text.into());
    } else {
        return Err(ProvenanceError::Topic(topic.into()));
    }
    Ok(())
}

pub(super) fn rows(provenance: &Provenance) -> Vec<Vec<String>> {
    let faults = provenance.faults.map(|origin| ("faults", origin.name().to_owned()));
    let paper = provenance.paper.map(|year| ("paper", year.to_string()));
    let held_out = provenance.held_out.iter().map(|name| ("held-out", name.clone()));
    let regenerated = provenance.regenerated.iter().map(|text| ("regenerated", text.clone()));
    let notes = provenance.notes.iter().map(|text| ("note", text.clone()));
    let all = faults.into_iter().chain(paper).chain(held_out).chain(regenerated).chain(notes);
    all.map(|(topic, text)| vec![topic.into(), text]).collect()
}
