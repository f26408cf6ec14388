//! What `-run` and `-skip` say of the tests at the top. A `/` starts the part about subtests.

use regex::Regex;

use super::arguments::Arguments;
use super::error::GoError;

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
    pub(super) fn of(arguments: &Arguments) -> Result<Self, GoError> {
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
    fn of(arguments: &Arguments, flag: &'static str) -> Result<Self, GoError> {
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

fn any_of(alternatives: &[&str], flag: &'static str) -> Result<Option<Regex>, GoError> {
    if alternatives.is_empty() {
        return Ok(None);
    }
    // Go compiles each by itself, so a `(?i)` reaches no further.
    match Regex::new(&format!("(?:{})", alternatives.join(")|(?:"))) {
        Ok(regex) => Ok(Some(regex)),
        Err(_) => Err(GoError::UnreadablePattern { flag }),
    }
}

fn matches(regex: &Option<Regex>, test: &str) -> bool {
    regex.as_ref().is_some_and(|regex| regex.is_match(test))
}

fn split_outside_brackets(pattern: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut characters = pattern.char_indices();
    while let Some((position, character)) = characters.next() {
        match character {
            // What is escaped means only itself.
            '\\' => _ = characters.next(),
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ if character == separator && depth == 0 => {
                parts.push(&pattern[start..position]);
                start = position + separator.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(&pattern[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filters(flags: &str) -> Result<Filters, GoError> {
        Filters::of(&Arguments::of_line(&format!("go test {flags}"))?)
    }

    #[test]
    fn a_test_is_kept_by_the_part_of_a_pattern_before_its_slash() {
        // The flags, the tests that run, and those that may run only in part.
        for (flags, kept, in_part) in [
            ("-v", "A B C", ""),
            ("-run A|B", "A B", ""),
            ("-run A/x|B", "A B", "A"),
            ("-run (A|B)/x", "A B", "A B"),
            ("-run [/A]", "A", ""),
            (r"-run A\|B", "", ""),
            ("-run (?i)a|b", "A", ""),
            ("-skip A|B/x", "B C", "B"),
        ] {
            let filters = filters(flags).unwrap();
            let tests = ["A", "B", "C"].into_iter();
            let found = Vec::from_iter(tests.clone().filter(|test| filters.keep(test)));
            assert_eq!(found.join(" "), kept, "{flags}");
            let found = Vec::from_iter(tests.filter(|test| filters.cut_into(test)));
            assert_eq!(found.join(" "), in_part, "{flags}");
        }
    }

    #[test]
    fn a_pattern_that_is_no_regex_is_refused() {
        assert_eq!(filters("-skip (").err(), Some(GoError::UnreadablePattern { flag: "skip" }));
    }
}
