//! The names of what changed.

use prio_core::Evidence;

use super::affinity::telling_name;
use crate::MissingEvidence;

/// The names of the changed functions, and then those of whatever else the change names.
pub fn changed_names(evidence: &Evidence) -> Result<Vec<&str>, MissingEvidence> {
    let change = evidence.change().ok_or(MissingEvidence::Change)?;
    let names = evidence.names().ok_or(MissingEvidence::Names)?;
    let functions = change.functions.iter().map(|&function| names.function(function));
    Ok(functions.chain(change.names.iter().map(String::as_str)).collect())
}

/// `shop/cart.py::Cart.total` as `cart` and `Cart.total`. Folders are left out, since all code and
/// all tests tend to share them.
pub(crate) fn without_folders(name: &str) -> (&str, &str) {
    match name.split_once("::") {
        Some((path, within)) if path.contains('/') => (telling_name(path), within),
        None if name.contains('/') => (telling_name(name), ""),
        _ => ("", name),
    }
}
