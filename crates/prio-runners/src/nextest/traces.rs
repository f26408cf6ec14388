//! Coverage as traces. It shows every function that a test ran, and the build adds what it lacks.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use prio_formats::Hits;
use prio_impact::{Input, Observed, TraceLevel, Use};
use prio_suite::Environment;
use regex::Regex;

use super::build::Build;
use super::environment::KEYS;
use super::profiles::Measured;
use super::workspace::Workspace;
use crate::inputs::{setting, variable, way_from};
use crate::observer::{EVERYONE, Observer};

/// The standard library and C's read these, so no source names them.
const OF_RUNTIME: [&str; 4] = ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE", "RUST_MIN_STACK", "TZ"];

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r#""([A-Z][A-Z0-9_]+)""#));
/// Other crates have a `Command` too.
static IMPORTS_COMMAND: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(process|assert_cmd)::(\*|(\{[^;]*\b)?Command\b)"));
static STARTS_BY_LIBRARY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(cargo_bin|CargoBuild::new|TestCases::new|cmd!)"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is a regex")
}

pub(super) fn of(
    measured: &Measured,
    build: &Build,
    environment: &Environment,
    workspace: &Workspace,
    root: &Path,
) -> Observed {
    let mut observer = Observer::reading(environment, []);
    observer.observed.level = TraceLevel::Functions;
    observer.add(EVERYONE, KEYS.map(|key| setting(key.into())));
    observer.add(EVERYONE, OF_RUNTIME.map(variable));
    observer.add(EVERYONE, build.variables.iter().map(|name| variable(name)));
    observer.add(EVERYONE, build.inputs.iter().cloned().map(Input::File).map(Use::Reads));

    // The way to each file that has functions, by the path that coverage gives it.
    let mut ways = BTreeMap::new();
    for path in measured.report.outside_tests.keys() {
        if !workspace.is_built(Path::new(path)) {
            ways.insert(path, way_from(root, Path::new(path)));
        }
    }
    let mut sources = build.sources.clone();
    sources.extend(ways.values().filter(|way| way.ends_with(".rs")).cloned());
    let mut signs = BTreeMap::new();
    for way in sources.iter().chain(&build.inputs).filter(|way| way.ends_with(".rs")) {
        signs.insert(way, signs_in(&fs::read_to_string(root.join(way)).unwrap_or_default()));
    }

    let mut placed = HashSet::new();
    for (test, files) in &measured.report.tests {
        let context = observer.context();
        let has_measured_child = measured.with_children.contains(test);
        for (path, hits) in files {
            let Some(way) = ways.get(path) else { continue };
            observer.add(context, code_that_ran(way, hits));
            for sign in signs.get(way).into_iter().flatten() {
                if hits.lines.contains(&sign.line) {
                    placed.insert((way, sign.line));
                    observer.add(context, sign.kind.to_use(has_measured_child));
                }
            }
        }
        observer.observed.tests.insert(test.clone(), vec![context, EVERYONE]);
    }
    // A name in a constant or an attribute may be any test's.
    for (way, signs) in &signs {
        for sign in signs {
            if let SignKind::Variable(name) = &sign.kind
                && !placed.contains(&(*way, sign.line))
            {
                observer.add(EVERYONE, [variable(name)]);
            }
        }
    }
    observer.observed.sources = sources;
    observer.finish()
}

fn code_that_ran(way: &str, hits: &Hits) -> Vec<Use<u32>> {
    if !way.ends_with(".rs") {
        return vec![Use::Reads(Input::File(way.into()))];
    }
    hits.lines.iter().map(|&line| Use::Enters(way.into(), line)).collect()
}

/// A line that may do what coverage does not show. That only ever adds to a trace.
struct Sign {
    line: u32,
    kind: SignKind,
}

#[derive(Debug, PartialEq)]
enum SignKind {
    Variable(String),
    StartsProgram,
    /// The program then does not know where to leave its profile.
    ClearsVariables,
}

impl SignKind {
    fn to_use(&self, has_measured_child: bool) -> Option<Use<u32>> {
        match self {
            Self::Variable(name) => Some(variable(name)),
            Self::StartsProgram if has_measured_child => None,
            Self::StartsProgram | Self::ClearsVariables => {
                Some(Use::Unseen("may start a program that left no coverage".into()))
            }
        }
    }
}

fn signs_in(source: &str) -> Vec<Sign> {
    let mut signs = Vec::new();
    let has_command = IMPORTS_COMMAND.is_match(source);
    for (line, text) in (1..).zip(source.lines()) {
        for found in VARIABLE.captures_iter(text) {
            signs.push(Sign { line, kind: SignKind::Variable(found[1].into()) });
        }
        if has_command && text.contains("Command::new") || STARTS_BY_LIBRARY.is_match(text) {
            signs.push(Sign { line, kind: SignKind::StartsProgram });
        }
        if text.contains(".env_clear()") {
            signs.push(Sign { line, kind: SignKind::ClearsVariables });
        }
    }
    signs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_of_a_process_starts_a_program() {
        for (source, expected) in [
            ("use std::process::{Child, Command};\nCommand::new(a)", vec![SignKind::StartsProgram]),
            ("use clap::Command;\nstd::process::exit(1);\nCommand::new(a)", vec![]),
            ("var(\"DB_URL\"); say(\"NO such\")", vec![SignKind::Variable("DB_URL".into())]),
        ] {
            let kinds = Vec::from_iter(signs_in(source).into_iter().map(|sign| sign.kind));
            assert_eq!(kinds, expected, "{source}");
        }
    }
}
