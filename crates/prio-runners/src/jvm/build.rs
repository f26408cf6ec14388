//! What a build tool's plugin says of one suite, as `own` in its listing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::paths::resolve;

#[derive(Deserialize)]
pub(super) struct Build {
    /// What tells it from the other suites of its module.
    pub(super) part: Option<String>,
    /// Those that the tool would hand to the framework, with dots and in its own order.
    pub(super) classes: Vec<String>,
    /// Those that it would move to the front.
    #[serde(default)]
    pub(super) failed_before: Vec<String>,
    pub(super) class_path: Vec<PathBuf>,
    /// Where it keeps the libraries that it has downloaded.
    pub(super) repository: PathBuf,
    /// The program that runs the tests.
    pub(super) java: PathBuf,
    /// All of its settings that a result may rest on.
    pub(super) options: Value,
    /// The versions of its own parts that run with the tests.
    pub(super) tools: Vec<String>,
    pub(super) variables: BTreeMap<String, String>,
    /// How the names of those start that it sets anew for each run.
    pub(super) own_variables: Option<String>,
    /// Whether the tests get a JVM of their own.
    pub(super) is_traceable: bool,
    /// Whether a failure may keep the rest from running.
    pub(super) stops_early: bool,
    /// Whether the command picks single methods, of classes that are not known.
    #[serde(default)]
    pub(super) picks_methods: bool,
    /// The command's patterns for classes and methods, if the tool applies them only later.
    #[serde(default)]
    pub(super) patterns: Vec<String>,
}

/// The entries of a class path, as real paths.
pub(super) struct Entries {
    /// The project's folders and jars.
    pub(super) own: Vec<PathBuf>,
    pub(super) libraries: Vec<PathBuf>,
}

impl Build {
    pub(super) fn split_class_path(&self, root: &Path) -> Entries {
        let repository = resolve(&self.repository);
        let (own, libraries) =
            self.class_path.iter().map(|entry| resolve(entry)).partition(|entry| {
                !entry.starts_with(&repository) && (entry.starts_with(root) || entry.is_dir())
            });
        Entries { own, libraries }
    }
}
