//! Which files may matter though no trace shows them: C code may read them, or a build turn them
//! into something else.

use foldhash::HashSet;
use prio_source::language_of;

use crate::state::{Content, State};
use crate::{Fidelity, Rules};

/// Files that make their folder a package of its own.
const MANIFESTS: [&str; 6] =
    ["pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod", "pom.xml"];
/// Docs, settings of other tools, lock files and reports. Those that a test does read are in its trace.
const INERT_ENDINGS: [&str; 17] = [
    ".md",
    ".rst",
    ".adoc",
    ".pyi",
    ".lock",
    "-lock.json",
    "-lock.yaml",
    ".log",
    ".snap",
    ".orig",
    ".swp",
    "~",
    "py.typed",
    "junit.xml",
    "coverage.xml",
    "coverage.json",
    "lcov.info",
];
const INERT_STARTS: [&str; 15] = [
    ".",
    "authors",
    "changelog",
    "changes",
    "codecov",
    "contributing",
    "copying",
    "licen",
    "manifest.in",
    "mkdocs",
    "notice",
    "readme",
    "requirements",
    "setup.cfg",
    "tox.ini",
];
const INERT_FOLDERS: [&str; 4] = ["doc", "docs", "htmlcov", "requirements"];
/// Modules that say nothing of their folder, since tools look for them at a project's root.
const AT_ANY_ROOT: [&str; 2] = ["conftest.py", "setup.py"];

pub(crate) struct Watch<'a> {
    state: &'a State,
    rules: &'a dyn Rules,
    /// The folders with code that was loaded, and those of packages.
    loaded: HashSet<&'a str>,
    packages: HashSet<&'a str>,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(state: &'a State, files: &'a [String], rules: &'a dyn Rules) -> Self {
        let present = state.sources.iter().filter(|(_, source)| source.content != Content::Absent);
        let loaded = present.map(|(path, _)| split(path)).filter(|it| !AT_ANY_ROOT.contains(&it.1));
        let manifests = files.iter().map(|path| split(path)).filter(|it| MANIFESTS.contains(&it.1));
        Self {
            state,
            rules,
            loaded: loaded.map(|(folder, _)| folder).collect(),
            packages: manifests.map(|(folder, _)| folder).collect(),
        }
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        if self.rules.runs_everything(path) || self.rules.has_dependents(path) {
            return true;
        }
        if self.rules.ignores(path) || self.state.sources.contains_key(path) {
            return false;
        }
        // Without a trace of what was opened and imported, any file may have been.
        self.state.fidelity != Fidelity::Traced
            || language_of(path).is_none() && !is_inert(path) && self.lies_among_code(path)
    }

    fn lies_among_code(&self, path: &str) -> bool {
        let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""]);
        let nearest = folders.find(|it| self.loaded.contains(it) || self.packages.contains(it));
        nearest.is_some_and(|folder| self.loaded.contains(folder))
    }
}

pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn is_inert(path: &str) -> bool {
    let (folder, name) = split(path);
    let (top, lowercase) = (folder.split('/').next().unwrap_or_default(), name.to_lowercase());
    MANIFESTS.contains(&name)
        || top.starts_with('.')
        || INERT_FOLDERS.contains(&top)
        || INERT_ENDINGS.iter().any(|ending| lowercase.ends_with(ending))
        || folder.is_empty() && INERT_STARTS.iter().any(|start| lowercase.starts_with(start))
}
