//! Finds a runner's name in a command line.

use std::ffi::{OsStr, OsString};
use std::path::Path;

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

/// The commands that start a runner.
#[derive(Debug, Clone, Copy)]
pub struct Commands {
    /// The names by which a command starts it.
    pub programs: &'static [&'static str],
    /// The word that must follow that name, where the program does other things too.
    pub verb: Option<&'static str>,
    /// The programs that start it from a project's own configuration.
    pub task_runners: &'static [&'static str],
    /// The programs that do nothing but start it and show its results.
    pub wrappers: &'static [&'static str],
    /// Whether these or those go down into each package of a workspace.
    pub runs_workspaces: bool,
}

impl Commands {
    /// No command.
    pub const DEFAULT: Self = Self {
        programs: &[],
        verb: None,
        task_runners: &[],
        wrappers: &[],
        runs_workspaces: false,
    };

    /// Where `command` names the runner itself.
    pub(crate) fn position_of_program(&self, command: &[OsString]) -> Option<usize> {
        let position = self.position_of(self.programs, command)?;
        if self.position_of_wrapper(command).is_some() { None } else { Some(position) }
    }

    /// Where `command` names one of its wrappers, which the runner's own program may start too.
    pub(crate) fn position_of_wrapper(&self, command: &[OsString]) -> Option<usize> {
        let position = command.iter().position(|it| self.wrappers.contains(&program_name(it)))?;
        let before = &command[..position];
        // After the verb, the word is an argument.
        if before.iter().any(|word| self.verb.is_some_and(|verb| word == verb)) {
            return None;
        }
        let follows_program = before.iter().any(|word| self.programs.contains(&program_name(word)));
        if follows_program || may_be_a_program(command, position) { Some(position) } else { None }
    }

    /// Whether the words of a script's `line` start the runner, or one of its wrappers.
    pub(crate) fn is_started_by(&self, line: &[String]) -> bool {
        for (position, word) in line.iter().enumerate() {
            let has_verb =
                self.verb.is_none_or(|verb| line[position..].iter().any(|it| it == verb));
            if self.wrappers.contains(&word.as_str())
                || self.programs.contains(&word.as_str()) && has_verb
            {
                return true;
            }
        }
        false
    }

    /// Where `command` names one of its task runners.
    pub(crate) fn position_of_task_runner(&self, command: &[OsString]) -> Option<usize> {
        self.position_of(self.task_runners, command)
    }

    fn position_of(&self, names: &[&str], command: &[OsString]) -> Option<usize> {
        (0..command.len()).find(|&position| {
            names.contains(&program_name(&command[position]))
                && may_be_a_program(command, position)
                && self.verb.is_none_or(|verb| command[position..].iter().any(|word| word == verb))
        })
    }
}

/// Whether the word at `position` stands where the name of a program that is started would.
fn may_be_a_program(command: &[OsString], position: usize) -> bool {
    if position == 0 {
        return true;
    }
    let launcher = program_name(&command[0]);
    if !LAUNCHERS.contains(&launcher) && !is_python(&command[0]) {
        return false;
    }
    let before = command[position - 1].to_str().unwrap_or("");
    // `npm run NAME` starts a script that happens to have the name.
    let is_script = launcher == "npm" && before == "run";
    !is_script && !NAMING_FLAGS.contains(&before)
}

pub(crate) fn is_python(word: &OsStr) -> bool {
    ["python", "pypy"].iter().any(|prefix| program_name(word).starts_with(prefix))
}

/// `word` without its folder, its version (`name@30`) and an executable's or script's extension.
pub(crate) fn program_name(word: &OsStr) -> &str {
    let name = Path::new(word).file_name().and_then(OsStr::to_str).unwrap_or("");
    let name = name.split('@').next().unwrap_or(name);
    [".exe", ".cmd", ".bat", ".js", ".mjs"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(name)
}
