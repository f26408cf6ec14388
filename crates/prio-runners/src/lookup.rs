//! Finds a runner by its name, or by a command that starts it.

use std::ffi::OsString;

use crate::RUNNERS;
use crate::command::Commands;
use crate::description::Control;
use crate::runner::Runner;
use crate::script::Script;

/// With one of these words, a task runner prepares for the tests and runs none.
const PREPARING: [&str; 3] = ["build", "ci", "install"];

/// The runner of this name.
pub fn named(name: &str) -> Option<&'static dyn Runner> {
    RUNNERS.iter().copied().find(|runner| runner.name() == name)
}

/// The runner whose own scope this is, if it is one's.
pub fn of_scope(scope: &str) -> Option<&'static dyn Runner> {
    named(scope.split(':').next()?)
}

/// The runner that `command` starts: by name, through a task runner, or from a script. Where the
/// user has said that its results are in reports, only its name counts.
pub fn detect(command: &[OsString], has_reports: bool) -> &'static dyn Runner {
    let other = RUNNERS[RUNNERS.len() - 1];
    if let Some(runner) = earliest(|commands| commands.position_of_program(command)) {
        return runner;
    }
    if has_reports {
        return other;
    }
    if let Some(runner) = earliest(|commands| commands.position_of_task_runner(command)) {
        return runner;
    }
    if let Some(runner) = earliest(|commands| commands.position_of_wrapper(command)) {
        return runner;
    }
    // A wrong guess costs nothing, as the command stays as it is.
    in_script(&Script::of(command)).unwrap_or(other)
}

fn in_script(script: &Script) -> Option<&'static dyn Runner> {
    // A Makefile may name one runner in its goal's recipe, and others elsewhere.
    if let Some(runner) = first_with_stand_ins(script.lines_that_run())
        && !script.lines_that_run().iter().any(|line| starts_a_plugin(line))
    {
        return Some(runner);
    }
    let words = script.lines().concat();
    first_in_script(&words, |commands| commands.programs)
        .or_else(|| first_in_script(&words, |commands| commands.task_runners))
        .or_else(|| first_with_stand_ins(script.lines()))
        .or_else(|| RUNNERS.iter().copied().find(|runner| runner.may_be_started_by(script)))
}

fn starts_a_plugin(line: &[String]) -> bool {
    let prepares = line.iter().any(|word| PREPARING.contains(&word.as_str()));
    first_in_script(line, |commands| commands.programs).is_some()
        || !prepares && first_in_script(line, |commands| commands.task_runners).is_some()
}

fn first_with_stand_ins(lines: &[Vec<String>]) -> Option<&'static dyn Runner> {
    for line in lines {
        for &runner in RUNNERS {
            let description = runner.description();
            if description.stand_ins.is_some() && description.commands.is_started_by(line) {
                return Some(runner);
            }
        }
    }
    None
}

/// Whether `command` starts a runner itself, and no script or build that may have other steps.
pub fn names_a_runner(command: &[OsString]) -> bool {
    earliest(|commands| commands.position_of_program(command))
        .is_some_and(|runner| !runner.description().commands.runs_workspaces)
}

/// The runner with the least `position`, of those that have one.
fn earliest(position: impl Fn(&Commands) -> Option<usize>) -> Option<&'static dyn Runner> {
    let mut found = Vec::new();
    for &runner in RUNNERS {
        if let Some(position) = position(&runner.description().commands) {
            found.push((position, runner));
        }
    }
    let (_, runner) = found.into_iter().min_by_key(|(position, _)| *position)?;
    Some(runner)
}

fn first_in_script(
    words: &[String],
    names: fn(&Commands) -> &'static [&'static str],
) -> Option<&'static dyn Runner> {
    for word in words {
        for &runner in RUNNERS {
            let description = runner.description();
            if description.control == Control::Environment
                && names(&description.commands).contains(&word.as_str())
            {
                return Some(runner);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runner_is_told_from_the_command() {
        for (line, runner) in [
            ("pytest -k jest", "pytest"),
            (".venv/bin/python3.12 -X dev -m pytest", "pytest"),
            ("uv run --with pytest pytest -x", "pytest"),
            ("uv run --with pytest python other.py", "other"),
            ("env A=1 poetry run py.test", "pytest"),
            ("cargo +stable nextest run", "nextest"),
            ("cargo test -p nextest", "other"),
            ("go -C api test ./...", "go-test"),
            ("go run gotest.tools/gotestsum@latest", "go-test"),
            ("env A=1 bin/gotestsum -- -tags test", "go-test"),
            ("go run ./gen", "other"),
            ("sh -c npm\tci\ngo\ttest", "go-test"),
            ("sh -c npm\ttest\ngo\ttest", "node"),
            ("sh -c go\tbuild\nctest", "ctest"),
            ("npx react-scripts test", "node"),
            ("node_modules/.bin/craco test", "node"),
            ("node tools/start.js", "node"),
            ("/usr/bin/ctest -j4", "ctest"),
            ("pnpm exec playwright test", "playwright"),
            ("npx vitest@4 run", "vitest"),
            ("node node_modules/jest/bin/jest.js", "jest"),
            ("npm run jest", "node"),
            ("pnpm -r test", "node"),
            ("./mvnw -B verify", "maven"),
            ("./gradlew :app:test", "gradle"),
            ("make pytest", "other"),
            ("tox -e py312", "pytest"),
            ("uvx nox -s tests", "pytest"),
            ("sh -ec cd\tapi&&.venv/bin/pytest", "pytest"),
            ("sh -c cargo\tnextest\trun", "other"),
            ("sh -c #pytest\nyarn\ttest", "node"),
        ] {
            let command: Vec<OsString> = line.split(' ').map(Into::into).collect();
            assert_eq!(detect(&command, false).name(), runner, "{line}");
        }
    }
}
