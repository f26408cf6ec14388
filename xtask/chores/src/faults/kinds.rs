//! What is broken, and how.

use std::collections::BTreeMap;
use std::fs;
use std::iter;
use std::ops::Range;

use anyhow::Result;
use prio_source::{JavaScript, Language, Python};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{javascript, python};
use crate::trial::{Trial, is_of_tests};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Body,
    Default,
    Constant,
    ClassAttribute,
    /// One is taken away.
    Decorator,
    /// An imported name stands for something else.
    Import,
    /// One of its letters changes.
    DataFile,
    /// A special method, or one that hides another of the file's.
    MethodAdded,
    MethodRemoved,
}

pub struct Fault {
    pub kind: Kind,
    pub path: String,
    pub line: usize,
    /// The file with the fault in it.
    pub bytes: Vec<u8>,
}

pub(super) struct Edit {
    pub(super) kind: Kind,
    pub(super) bytes: Range<usize>,
    pub(super) replacement: String,
}

/// Every fault, drawn at random within its kind, with the kinds taking turns.
pub fn in_turn(trial: &Trial, seed: u64) -> Result<impl Iterator<Item = Fault> + use<>> {
    let files = trial.git(&["ls-files"])?;
    let (is_code, mut texts) = (trial.runner.is_code(&files), Vec::new());
    let mut by_kind: BTreeMap<Kind, Vec<(usize, Edit)>> = BTreeMap::new();
    for path in files.lines() {
        let is_code = is_code(path);
        let Ok(text) = fs::read_to_string(trial.tree.join(path)) else { continue };
        let edits = match (Python.claims(path), JavaScript.claims(path)) {
            (true, _) if is_code => python::edits(&text),
            (_, true) if is_code => javascript::edits(path, &text),
            (false, false) if is_code || is_of_tests(path) => edits_of_data(&text),
            _ => continue,
        };
        edits
            .into_iter()
            .for_each(|edit| by_kind.entry(edit.kind).or_default().push((texts.len(), edit)));
        texts.push((path.to_string(), text));
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    by_kind.values_mut().for_each(|edits| edits.shuffle(&mut random));
    let rounds =
        iter::repeat_with(move || Vec::from_iter(by_kind.values_mut().filter_map(Vec::pop)));
    Ok(rounds.take_while(|round| !round.is_empty()).flatten().map(move |(file, edit)| {
        let (path, mut text) = texts[file].clone();
        let line = text[..edit.bytes.start].matches('\n').count() + 1;
        text.replace_range(edit.bytes, &edit.replacement);
        Fault { kind: edit.kind, path, line, bytes: text.into() }
    }))
}

/// The last letter of each line.
fn edits_of_data(text: &str) -> Vec<Edit> {
    let ends = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]);
    let mut letters: Vec<usize> =
        ends.filter_map(|end| text[..end].rfind(|c: char| c.is_ascii_lowercase())).collect();
    letters.dedup();
    letters
        .into_iter()
        .map(|at| Edit { kind: Kind::DataFile, bytes: at..at + 1, replacement: "X".into() })
        .collect()
}
