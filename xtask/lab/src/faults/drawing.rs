//! Draws faults from all of a repository's files.

use std::collections::BTreeMap;
use std::{fs, iter};

use anyhow::Result;
use prio_source::{JavaScript, Language, Python};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::kinds::{Edit, Fault, Kind};
use super::{javascript, python};
use crate::trial::{Trial, is_of_tests};

/// Every fault, drawn at random within its kind, with the kinds taking turns.
pub fn in_turn(trial: &Trial, seed: u64) -> Result<impl Iterator<Item = Fault> + use<>> {
    let paths = trial.git(&["ls-files"])?;
    let code = trial.runner.code_among(&paths);
    let mut files = Vec::new();
    let mut by_kind: BTreeMap<Kind, Vec<(usize, Edit)>> = BTreeMap::new();
    for path in paths.lines() {
        let Ok(text) = fs::read_to_string(trial.tree.join(path)) else { continue };
        let is_code = code.contains(path);
        let is_data = !Python.claims(path) && !JavaScript.claims(path);
        let edits = if is_data && (is_code || is_of_tests(path)) {
            edits_of_data(&text)
        } else if !is_code {
            continue;
        } else if Python.claims(path) {
            python::edits(&text)
        } else {
            javascript::edits(path, &text)
        };
        for edit in edits {
            by_kind.entry(edit.kind).or_default().push((files.len(), edit));
        }
        files.push(File { path: path.into(), text });
    }

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for edits in by_kind.values_mut() {
        edits.shuffle(&mut random);
    }
    let mut in_turn = Vec::new();
    while by_kind.values().any(|edits| !edits.is_empty()) {
        in_turn.extend(by_kind.values_mut().filter_map(Vec::pop));
    }
    // Each fault holds a whole file, so it is made only when it is asked for.
    Ok(in_turn.into_iter().map(move |(file, edit)| files[file].with(edit)))
}

struct File {
    path: String,
    text: String,
}

impl File {
    fn with(&self, edit: Edit) -> Fault {
        let line = self.text[..edit.bytes.start].matches('\n').count() + 1;
        let mut text = self.text.clone();
        text.replace_range(edit.bytes, &edit.replacement);
        Fault { kind: edit.kind, path: self.path.clone(), line, bytes: text.into() }
    }
}

/// The last letter of each line.
fn edits_of_data(text: &str) -> Vec<Edit> {
    let ends = text.match_indices('\n').map(|(at, _)| at).chain(iter::once(text.len()));
    let mut letters: Vec<usize> =
        ends.filter_map(|end| text[..end].rfind(|c: char| c.is_ascii_lowercase())).collect();
    letters.dedup();
    letters
        .into_iter()
        .map(|at| Edit { kind: Kind::DataFile, bytes: at..at + 1, replacement: "X".into() })
        .collect()
}
