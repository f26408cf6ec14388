//! Which files may matter though no trace shows them: C code may read them, a build may turn them
//! into something else, or a framework may discover them.

use std::collections::BTreeMap;

use foldhash::HashSet;
use prio_source::class_file::is_compiled_to_classes;
use prio_source::{Conventions, LANGUAGES};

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
    ".all-contributorsrc",
    ".dockerignore",
    ".editorconfig",
    ".git",
    ".mailmap",
    ".pre-commit",
    ".readthedocs",
    ".travis",
    ".tool-versions",
    "authors",
    "changelog",
    "changes",
    "codecov",
    "contributing",
    "contributors",
    "copying",
    "dockerfile",
    "justfile",
    "licen",
    "makefile",
    "mise.toml",
    "mkdocs",
    "notice",
    "readme",
    "renovate.json",
];
/// The same for folders at the root.
const INERT_FOLDERS: &[&str] = &[
    ".changeset",
    ".circleci",
    ".devcontainer",
    ".github",
    ".gitlab",
    ".husky",
    ".idea",
    ".vscode",
    "doc",
    "docs",
];

pub(crate) struct Watch<'a> {
    sources: &'a BTreeMap<String, SourceFile>,
    level: TraceLevel,
    rules: &'a dyn Rules,
    /// The folders below which some code was loaded.
    loaded: HashSet<&'a str>,
    /// The folders with a manifest.
    packages: HashSet<&'a str>,
    /// Whether data counts wherever it lies, for tests that have loaded no source.
    covers_all_data: bool,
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
            let mut folder = path.as_str();
            while source.content != Content::Absent && !folder.is_empty() {
                folder = folder_of(folder);
                loaded.insert(folder);
            }
        }
        let mut packages = HashSet::default();
        for path in files {
            if is_manifest(path) {
                packages.insert(folder_of(path));
            }
        }
        Self { sources, level, rules, loaded, packages, covers_all_data: false }
    }

    pub(crate) fn or_all_data(self, covers_all_data: bool) -> Self {
        Self { covers_all_data, ..self }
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
        let is_data = self.covers_all_data && !is_compiled_to_classes(path);
        !is_inert(path) && (is_data || self.lies_in_a_loaded_package(path))
    }

    /// A package of which nothing was loaded keeps its files to itself, as in a workspace.
    fn lies_in_a_loaded_package(&self, path: &str) -> bool {
        let mut folder = folder_of(path);
        while !folder.is_empty() && !self.packages.contains(folder) {
            folder = folder_of(folder);
        }
        self.loaded.contains(folder)
    }
}

fn is_manifest(path: &str) -> bool {
    let name = file_name(path);
    OTHER_MANIFESTS.contains(&name) || all_conventions().any(|own| own.manifests.contains(&name))
}

pub(crate) fn is_inert(path: &str) -> bool {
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
        return folders.any(|folder| *folder == top_folder);
    }
    let mut starts = all_conventions().flat_map(|own| own.inert_starts).chain(INERT_STARTS);
    starts.any(|start| name.starts_with(start))
}

/// A project may mix languages, and these files belong to none by their endings.
fn all_conventions() -> impl Iterator<Item = &'static Conventions> {
    LANGUAGES.iter().map(|language| language.conventions())
}
