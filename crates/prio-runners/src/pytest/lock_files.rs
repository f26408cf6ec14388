//! Which distributions an edit to one of Python's lock files concerns.

use std::collections::BTreeSet;

use prio_impact::{Edit, Traces};

use super::packages::normalized;

/// Each has a list of tables, one for each distribution.
const OF_TABLES: [&str; 4] = ["pdm.lock", "poetry.lock", "pylock.toml", "uv.lock"];

/// A distribution's name, and all that the file says of it.
type Entries = BTreeSet<(String, String)>;

/// Whether it concerns one that the tests of `traces` have loaded.
pub(super) fn changes_packages(edit: &Edit, traces: &Traces) -> bool {
    let (folder, name) = edit.path.rsplit_once('/').unwrap_or(("", &edit.path));
    let is_in_a_list = folder == "requirements";
    if !is_in_a_list && !traces.has_code_below(folder) {
        return false;
    }
    let entries = if OF_TABLES.contains(&name) {
        tables_in
    } else if name.ends_with(".txt") && (is_in_a_list || name.contains("requirements")) {
        lines_in
    } else {
        return name == "Pipfile.lock";
    };
    let old = entries(&String::from_utf8_lossy(edit.old.as_deref().unwrap_or_default()));
    let new = entries(&String::from_utf8_lossy(edit.new.as_deref().unwrap_or_default()));
    old.symmetric_difference(&new).any(|(name, _)| traces.insight().distributions.contains(name))
}

fn tables_in(text: &str) -> Entries {
    let file: toml::Table = text.parse().unwrap_or_default();
    let tables = file.get("package").or(file.get("packages")).and_then(toml::Value::as_array);
    let mut entries = Entries::new();
    for table in tables.into_iter().flatten() {
        if let Some(name) = table.get("name").and_then(toml::Value::as_str) {
            entries.insert((normalized(name), format!("{:?}", table.get("version"))));
        }
    }
    entries
}

fn lines_in(text: &str) -> Entries {
    let mut entries = Entries::new();
    for line in text.lines() {
        let requirement = line.split('#').next().unwrap_or_default().trim();
        let name = requirement.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next();
        entries.insert((normalized(name.unwrap_or_default()), requirement.into()));
    }
    entries
}
