//! What is broken, and how.

use std::fs;

use anyhow::Result;
use prio_impact::Python;
use prio_impact::outline::{Function, Outline};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::project::Project;
use super::seeder::{Kind, Mutant, all_mutants};

/// A function or a module's constant.
pub struct Target {
    pub path: String,
    pub name: String,
    /// Texts of the file in which it is broken, the subtlest first.
    pub faults: Vec<String>,
}

pub fn all(project: &Project, seed: u64) -> Result<Vec<Target>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut targets = Vec::new();
    for path in project.git(&["ls-files", "src/*.py"])?.lines() {
        let text = fs::read_to_string(project.tree.join(path))?;
        let mutants = all_mutants(&text);
        let mut add = |name: &str, own: Vec<&Mutant>, blunt: Option<String>| {
            let subtle = own.choose(&mut random).map(|mutant| mutant.apply(&text));
            let faults = subtle.into_iter().chain(blunt).collect();
            targets.push(Target { path: path.into(), name: name.into(), faults });
        };
        for function in &Outline::parse(&Python, &text).functions {
            let own = mutants.iter().filter(|mutant| mutant.function == function.name);
            add(&function.name, own.collect(), Some(raising(&text, function)));
        }
        for (name, line) in constants(&text) {
            let is_own = |it: &&Mutant| it.line == line && it.kind == Kind::Constant;
            let own: Vec<_> = mutants.iter().filter(is_own).collect();
            if !own.is_empty() {
                add(name, own, None);
            }
        }
    }
    Ok(targets)
}

/// The name and the line of each `NAME = …` of the module.
fn constants(text: &str) -> impl Iterator<Item = (&str, u32)> {
    let is_constant = |name: &&str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    text.lines().zip(1..).filter_map(move |(line, number)| {
        let name = line.split_once(" = ")?.0.split(':').next().filter(is_constant)?;
        Some((name, number))
    })
}

/// `text` with a `raise` at the start of `function`.
fn raising(text: &str, function: &Function) -> String {
    const RAISE: &str = "raise RuntimeError('seeded')";
    let first = function.statements.first().map_or(&function.lines, |it| &it.lines).start();
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let line = &mut lines[*first as usize - 1];
    *line = match line.strip_suffix(": ...") {
        Some(header) => format!("{header}: {RAISE}"),
        None => format!("{}{RAISE}\n{line}", &line[..line.len() - line.trim_start().len()]),
    };
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_function_can_be_made_to_raise() {
        let text = "def f(): ...\ndef g():\n    'Doc.'\n    if a:\n        b\n";
        let functions = Outline::parse(&Python, text).functions;
        assert!(
            raising(text, &functions[0]).starts_with("def f(): raise RuntimeError('seeded')\n")
        );
        assert!(
            raising(text, &functions[1])
                .contains(".'\n    raise RuntimeError('seeded')\n    if a:")
        );
    }
}
