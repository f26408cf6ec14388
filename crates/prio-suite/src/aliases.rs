//! Which other spellings mean a listed test.

use std::collections::{HashMap, HashSet};

use crate::id::TestId;
use crate::listing::Granularity;

/// The way from an id in some report to the test that a runner has listed.
pub struct Aliases<'a> {
    listed: HashSet<&'a str>,
    by_junit: HashMap<&'a str, &'a str>,
    /// By project and JUnit id, for the tests whose ids start with `[project]`.
    by_project: HashMap<(&'a str, &'a str), &'a str>,
    granularity: Granularity,
}

impl<'a> Aliases<'a> {
    /// Where two of `listed` have one JUnit id, the later has it.
    pub fn new(listed: &[&'a TestId], granularity: Granularity) -> Self {
        let mut aliases = Self {
            listed: listed.iter().map(|test| test.text.as_str()).collect(),
            by_junit: HashMap::new(),
            by_project: HashMap::new(),
            granularity,
        };
        for test in listed {
            let Some(junit) = &test.junit else { continue };
            aliases.by_junit.insert(junit, &test.text);
            if let Some(project) = project_of(&test.text) {
                aliases.by_project.insert((project, junit), &test.text);
            }
        }
        aliases
    }

    /// The listed test that `case` counts for.
    pub fn find(&self, case: &TestId) -> Option<&'a str> {
        if let Some(test) = self.listed.get(case.text.as_str()) {
            return Some(test);
        }
        if let Some(test) = self.by_junit.get(case.text.as_str()) {
            return Some(test);
        }
        match self.granularity {
            Granularity::File => self.file_of(case),
            Granularity::Test => None,
        }
    }

    /// The same for a case that ran in the project or suite `within`.
    pub fn find_within(&self, within: &str, case: &TestId) -> Option<&'a str> {
        if let Some(test) = self.by_project.get(&(within, case.text.as_str())) {
            return Some(test);
        }
        let test = self.find(case)?;
        // What it did in one project says nothing of another.
        if project_of(test).is_some() { None } else { Some(test) }
    }

    /// Reporters name a case's file in `file`, or as the class.
    fn file_of(&self, case: &TestId) -> Option<&'a str> {
        if let Some(path) = &case.file
            && let Some(file) = self.listed_end_of(path)
        {
            return Some(file);
        }
        let (class, _) = case.text.split_once("::")?;
        // On the JVM the class is the test, and a nested one goes with it.
        let (outer, _) = class.split_once('$').unwrap_or((class, ""));
        self.listed_end_of(class).or_else(|| self.listed.get(outer).copied())
    }

    /// A reporter's path may start above the project's folder, and have either kind of slash.
    fn listed_end_of(&self, path: &str) -> Option<&'a str> {
        let path = path.replace('\\', "/");
        let mut end = path.as_str();
        loop {
            if let Some(file) = self.listed.get(end) {
                return Some(file);
            }
            (_, end) = end.split_once('/')?;
        }
    }
}

/// As a runner with projects has it: `[firefox] › cart.spec.ts › pays`.
fn project_of(id: &str) -> Option<&str> {
    let (project, _) = id.strip_prefix('[')?.split_once("] › ")?;
    Some(project)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(text: &str, junit: &str) -> TestId {
        TestId { junit: Some(junit.into()), ..TestId::new(text) }
    }

    #[test]
    fn a_case_counts_for_the_test_of_its_own_project() {
        let wide = id("[wide] › a.js › pays", "a.js::pays");
        let narrow = id("[narrow] › a.js › pays", "a.js::pays");
        let plain = id("b.js › adds", "b.js::adds");
        let aliases = Aliases::new(&[&wide, &narrow, &plain], Granularity::Test);
        for (within, case, expected) in [
            ("wide", "a.js::pays", Some("[wide] › a.js › pays")),
            ("other", "a.js::pays", None),
            ("a suite", "b.js::adds", Some("b.js › adds")),
        ] {
            assert_eq!(aliases.find_within(within, &TestId::new(case)), expected);
        }
    }
}
