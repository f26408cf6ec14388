//! A rough reading of a Makefile, to guess which runner its goals start. Both sides of a condition
//! count, and no function is evaluated.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::arguments::MakeCommand;

/// How deep variables and included files are followed, since either may name itself.
const MAX_DEPTH: usize = 4;
/// A longer line is expanded no further.
const MAX_LINE: usize = 10_000;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:export |override )?([\w.-]+)\s*[:?+!]*=\s*(.*)$").expect("it is valid")
});
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$[({]([\w.-]+)[)}]").expect("it is valid"));

/// The recipes of the command's goals and of all that those need, a line for each command.
pub(crate) fn recipes_of_goals(make: &MakeCommand) -> String {
    let mut rules = Rules::default();
    if let Some(file) = make.file() {
        rules.read(&file, &make.folder, 0);
    }
    rules.recipes_of(&make.goals)
}

#[derive(Default)]
struct Rules {
    /// The first value of each, since later ones mostly add flags.
    variables: HashMap<String, String>,
    needs: HashMap<String, Vec<String>>,
    recipes: HashMap<String, Vec<String>>,
    default_goal: Option<String>,
}

impl Rules {
    fn read(&mut self, file: &Path, folder: &Path, depth: usize) {
        if depth < MAX_DEPTH
            && file.is_file()
            && let Ok(text) = fs::read_to_string(file)
        {
            self.add(&text, folder, depth);
        }
    }

    fn add(&mut self, text: &str, folder: &Path, depth: usize) {
        let mut targets = Vec::new();
        for line in text.replace("\\\n", " ").lines() {
            if line.trim_start().starts_with('#') {
                continue;
            }
            if line.starts_with('\t') {
                self.add_recipe(&targets, line);
            } else if let Some(found) = ASSIGNMENT.captures(line) {
                self.variables.entry(found[1].into()).or_insert_with(|| found[2].into());
            } else if let Some(files) = line.trim_start_matches('-').strip_prefix("include ") {
                for file in self.expand(files).split_whitespace() {
                    self.read(&folder.join(file), folder, depth + 1);
                }
            } else if let Some((names, rest)) = line.split_once(':') {
                targets = self.expand(names).split_whitespace().map(String::from).collect();
                self.add_rule(&targets, rest.split('#').next().unwrap_or(rest));
            }
        }
    }

    /// `rest` follows the colon.
    fn add_rule(&mut self, targets: &[String], rest: &str) {
        let (needs, recipe) = rest.split_once(';').unwrap_or((rest, ""));
        for target in targets {
            self.needs.entry(target.clone()).or_default().push(needs.into());
            if !target.starts_with(['.', '%']) {
                self.default_goal.get_or_insert_with(|| target.clone());
            }
        }
        self.add_recipe(targets, recipe);
    }

    fn add_recipe(&mut self, targets: &[String], line: &str) {
        for target in targets {
            let command = line.trim_start().trim_start_matches(['@', '-', '+']);
            self.recipes.entry(target.clone()).or_default().push(command.into());
        }
    }

    fn expand(&self, text: &str) -> String {
        let mut text = text.to_string();
        for _ in 0..MAX_DEPTH {
            if text.len() > MAX_LINE {
                break;
            }
            text = REFERENCE.replace_all(&text, |found: &Captures| self.value_of(found)).into();
        }
        text
    }

    fn value_of(&self, reference: &Captures) -> String {
        self.variables.get(&reference[1]).map_or(&reference[0], String::as_str).into()
    }

    fn recipes_of(&self, goals: &[&str]) -> String {
        let mut pending = Vec::from_iter(goals.iter().map(|goal| goal.to_string()));
        if pending.is_empty() {
            pending.extend(self.default_goal.clone());
        }
        let mut seen = HashSet::new();
        let mut text = String::new();
        while let Some(target) = pending.pop() {
            if !seen.insert(target.clone()) {
                continue;
            }
            for needs in self.needs.get(&target).into_iter().flatten() {
                pending.extend(self.expand(needs).split_whitespace().map(String::from));
            }
            for line in self.recipes.get(&target).into_iter().flatten() {
                let line = self.expand(line);
                if let Some((_, goals)) = line.split_once("$(MAKE) ") {
                    pending.extend(goals.split_whitespace().map(String::from));
                }
                text += &line;
                text.push('\n');
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAKEFILE: &str = "GO ?= go\nTEST := $(GO) test\nSELF = $(SELF)\n\
        .PHONY: all\nall: ; echo $(SELF)\n\
        web:\n\tnpm test\n\
        unit: test # web\n\t@$(TEST) \\\n./...\n\
        test: unit\n\t$(MAKE) all\n";

    #[test]
    fn a_goal_has_its_own_recipe_and_those_of_what_it_needs_or_makes() {
        let mut rules = Rules::default();
        rules.add(MAKEFILE, Path::new(""), 0);
        for (goals, expected) in [
            (&[][..], "echo $(SELF)"),
            (&["web"], "npm test"),
            (&["test"], "$(MAKE) all echo $(SELF) go test ./..."),
            (&["gone"], ""),
        ] {
            let recipes = rules.recipes_of(goals);
            assert_eq!(Vec::from_iter(recipes.split_whitespace()).join(" "), expected);
        }
    }
}
