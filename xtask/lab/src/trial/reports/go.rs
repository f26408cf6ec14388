//! The events of `go test -json`. Subtests count as a part of their test.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::trial::seen::Seen;

/// Go rounds a test's time to 10 ms, which leaves most with none.
const LEAST_SECONDS: f64 = 0.001;

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Event {
    action: String,
    package: String,
    test: Option<String>,
    output: String,
    elapsed: f64,
}

#[derive(Default)]
struct Package {
    tests: BTreeMap<String, Test>,
    is_cached: bool,
}

#[derive(Default)]
struct Test {
    seconds: f64,
    has_failed: bool,
    /// A test that ends its process has no verdict.
    has_ended: bool,
}

pub fn read(stdout: &str) -> Seen {
    let mut seen = Seen::default();
    let mut packages: BTreeMap<String, Package> = BTreeMap::new();
    for line in stdout.lines() {
        let Ok(event) = serde_json::from_str::<Event>(line) else { continue };
        let package = packages.entry(event.package.clone()).or_default();
        match (&event.test, event.action.as_str()) {
            (Some(name), _) if name.contains('/') => {}
            (Some(name), "run") => package.tests.entry(name.clone()).or_default().has_ended = false,
            (Some(name), "pass" | "fail" | "skip") => {
                let test = package.tests.entry(name.clone()).or_default();
                test.seconds += event.elapsed;
                test.has_failed |= event.action == "fail";
                test.has_ended = true;
            }
            (None, "output") if event.output.starts_with("ok ") => {
                package.is_cached = event.output.contains("\t(cached)");
            }
            (None, "pass" | "fail") if !package.is_cached => add(package, &event, &mut seen),
            _ => {}
        }
    }
    seen
}

/// The package's time is shared among its tests, by their own.
fn add(package: &Package, end: &Event, seen: &mut Seen) {
    let has_failed = end.action == "fail";
    if has_failed && package.tests.is_empty() {
        seen.uncollected.insert(end.package.clone());
    }
    let whole: f64 = package.tests.values().map(|test| test.seconds + LEAST_SECONDS).sum();
    for (name, test) in &package.tests {
        let id = format!("{} {name}", end.package);
        if test.has_failed || (has_failed && !test.has_ended) {
            seen.failed.insert(id.clone());
        }
        seen.ran.push((id, end.elapsed * (test.seconds + LEAST_SECONDS) / whole));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVENTS: &str = r#"
        {"Action":"run","Package":"old","Test":"TestA"}
        {"Action":"pass","Package":"old","Test":"TestA"}
        {"Action":"output","Package":"old","Output":"ok  \told\t(cached)\n"}
        {"Action":"pass","Package":"old"}
        {"Action":"run","Package":"new","Test":"TestA"}
        {"Action":"run","Package":"new","Test":"TestA/part"}
        {"Action":"pass","Package":"new","Test":"TestA"}
        {"Action":"run","Package":"new","Test":"TestExits"}
        {"Action":"fail","Package":"new","Elapsed":2}
        {"Action":"fail","Package":"unbuilt"}"#;

    #[test]
    fn a_cached_package_has_not_run() {
        assert_eq!(read(EVENTS).ran, [("new TestA".into(), 1.0), ("new TestExits".into(), 1.0)]);
    }

    #[test]
    fn a_failed_package_blames_its_unfinished_test_or_else_has_not_loaded() {
        let seen = read(EVENTS);
        assert_eq!(Vec::from_iter(seen.failed), ["new TestExits"]);
        assert_eq!(Vec::from_iter(seen.uncollected), ["unbuilt"]);
    }
}
