//! What a tracer has found out about a run as a whole. Each part narrows one of the blunt rules.

use std::collections::BTreeSet;

use prio_source::{Name, conventions_of, digested};
use serde::{Deserialize, Serialize};

use crate::tree::{file_name, folder_of};

/// What a tracer has found out about a run as a whole. By default that is nothing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Insight {
    /// The frameworks that were loaded, in a version that the tracer knows.
    pub frameworks: BTreeSet<String>,
    /// The folders from which a library takes files on request, as it does templates, each with the
    /// ending of those files. The traces show every such request.
    pub served: BTreeSet<(String, String)>,
    /// The last name of each module that was searched for, where a new file could be found. `None` if
    /// the tracer does not see searches.
    pub sought: Option<BTreeSet<String>>,
    /// The installed distributions of which something was loaded.
    pub distributions: BTreeSet<String>,
    /// Whether compiled classes have loaded native code, whose reads their tracer does not see.
    pub runs_native_code: bool,
}

impl Insight {
    /// Adds what another process of the same run has found.
    pub fn add(&mut self, other: Self) {
        self.frameworks.extend(other.frameworks);
        self.served.extend(other.served);
        self.distributions.extend(other.distributions);
        self.runs_native_code |= other.runs_native_code;
        if let Some(sought) = other.sought {
            self.sought.get_or_insert_default().extend(sought);
        }
    }

    /// Adds what an earlier run has found. Its frameworks may be of another version by now.
    pub(crate) fn add_earlier(&mut self, earlier: &Self) {
        self.add(Self { frameworks: BTreeSet::new(), ..earlier.clone() });
    }

    /// A test may ask for a module by any text, even a secret.
    pub(crate) fn with_digests(mut self) -> Self {
        self.sought = self.sought.map(|names| names.iter().map(|name| digested(name)).collect());
        self
    }

    pub(crate) fn knows(&self, framework: &str) -> bool {
        self.frameworks.contains(framework)
    }

    pub(crate) fn serves(&self, path: &str) -> bool {
        self.served.iter().any(|(folder, ending)| {
            let within = path.strip_prefix(folder.as_str());
            within.is_some_and(|within| within.starts_with('/')) && path.ends_with(ending.as_str())
        })
    }

    /// Whether an import that tests have made might now find the new file of code at `path`.
    /// `is_known` tells the folders that imports have already found.
    pub(crate) fn might_find(&self, path: &str, is_known: impl Fn(&str) -> bool) -> bool {
        let Some(sought) = &self.sought else { return true };
        if is_unimported(path) {
            return true;
        }
        // A new folder is a package too.
        let mut names = vec![Name::new(module_name(path))];
        let mut folder = folder_of(path);
        while !folder.is_empty() && !is_known(folder) {
            names.push(Name::new(file_name(folder)));
            folder = folder_of(folder);
        }
        sought.iter().any(|name| names.contains(&Name::new(name)))
    }
}

/// Whether the file counts by its place, as one that makes its folder a package does.
pub(crate) fn is_unimported(path: &str) -> bool {
    conventions_of(path).unimported_modules.contains(&module_name(path))
}

pub(crate) fn module_name(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
