//! What `-run` and `-skip` say of the tests at the top. A `/` starts the part about subtests.

use regex::Regex;

use super::arguments::Arguments;
use crate::CannotControl;

pub(super) struct Filters {
    run: Pattern,
    skip: Pattern,
}

/// The alternatives of a flag's pattern, each as far as it names tests at the top.
#[derive(Default)]
struct Pattern {
    whole: Option<Regex>,
    /// Those that go on to name subtests.
    in_part: Option<Regex>,
}

impl Filters {
    pub(super) fn of(arguments: &Arguments) -> Result<Self, CannotControl> {
        Ok(Self { run: Pattern::of(arguments, "run")?, skip: Pattern::of(arguments, "skip")? })
    }

    pub(super) fn leave_tests_out(&self) -> bool {
        self.run.is_given() || self.skip.whole.is_some()
    }

    /// Skipping a subtest leaves its test to run.
    pub(super) fn keep(&self, test: &str) -> bool {
        let is_named = matches(&self.run.whole, test) || matches(&self.run.in_part, test);
        (is_named || !self.run.is_given()) && !matches(&self.skip.whole, test)
    }

    /// Whether they may leave out subtests of `test`, of which Go would not tell.
    pub(super) fn cut_into(&self, test: &str) -> bool {
        matches(&self.run.in_part, test) || matches(&self.skip.in_part, test)
    }
}

impl Pattern {
    fn of(arguments: &Arguments, flag: &str) -> Result<Self, CannotControl> {
        let Some(pattern) = arguments.value(flag) else { return Ok(Self::default()) };
        let mut whole = Vec::new();
        let mut in_part = Vec::new();
        for alternative in split_outside_brackets(pattern, '|') {
            match split_outside_brackets(alternative, '/')[..] {
                [top] => whole.push(top),
                [top, ..] => in_part.push(top),
                [] => {}
            }
        }
        Ok(Self { whole: any_of(&whole, flag)?, in_part: any_of(&in_part, flag)? })
    }

    fn is_given(&self) -> bool {
        self.whole.is_some() || self.in_part.is_some()
    }
}

fn any_of(alternatives: &[&str], flag: &str) -> Result<Option<Regex>, CannotControl> {
    if alternatives.is_empty() {
        return Ok(None);
    }
    // Go compiles each by itself, so a `(?i)` reaches no further.
    match Regex::new(&format!("(?:{})", alternatives.join(")|(?:"))) {
        Ok(regex) => Ok(Some(regex)),
        Err(_) => {
            Err(CannotControl::particular(format!("prio cannot read the pattern of `-{flag}`")))
        }
    }
}

fn matches(regex: &Option<Regex>, test: &str) -> bool {
    regex.as_ref().is_some_and(|regex| regex.is_match(test))
}

fn split_outside_brackets(pattern: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_escaped) = (0, false);
    let splits = |c: char| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        match c {
            '(' | '[' if !was_escaped => depth += 1,
            ')' | ']' if !was_escaped => depth -= 1,
            _ => {}
        }
        c == separator && depth == 0 && !was_escaped
    };
    pattern.split(splits).collect()
}
