//! Which files may matter though no trace shows them: C code may read them, or a build turn them
//! into something else.

use std::collections::BTreeMap;

use foldhash::HashSet;
use prio_source::{Conventions, LANGUAGES, conventions_of, language_of};

use crate::content::Content;
use crate::rules::Rules;
use crate::source_file::SourceFile;
use crate::tree::{file_name, folder_of};
use crate::uses::TraceLevel;

/// The manifests of the languages that prio runs tests of, but does not parse.
const OTHER_MANIFESTS: &[&str] = &["go.mod", "pom.xml"];
/// Docs, settings of other tools, lock files and reports. Those that a test does read are in its
/// trace. Each language adds its own.
const INERT_ENDINGS: &[&str] = &[
    ".md",
    ".rst",
    ".adoc",
    ".lock",
    ".log",
    ".snap",
    ".orig",
    ".swp",
    "~",
    "junit.xml",
    "coverage.xml",
    "coverage.json",
    "lcov.info",
];
/// The same for files at the root, by how their names start.
const INERT_STARTS: &[&str] = &[
    ".",
    "authors",
    "changelog",
    "changes",
    "codecov",
    "contributing",
    "copying",
    "licen",
    "mkdocs",
    "notice",
    "readme",
];
/// The same for folders at the root.
const INERT_FOLDERS: &[&str] = &["doc", "docs"];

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
            let is_for_tools = conventions_of(path).root_modules.contains(&file_name(path));
            if source.content != Content::Absent && !is_for_tools {
                loaded.insert(folder_of(path));
            }
        }
        let mut packages = HashSet::default();
        for path in files {
            if is_manifest(path) {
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

fn is_manifest(path: &str) -> bool {
    let name = file_name(path);
    OTHER_MANIFESTS.contains(&name) || all_conventions().any(|own| own.manifests.contains(&name))
}

fn is_inert(path: &str) -> bool {
    if is_manifest(path) {
        return true;
    }
    let name = file_name(path).to_lowercase();
    let mut endings = all_conventions().flat_map(|own| own.inert_endings).chain(INERT_ENDINGS);
    if endings.any(|ending| name.ends_with(ending)) {
        return true;
    }
    if let Some((top_folder, _)) = path.split_once('/') {
        let mut folders = all_conventions().flat_map(|own| own.inert_folders).chain(INERT_FOLDERS);
        return top_folder.starts_with('.') || folders.any(|folder| *folder == top_folder);
    }
    let mut starts = all_conventions().flat_map(|own| own.inert_starts).chain(INERT_STARTS);
    starts.any(|start| name.starts_with(start))
}

/// A project may mix languages, and these files belong to none by their endings.
fn all_conventions() -> impl Iterator<Item = &'static Conventions> {
    LANGUAGES.iter().map(|language| language.conventions())
}
