//! Reads a command line: which runner it starts, and with which flags.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::Runner;

/// Programs that start the program named later in their arguments, with the environment intact.
const LAUNCHERS: &[&str] = &[
    "bun",
    "bunx",
    "cargo",
    "conda",
    "coverage",
    "env",
    "hatch",
    "micromamba",
    "nice",
    "node",
    "npm",
    "npx",
    "pdm",
    "pipenv",
    "pixi",
    "pnpm",
    "poetry",
    "py",
    "rye",
    "time",
    "timeout",
    "uv",
    "uvx",
    "xvfb-run",
    "yarn",
];

/// Launchers' flags whose value may be a runner's name without starting it.
const NAMING_FLAGS: &[&str] = &["--with", "--from", "--group", "--extra", "--package", "-p", "-n"];

/// The runner that `command` starts, and the position of its name.
pub(crate) fn find_runner(command: &[OsString]) -> Option<(Runner, usize)> {
    let launcher = program_name(command.first()?);
    let launches = LAUNCHERS.contains(&launcher) || is_python(command.first()?);
    let reach = if launches { command.len() } else { 1 };
    (0..reach).find_map(|at| {
        let before = at.checked_sub(1).and_then(|before| command[before].to_str()).unwrap_or("");
        // `npm run jest` starts a script that happens to have the name.
        let script = launcher == "npm" && before == "run";
        let runner = match program_name(&command[at]) {
            _ if script || NAMING_FLAGS.contains(&before) => return None,
            "pytest" | "py.test" | "pytest-3" | "-mpytest" => Runner::Pytest,
            "nextest" | "cargo-nextest" => Runner::Nextest,
            "vitest" => Runner::Vitest,
            "jest" => Runner::Jest,
            _ => return None,
        };
        Some((runner, at))
    })
}

/// Whether `command` hands over to the scripts of a `package.json`.
pub(crate) fn runs_a_package_script(command: &[OsString]) -> bool {
    command.first().is_some_and(|word| ["npm", "pnpm", "yarn"].contains(&program_name(word)))
}

pub(crate) fn is_python(word: &OsStr) -> bool {
    ["python", "pypy"].iter().any(|prefix| program_name(word).starts_with(prefix))
}

/// `word` without its folder, its version (`jest@30`) and an executable's or script's extension.
fn program_name(word: &OsStr) -> &str {
    let name = Path::new(word).file_name().and_then(OsStr::to_str).unwrap_or("");
    let name = name.split('@').next().unwrap_or(name);
    [".exe", ".cmd", ".js", ".mjs"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runner_is_told_from_the_command() {
        for (line, runner) in [
            ("pytest -k jest", Runner::Pytest),
            (".venv/bin/python3.12 -X dev -m pytest", Runner::Pytest),
            ("uv run --with pytest pytest -x", Runner::Pytest),
            ("uv run --with pytest python other.py", Runner::Other),
            ("env A=1 poetry run py.test", Runner::Pytest),
            ("cargo +stable nextest run", Runner::Nextest),
            ("cargo test -p nextest", Runner::Other),
            ("npx vitest@4 run", Runner::Vitest),
            ("node node_modules/jest/bin/jest.js", Runner::Jest),
            ("npm run jest", Runner::Node),
            ("pnpm -r test", Runner::Node),
            ("make pytest", Runner::Other),
        ] {
            let command: Vec<OsString> = line.split(' ').map(Into::into).collect();
            assert_eq!(Runner::detect(&command), runner, "{line}");
        }
    }
}
