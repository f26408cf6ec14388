//! The configs that prio hands nextest as a tool. The user's own takes precedence over them.

use std::io;
use std::path::Path;

use toml::{Table, Value};

use super::filters::{self, TestName};
use crate::scratch::Scratch;

/// nextest's priorities go from this down to its negative.
const HIGHEST: i32 = 100;

/// Writes `config` to a file, and gives the flag that has nextest read it.
pub(super) fn write(scratch: &Scratch, name: &str, config: &Table) -> io::Result<String> {
    let file = format!("{name}.toml");
    scratch.write(&file, config.to_string())?;
    Ok(format!("--tool-config-file=prio-{name}:{}", scratch.file(&file).display()))
}

/// Runs the tests in `order`. The first hundred have a priority each, and the rest share those that
/// are left.
pub(super) fn priorities(order: &[TestName]) -> Table {
    let (head, tail) = order.split_at(order.len().min(HIGHEST as usize));
    let tests_per_priority = tail.len().div_ceil(HIGHEST as usize).max(1);
    let groups = head.chunks(1).chain(tail.chunks(tests_per_priority));

    let mut overrides = Vec::new();
    for (group, priority) in groups.zip((-HIGHEST..=HIGHEST).rev()) {
        for filter in filters::matching(group) {
            overrides.push(priority_override(filter, priority));
        }
    }
    // The first override that matches counts, so this is for a test that was not listed.
    overrides.push(priority_override("all()".into(), -HIGHEST));
    in_default_profile("overrides", overrides.into())
}

/// Asks for a report at `path`, which holds for every profile that names no report of its own.
pub(super) fn junit_report(path: &Path) -> Table {
    let junit = table([("path", toml_path(path)), ("store-failure-output", false.into())]);
    in_default_profile("junit", junit.into())
}

pub(super) fn toml_path(path: &Path) -> Value {
    Value::from(path.to_string_lossy().as_ref())
}

fn priority_override(filter: String, priority: i32) -> Table {
    table([("filter", filter.into()), ("priority", priority.into())])
}

fn in_default_profile(key: &str, value: Value) -> Table {
    let profile = table([(key, value)]);
    let profiles = table([("default", profile.into())]);
    table([("profile", profiles.into())])
}

fn table<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.to_string(), value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_tests_gets_falling_priorities_above_the_lowest() {
        for (count, groups) in [(3, 3), (200, 200), (201, 151), (5000, 200)] {
            let order = vec![TestName { binary: "demo", name: "it's" }; count];
            let config: Table = priorities(&order).to_string().parse().unwrap();
            let overrides = config["profile"]["default"]["overrides"].as_array().unwrap();
            let found = overrides.iter().map(|entry| entry["priority"].as_integer().unwrap());
            let expected = (-99..=100).rev().take(groups).chain([-100]);
            assert!(found.eq(expected), "{count}");
        }
    }
}
