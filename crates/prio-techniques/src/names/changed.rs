//! The names of what changed.

use prio_core::Evidence;

use crate::MissingEvidence;

/// The names of the changed functions, and then those of whatever else the change names.
pub fn changed_names(evidence: &Evidence) -> Result<Vec<&str>, MissingEvidence> {
    let change = evidence.change().ok_or(MissingEvidence::Change)?;
    let names = evidence.names().ok_or(MissingEvidence::Names)?;
    let functions = change.functions.iter().map(|&function| names.function(function));
    Ok(functions.chain(change.names.iter().map(String::as_str)).collect())
}
