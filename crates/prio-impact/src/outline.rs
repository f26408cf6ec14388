//! Tells which of several passing states is nearest to today's, without reading their traces.

use std::collections::{BTreeMap, BTreeSet};

use prio_source::{content_digest, language_of};
use serde::{Deserialize, Serialize};

use crate::class_path::ClassPath;
use crate::content::Content;
use crate::fact::Fact;
use crate::input::{Environment, Input};
use crate::traces::Traces;
use crate::tree::Tree;
use crate::uses::{Owner, Use};

/// What the files and settings held for which some traces hold.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    branch: String,
    contents: BTreeMap<Input, Content>,
}

/// How far a state is from today's, the weightiest part first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    differing: usize,
    is_of_another_branch: bool,
    /// What is known only of it, or only of today.
    unmatched: usize,
}

impl Traces {
    /// That of their state, which `tree` is in, and which was reached on `branch`.
    pub fn outline(&self, tree: &dyn Tree, branch: &str) -> Outline {
        let mut contents = BTreeMap::new();
        let classes = ClassPath::new(tree, &self.state.class_path);
        for (input, &content) in &self.state.inputs {
            match input {
                // One file stands for the many facts about its class.
                Input::Compiled(Fact::Hierarchy(class)) => {
                    if let Some(path) = classes.file_of(class) {
                        contents.insert(Input::File(path.clone()), tree.content(&path));
                    }
                }
                Input::Compiled(_) => {}
                _ => _ = contents.insert(input.clone(), content),
            }
        }
        for (path, source) in &self.state.sources {
            contents.insert(Input::File(path.clone()), source.content);
        }
        for (path, &content) in &self.state.watched {
            if language_of(path).is_none() && content != Content::Output {
                contents.insert(Input::File(path.clone()), content);
            }
        }
        Outline { branch: branch.into(), contents }
    }

    /// The same for two states whose tests all ran under the same settings.
    pub fn digest_of_settings(&self) -> u64 {
        let mut settings = BTreeMap::new();
        for context in self.contexts.iter().filter(|context| context.owner == Owner::Everyone) {
            for &used in &context.uses {
                if let Use::Reads(input @ Input::Setting(_)) = &self.uses[used as usize]
                    && let Some(content @ Content::Digest(_)) = self.state.inputs.get(input)
                {
                    settings.insert(input, content);
                }
            }
        }
        content_digest(&postcard::to_allocvec(&settings).expect("settings are plain data"))
    }
}

impl Outline {
    /// For the store.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("an outline is plain data")
    }

    /// It only guides a choice, so one that cannot be read is empty.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).unwrap_or_default()
    }

    /// The position of the first of `all` that is nearest to `tree`, `environment` and `branch`. With no
    /// `environment`, settings do not count.
    pub fn nearest(
        all: &[Self],
        tree: &dyn Tree,
        environment: Option<&Environment>,
        branch: &str,
    ) -> usize {
        let inputs: BTreeSet<&Input> =
            all.iter().flat_map(|outline| outline.contents.keys()).collect();
        let unknown = Environment::new();
        let no_classes = ClassPath::new(tree, &[]);
        let mut distances = Vec::new();
        for outline in all {
            let is_of_another_branch = outline.branch != branch;
            distances.push(Distance { differing: 0, is_of_another_branch, unmatched: 0 });
        }
        for input in inputs {
            let contents: Vec<_> = all.iter().map(|outline| outline.contents.get(input)).collect();
            let tells_none_apart = contents.iter().all(|content| *content == contents[0]);
            let is_setting = matches!(input, Input::Setting(_));
            if tells_none_apart || environment.is_none() && is_setting {
                continue;
            }
            let today = input.content(&no_classes, environment.unwrap_or(&unknown));
            // Before a runner has collected its tests, it lacks the settings that are theirs.
            let is_unknown = today == Content::Absent && is_setting;
            for (distance, content) in distances.iter_mut().zip(contents) {
                match content {
                    Some(content) if content.differs_from(today) && is_unknown => {
                        distance.unmatched += 1;
                    }
                    Some(content) if content.differs_from(today) => distance.differing += 1,
                    // A setting that a state's tests never read says nothing against it.
                    None if today != Content::Absent && !is_setting => distance.unmatched += 1,
                    _ => {}
                }
            }
        }
        (0..all.len()).min_by_key(|&state| &distances[state]).unwrap_or(0)
    }
}
