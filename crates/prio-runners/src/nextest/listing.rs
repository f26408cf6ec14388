//! What `nextest list` and `cargo metadata` print.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use prio_suite::{Listing, TestId};
use serde::Deserialize;

use super::arguments::Arguments;
use crate::path_from;
use crate::paths::listed_file;

/// A test as nextest's filters name it.
#[derive(Debug, PartialEq)]
pub(super) struct Case<'a> {
    pub(super) binary: &'a str,
    pub(super) name: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Suites {
    rust_build_meta: Build,
    rust_suites: BTreeMap<String, Suite>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Build {
    target_directory: PathBuf,
    non_test_binaries: BTreeMap<String, Vec<Binary>>,
}

#[derive(Deserialize)]
struct Binary {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Suite {
    package_id: String,
    binary_name: String,
    binary_path: PathBuf,
    kind: String,
    #[serde(default)]
    status: String,
    #[serde(default)]
    testcases: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Entry {
    filter_match: FilterMatch,
}

#[derive(Deserialize)]
struct FilterMatch {
    status: String,
    reason: Option<String>,
}

impl Suites {
    /// The tests that pass the user's filters, and beside each its name in nextest's terms.
    pub(super) fn listing(
        &self,
        workspace: &Workspace,
        repository: &Path,
        workers: usize,
    ) -> (Listing, Vec<Case<'_>>) {
        let runner = "nextest".into();
        let project = path_from(repository, &workspace.workspace_root).unwrap_or_default();
        let mut listing = Listing { runner, project, workers, ..Listing::default() };
        let mut cases = Vec::new();
        let mut suites = Vec::from_iter(&self.rust_suites);
        suites.sort_by_key(|(binary, _)| place_of(binary));
        for (binary, suite) in suites {
            // A binary that a filter rules out is not asked for its tests.
            listing.complete.extend((suite.status == "listed").then(|| format!("{binary} ")));
            let root = workspace.crate_root(suite);
            let mut files = BTreeMap::new();
            for (name, entry) in &suite.testcases {
                let FilterMatch { status, reason } = &entry.filter_match;
                let text = format!("{binary} {name}");
                if status != "matches" {
                    listing.filtered_out.push(text);
                    listing.filtered |=
                        !matches!(reason.as_deref(), Some("ignored" | "default-filter"));
                    continue;
                }
                let module = name.rsplit_once("::").map_or("", |(module, _)| module);
                let find_file = || Some(listed_file(repository, &module_file(root?, module)));
                let file = files.entry(module).or_insert_with(find_file).clone();
                let junit = Some(format!("{binary}::{name}"));
                listing.tests.push(TestId { text, junit, file }.into());
                cases.push(Case { binary, name });
            }
        }
        (listing, cases)
    }

    /// The programs that a test can run. A procedural macro does its real work in the compiler,
    /// where no test's profile sees it, so its code must not count as measured.
    pub(super) fn binaries(&self) -> Vec<PathBuf> {
        let build = &self.rust_build_meta;
        let others = build.non_test_binaries.values().flatten();
        let tests = self.rust_suites.values().filter(|suite| suite.kind != "proc-macro");
        let tests = tests.map(|suite| suite.binary_path.clone());
        tests.chain(others.map(|binary| build.target_directory.join(&binary.path))).collect()
    }
}

/// nextest goes by package, and in each from the library to `package::test` to `package::kind/name`.
fn place_of(binary: &str) -> (&str, Option<(Option<&str>, &str)>) {
    let Some((package, target)) = binary.split_once("::") else { return (binary, None) };
    match target.split_once('/') {
        Some((kind, name)) => (package, Some((Some(kind), name))),
        None => (package, Some((None, target))),
    }
}

/// The file of `module`, or of its nearest ancestor that has one, below a crate's root file.
fn module_file(root: &Path, module: &str) -> PathBuf {
    let (mut folder, mut file) = (root.with_file_name(""), root.to_owned());
    for name in module.split("::") {
        folder.push(name.trim_start_matches("r#"));
        let spellings = [folder.with_extension("rs"), folder.join("mod.rs")];
        file =
            spellings.into_iter().find(|path| !name.is_empty() && path.is_file()).unwrap_or(file);
    }
    file
}

#[derive(Deserialize)]
pub(super) struct Workspace {
    pub(super) workspace_root: PathBuf,
    pub(super) target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

impl Workspace {
    /// Asks cargo. Without it, as where an archive of tests runs, the tests' files are not known.
    pub(super) fn find(arguments: &Arguments) -> Self {
        let remapped = arguments.value(&["--workspace-remap"]).map(dunce::canonicalize);
        let folder = remapped.unwrap_or_else(env::current_dir).unwrap_or_default();
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.current_dir(&folder).args([
            "metadata",
            "--format-version=1",
            "--no-deps",
            "--offline",
        ]);
        cargo.args(arguments.value(&["--manifest-path"]).map(|it| format!("--manifest-path={it}")));
        let metadata = cargo.output().ok().and_then(|it| serde_json::from_slice(&it.stdout).ok());
        metadata.unwrap_or_else(|| Self {
            target_directory: folder.join("target"),
            workspace_root: folder,
            packages: Vec::new(),
        })
    }

    fn crate_root(&self, suite: &Suite) -> Option<&Path> {
        let package = self.packages.iter().find(|package| package.id == suite.package_id)?;
        // nextest's `lib` stands for `rlib`, `cdylib` and the like too.
        let same_kind =
            |target: &Target| target.kind.iter().any(|kind| kind.ends_with(&suite.kind));
        let mut targets = package.targets.iter();
        Some(&targets.find(|it| it.name == suite.binary_name && same_kind(it))?.src_path)
    }
}
