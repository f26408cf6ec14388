//! The code, the files and the environment at one moment, as far as traces depend on them.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use prio_source::{Links, Module, Name, content_digest, content_digest_of_reader, is_digest};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::watch::Watch;
use crate::{Fidelity, Rules, Tree};

/// What tests run in, such as each package's version. A key reads as a part of a sentence.
pub type Environment = BTreeMap<String, String>;

/// What a test can read, other than code.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// A file's content.
    File(String),
    /// The names in a folder.
    Folder(String),
    /// The sections of an INI or TOML file whose headings have this word.
    Section(String, String),
    /// These keys of a JSON object.
    Keys(String, Vec<String>),
    /// A key of the [`Environment`]. Traces have only the digest of one that was absent.
    Setting(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Content {
    Absent,
    Digest(u64),
    /// It changed during the run, so what the tests saw is not known.
    Unsettled,
    /// The run itself writes it.
    Output,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) content: Content,
    pub(crate) module: Arc<Module>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) fidelity: Fidelity,
    /// See [`Observed`](crate::Observed) for these three.
    pub(crate) lacks_functions: bool,
    pub(crate) checks_types: bool,
    pub(crate) links: Links,
    pub(crate) sources: BTreeMap<String, Source>,
    pub(crate) inputs: BTreeMap<Input, Content>,
    /// The files that may matter whether or not a trace shows them.
    pub(crate) watched: BTreeMap<String, Content>,
}

impl Input {
    pub(crate) fn path(&self) -> Option<&str> {
        match self {
            Self::File(path) | Self::Folder(path) => Some(path),
            Self::Section(path, _) | Self::Keys(path, _) => Some(path),
            Self::Setting(_) => None,
        }
    }

    pub(crate) fn content(&self, tree: &dyn Tree, environment: &Environment) -> Content {
        match self {
            Self::File(path) => content_of(tree, path),
            Self::Folder(path) => Content::of(names_in(tree, path).join("/").as_bytes()),
            Self::Section(path, _) | Self::Keys(path, _) => {
                self.part_of(read(tree, path).as_deref())
            }
            Self::Setting(key) => match setting(environment, key) {
                Some((_, value)) => Content::of(value.as_bytes()),
                None => Content::Absent,
            },
        }
    }

    /// What a part of a file holds, given the whole.
    pub(crate) fn part_of(&self, bytes: Option<&[u8]>) -> Content {
        let bytes = bytes.unwrap_or_default();
        match self {
            Self::Section(_, word) => section(bytes, word),
            Self::Keys(_, keys) => values(bytes, keys).unwrap_or(Content::of(bytes)),
            _ => Content::of(bytes),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "`{path}`"),
            Self::Folder(path) => write!(f, "the list of files in `{path}/`"),
            Self::Section(path, word) => write!(f, "the settings for {word} in `{path}`"),
            Self::Keys(path, _) => write!(f, "the settings in `{path}`"),
            Self::Setting(key) => write!(f, "{key}"),
        }
    }
}

impl Content {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self::Digest(content_digest(bytes))
    }

    pub(crate) fn differs_from(self, other: Self) -> bool {
        let both = [self, other];
        both.contains(&Self::Unsettled) || self != other && !both.contains(&Self::Output)
    }
}

impl Source {
    /// The file as it is in `tree`. It is parsed only if it is not the one that is `known`.
    pub(crate) fn read(tree: &dyn Tree, path: &str, known: Option<&Self>) -> Self {
        let bytes = read(tree, path);
        let content = bytes.as_deref().map_or(Content::Absent, Content::of);
        if let Some(known) = known
            && known.content == content
        {
            return known.clone();
        }
        match tree.modules() {
            Some(modules) => {
                Self { content, module: modules.get(path, &bytes.unwrap_or_default()) }
            }
            None => Self::parse(path, bytes.as_deref(), content),
        }
    }

    pub(crate) fn of(path: &str, bytes: Option<&[u8]>, known: Option<&Self>) -> Self {
        let content = bytes.map_or(Content::Absent, Content::of);
        let known = known.filter(|known| known.content == content).cloned();
        known.unwrap_or_else(|| Self::parse(path, bytes, content))
    }

    fn parse(path: &str, bytes: Option<&[u8]>, content: Content) -> Self {
        Self { content, module: Module::parse(path, bytes.unwrap_or_default()).into() }
    }
}

impl State {
    /// The same things as they are in `tree`. With no `environment`, it is taken to be the same.
    pub(crate) fn retaken(
        &self,
        tree: &dyn Tree,
        environment: Option<&Environment>,
        rules: &dyn Rules,
        parsed: &Self,
    ) -> Self {
        let source = |(path, known): (&String, &Source)| {
            let known = parsed.sources.get(path).unwrap_or(known);
            (path.clone(), Source::read(tree, path, Some(known)))
        };
        let input = |(input, &known): (&Input, &Content)| match (input, environment) {
            (Input::Setting(_), None) => (input.clone(), known),
            _ => (input.clone(), input.content(tree, environment.unwrap_or(&Environment::new()))),
        };
        let mut state = Self {
            fidelity: self.fidelity,
            lacks_functions: self.lacks_functions,
            checks_types: self.checks_types,
            links: self.links.clone(),
            sources: self.sources.par_iter().map(source).collect(),
            inputs: self.inputs.par_iter().map(input).collect(),
            watched: BTreeMap::new(),
        };
        state.watched = self.watched_in(tree, rules);
        state
    }

    /// The files of `tree` that are to be watched beside these sources.
    pub(crate) fn watched_in(
        &self,
        tree: &dyn Tree,
        rules: &dyn Rules,
    ) -> BTreeMap<String, Content> {
        let watch = Watch::new(self, tree.files(), rules);
        let content = |path: &String| match self.watched.get(path) {
            Some(Content::Output) => (path.clone(), Content::Output),
            _ => (path.clone(), content_of(tree, path)),
        };
        tree.files().par_iter().filter(|path| watch.covers(path)).map(content).collect()
    }
}

/// The key and the value of a setting, by its key or by the digest of that.
pub(crate) fn setting<'a>(
    environment: &'a Environment,
    key: &str,
) -> Option<(&'a String, &'a String)> {
    if !is_digest(key) {
        return environment.get_key_value(key);
    }
    let key = Name::new(key);
    environment.iter().find(|(known, _)| key == Name::new(known))
}

pub(crate) fn read(tree: &dyn Tree, path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    tree.open(path)?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn content_of(tree: &dyn Tree, path: &str) -> Content {
    let Some(file) = tree.open(path) else { return Content::Absent };
    content_digest_of_reader(file).map_or(Content::Unsettled, Content::Digest)
}

fn values(json: &[u8], keys: &[String]) -> Option<Content> {
    let object: serde_json::Value = serde_json::from_slice(json).ok()?;
    let values = Vec::from_iter(keys.iter().map(|key| object.get(key)));
    Some(Content::of(&serde_json::to_vec(&values).ok()?))
}

fn section(bytes: &[u8], word: &str) -> Content {
    let (text, mut is_within) = (String::from_utf8_lossy(bytes), false);
    let lines = text.lines().map(str::trim_end).filter(|line| {
        is_within = if line.starts_with('[') { line.contains(word) } else { is_within };
        is_within && !line.is_empty() && !line.trim_start().starts_with('#')
    });
    Content::of(lines.collect::<Vec<_>>().join("\n").as_bytes())
}

fn names_in<'a>(tree: &'a dyn Tree, folder: &str) -> Vec<&'a str> {
    let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let from = &tree.files()[tree.files().partition_point(|path| *path < start)..];
    let below = from.iter().map_while(|path| path.strip_prefix(&start));
    let mut names: Vec<&str> = below.filter_map(|path| path.split('/').next()).collect();
    names.dedup();
    names
}
