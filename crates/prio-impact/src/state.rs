//! The code, the files and the environment at one moment, as far as traces depend on them.

use std::collections::BTreeMap;

use prio_source::{Links, language_of};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::class_path::ClassPath;
use crate::content::Content;
use crate::input::{Environment, Input};
use crate::insight::Insight;
use crate::rules::{Rules, is_declared};
use crate::source_file::SourceFile;
use crate::tree::Tree;
use crate::uses::TraceLevel;
use crate::watch::Watch;

/// The usual names of folders whose files are run or built apart from the tests.
const SIDE_FOLDERS: &[&str] = &[
    "bench",
    "benchmark",
    "benchmarks",
    "cypress",
    "demo",
    "docusaurus",
    "example",
    "examples",
    "website",
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// `Observed` explains these six.
    pub(crate) level: TraceLevel,
    pub(crate) lacks_functions: bool,
    pub(crate) checks_types: bool,
    pub(crate) links: Links,
    pub(crate) insight: Insight,
    pub(crate) class_path: Vec<String>,
    pub(crate) sources: BTreeMap<String, SourceFile>,
    pub(crate) inputs: BTreeMap<Input, Content>,
    /// The files that may matter whether or not a trace shows them.
    pub(crate) watched: BTreeMap<String, Content>,
}

impl State {
    /// The same things as they are in `tree`. With no `environment`, it is taken to be the same.
    /// A source that is as in `parsed`, or else as here, is not parsed again.
    pub(crate) fn read_again(
        &self,
        tree: &dyn Tree,
        environment: Option<&Environment>,
        rules: &dyn Rules,
        parsed: &Self,
    ) -> Self {
        let sources = self.sources.par_iter().map(|(path, old)| {
            let known = parsed.sources.get(path).unwrap_or(old);
            (path.clone(), tree.source(path, Some(known)))
        });
        let classes = ClassPath::new(tree, &self.class_path);
        let inputs = self.inputs.par_iter().map(|(input, &old)| {
            let content = match (input, environment) {
                (_, Some(environment)) => input.content(&classes, environment),
                (Input::Setting(_), None) => old,
                (_, None) => input.content(&classes, &Environment::new()),
            };
            (input.clone(), content)
        });
        Self {
            level: self.level,
            lacks_functions: self.lacks_functions,
            checks_types: self.checks_types,
            links: self.links.clone(),
            insight: self.insight.clone(),
            class_path: self.class_path.clone(),
            sources: sources.collect(),
            inputs: inputs.collect(),
            watched: self.read_watched(tree, rules),
        }
    }

    /// Which of `files` are to be watched beside these sources.
    pub(crate) fn watch<'a>(&'a self, files: &'a [String], rules: &'a dyn Rules) -> Watch<'a> {
        Watch::new(&self.sources, self.level, files, rules)
            .or_all_data(self.insight.runs_native_code)
    }

    /// What those hold in `tree`.
    pub(crate) fn read_watched(
        &self,
        tree: &dyn Tree,
        rules: &dyn Rules,
    ) -> BTreeMap<String, Content> {
        let watch = self.watch(tree.files(), rules);
        let paths = tree.files().par_iter().filter(|path| watch.covers(path));
        let contents = paths.map(|path| match self.watched_content(path) {
            Content::Output => (path.clone(), Content::Output),
            // Of code that no test loads, it only matters that it is there.
            _ if self.level == TraceLevel::Traced
                && language_of(path).is_some()
                && !is_declared(path, rules) =>
            {
                (path.clone(), Content::of(b""))
            }
            _ => (path.clone(), tree.content(path)),
        });
        contents.collect()
    }

    /// The watched files that are no code, and that no test has opened.
    pub(crate) fn unread_data(&self) -> impl Iterator<Item = &str> {
        let present = self.watched.iter().filter(|(_, content)| **content != Content::Output);
        present.map(|(path, _)| path.as_str()).filter(|&path| {
            language_of(path).is_none() && !self.inputs.contains_key(&Input::File(path.into()))
        })
    }

    /// Whether some code was loaded from below `folder`.
    pub(crate) fn has_source_below(&self, folder: &str) -> bool {
        let start = format!("{folder}/");
        let mut below =
            self.sources.range(start.clone()..).take_while(|(it, _)| it.starts_with(&start));
        below.any(|(_, source)| source.content != Content::Absent)
    }

    /// Whether the file lies in such a folder, of which no test has used or listed anything.
    pub(crate) fn is_aside(&self, path: &str) -> bool {
        let Some((folder, _)) = path.split_once('/') else { return false };
        let is_within = |used: &str| used.split('/').next() == Some(folder);
        SIDE_FOLDERS.contains(&folder)
            && !self.sources.is_empty()
            && !self.has_source_below(folder)
            && !self.inputs.keys().filter_map(Input::path).any(is_within)
    }

    pub(crate) fn watched_content(&self, path: &str) -> Content {
        self.watched.get(path).copied().unwrap_or(Content::Absent)
    }
}
