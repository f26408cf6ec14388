//! One test, as `--show-only=json-v1` gives it.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

/// The properties that may differ between two listings of one test. `DEPENDS` varies with the
/// fixtures' users that run, and a folder may be spelled in two ways.
const VARYING: [&str; 3] = ["COST", "DEPENDS", "WORKING_DIRECTORY"];

#[derive(Deserialize)]
pub(super) struct TestEntry {
    pub(super) name: String,
    /// The number of the call that added it.
    pub(super) backtrace: Option<usize>,
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize, PartialEq)]
struct Property {
    name: String,
    value: Value,
}

impl TestEntry {
    pub(super) fn cost(&self) -> f64 {
        self.value("COST").and_then(Value::as_f64).unwrap_or(0.0)
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.value("WORKING_DIRECTORY")?.as_str().map(Path::new)
    }

    /// The tests that must have run before it.
    pub(super) fn depends_on(&self) -> Vec<&str> {
        self.list("DEPENDS")
    }

    /// The fixtures that it needs.
    pub(super) fn requires(&self) -> Vec<&str> {
        self.list("FIXTURES_REQUIRED")
    }

    /// The fixtures that it sets up.
    pub(super) fn sets_up(&self) -> Vec<&str> {
        self.list("FIXTURES_SETUP")
    }

    /// The fixtures that it sets up or cleans up.
    pub(super) fn serves(&self) -> Vec<&str> {
        [self.sets_up(), self.list("FIXTURES_CLEANUP")].concat()
    }

    /// Whether it would run as `other` does.
    pub(super) fn runs_like(&self, other: &Self) -> bool {
        self.steady_properties().eq(other.steady_properties())
            && self.command.get(1..) == other.command.get(1..)
            && is_same_file(self.program(), other.program())
            && is_same_file(self.folder(), other.folder())
    }

    fn program(&self) -> Option<&Path> {
        self.command.first().map(Path::new)
    }

    fn steady_properties(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(|property| !VARYING.contains(&property.name.as_str()))
    }

    fn value(&self, name: &str) -> Option<&Value> {
        let property = self.properties.iter().find(|property| property.name == name)?;
        Some(&property.value)
    }

    fn list(&self, name: &str) -> Vec<&str> {
        let mut items = Vec::new();
        for property in &self.properties {
            if property.name == name
                && let Some(values) = property.value.as_array()
            {
                items.extend(values.iter().filter_map(Value::as_str));
            }
        }
        items
    }
}

/// A path may go through a link in one listing and not in another.
fn is_same_file(one: Option<&Path>, other: Option<&Path>) -> bool {
    if one == other {
        return true;
    }
    let Some(Ok(one)) = one.map(Path::canonicalize) else { return false };
    let Some(Ok(other)) = other.map(Path::canonicalize) else { return false };
    one == other
}
