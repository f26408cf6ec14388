//! Which files may matter though no trace shows them: C code may read them, or a build turn them
//! into something else.

use std::collections::BTreeMap;

use foldhash::HashSet;
use prio_source::language_of;

use crate::content::Content;
use crate::rules::Rules;
use crate::source_file::SourceFile;
use crate::tree::{file_name, folder_of};
use crate::uses::TraceLevel;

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
    sources: &'a BTreeMap<String, SourceFile>,
    level: TraceLevel,
    rules: &'a dyn Rules,
    /// The folders with code that was loaded.
    loaded: HashSet<&'a str>,
    /// The folders with a manifest.
    packages: HashSet<&'a str>,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(
        sources: &'a BTreeMap<String, SourceFile>,
        level: TraceLevel,
        files: &'a [String],
        rules: &'a dyn Rules,
    ) -> Self {
        let mut loaded = HashSet::default();
        for (path, source) in sources {
            if source.content != Content::Absent && !AT_ANY_ROOT.contains(&file_name(path)) {
                loaded.insert(folder_of(path));
            }
        }
        let mut packages = HashSet::default();
        for path in files {
            if MANIFESTS.contains(&file_name(path)) {
                packages.insert(folder_of(path));
            }
        }
        Self { sources, level, rules, loaded, packages }
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        if self.rules.runs_everything(path) || self.rules.has_dependents(path) {
            return true;
        }
        if self.rules.ignores(path) || self.sources.contains_key(path) {
            return false;
        }
        // Without a trace of what was opened and imported, any file may have been.
        if self.level != TraceLevel::Traced {
            return true;
        }
        language_of(path).is_none() && !is_inert(path) && self.lies_among_loaded_code(path)
    }

    /// A package in between, of which nothing was loaded, keeps its files to itself.
    fn lies_among_loaded_code(&self, path: &str) -> bool {
        let mut folder = folder_of(path);
        while !self.loaded.contains(folder) {
            if folder.is_empty() || self.packages.contains(folder) {
                return false;
            }
            folder = folder_of(folder);
        }
        true
    }
}

fn is_inert(path: &str) -> bool {
    if MANIFESTS.contains(&file_name(path)) {
        return true;
    }
    let name = file_name(path).to_lowercase();
    if INERT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return true;
    }
    match path.split_once('/') {
        Some((top_folder, _)) => top_folder.starts_with('.') || INERT_FOLDERS.contains(&top_folder),
        None => INERT_STARTS.iter().any(|start| name.starts_with(start)),
    }
}
