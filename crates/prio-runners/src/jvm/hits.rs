//! What the agent saw in one JVM.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bitvec::vec::BitVec;
use foldhash::HashMap;
use serde::Deserialize;

use crate::protocol::messages_in;

/// Some of a process's hits, by their numbers.
pub(super) type Hits = BitVec;

/// One thing that was used. Classes have slashes in their names.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Hit {
    /// A method was entered, as in `a/B.f()V`.
    Method(String),
    Reflects(String),
    /// A class was loaded, or asked for by its name.
    Finds(String),
    /// A loader did not have a class.
    Misses(String),
    /// Only the declarations were read of a class file, which is given by its path or as a resource.
    Scans(String),
    /// A test asked for the context of Spring's that has this name.
    Context(String),
    Resource(String),
    Reads(PathBuf),
    Lists(PathBuf),
    Tests(PathBuf),
    Measures(PathBuf),
    Writes(PathBuf),
    Variable(String),
    /// All variables were asked for.
    Variables(#[expect(dead_code, reason = "each hit has a text")] String),
    /// Native code was loaded, from this file or under this name.
    Native(PathBuf),
    Unseen(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Test,
    Initializer,
    Context,
    /// No work, but all that libraries have read.
    Libraries,
    Outside,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Use(u32, Hit),
    Work(Kind, String, Vec<u32>),
}

pub(super) struct Process {
    pub(super) hits: Vec<Hit>,
    /// What each piece of work used, in all its stretches.
    pub(super) works: BTreeMap<(Kind, String), Hits>,
}

impl Process {
    /// `None` unless the file is whole.
    pub(super) fn read(file: &Path) -> Option<Self> {
        let mut hits = Vec::new();
        let mut numbers = HashMap::default();
        let mut stretches = Vec::new();
        for line in messages_in(file) {
            match line {
                Line::Use(id, hit) => {
                    numbers.insert(id, hits.len());
                    hits.push(hit);
                }
                Line::Work(kind, name, ids) => stretches.push(((kind, name), ids)),
            }
        }
        let mut works = BTreeMap::new();
        for (work, ids) in stretches {
            let used = works.entry(work).or_insert_with(|| Hits::repeat(false, hits.len()));
            for id in ids {
                used.set(*numbers.get(&id)?, true);
            }
        }
        let process = Self { hits, works };
        process.work(Kind::Outside, "")?;
        Some(process)
    }

    pub(super) fn work(&self, kind: Kind, name: &str) -> Option<&Hits> {
        self.works.get(&(kind, name.into()))
    }

    /// The classes of which a method ran outside all tests, other than to make the class or an object.
    pub(super) fn classes_that_ran_outside(&self) -> Vec<&str> {
        let mut classes = Vec::new();
        for number in self.work(Kind::Outside, "").iter().flat_map(|hits| hits.iter_ones()) {
            if let Hit::Method(name) = &self.hits[number]
                && let Some((class, key)) = name.split_once('.')
                && !key.starts_with('<')
            {
                classes.push(class);
            }
        }
        classes
    }

    pub(super) fn none(&self) -> Hits {
        Hits::repeat(false, self.hits.len())
    }
}

impl Hit {
    /// Whether it is of something that code has asked the JDK for.
    pub(super) fn is_input(&self) -> bool {
        !matches!(self, Self::Method(_) | Self::Finds(_) | Self::Context(_))
    }
}
