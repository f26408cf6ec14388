//! What `nextest list` prints, and that as a listing.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use prio_suite::{Listing, TestId};
use serde::Deserialize;

use super::filters::TestName;
use super::workspace::Workspace;
use crate::paths::{listed_file, path_from};

pub(super) const RUNNER: &str = "nextest";

#[derive(Deserialize)]
pub(super) struct TestList {
    #[serde(rename = "rust-build-meta")]
    build: BuildMeta,
    #[serde(rename = "rust-suites")]
    binaries: BTreeMap<String, TestBinary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct BuildMeta {
    target_directory: PathBuf,
    non_test_binaries: BTreeMap<String, Vec<OtherBinary>>,
}

#[derive(Deserialize)]
struct OtherBinary {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct TestBinary {
    package_id: String,
    binary_name: String,
    binary_path: PathBuf,
    kind: String,
    #[serde(default)]
    status: String,
    #[serde(default)]
    testcases: BTreeMap<String, TestEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct TestEntry {
    filter_match: FilterMatch,
}

#[derive(Deserialize)]
struct FilterMatch {
    status: String,
    reason: Option<String>,
}

impl TestEntry {
    fn runs(&self) -> bool {
        self.filter_match.status == "matches"
    }

    /// Whether the project itself leaves it out, and not this one command.
    fn is_left_out_by_default(&self) -> bool {
        matches!(self.filter_match.reason.as_deref(), Some("ignored" | "default-filter"))
    }
}

/// The tests that pass the user's filters.
pub(super) struct Listed<'a> {
    pub(super) listing: Listing,
    /// Each one's name in nextest's terms, by its position in the listing.
    pub(super) names: Vec<TestName<'a>>,
}

impl TestList {
    pub(super) fn listed(&self, workspace: &Workspace, root: &Path, workers: usize) -> Listed<'_> {
        let project = path_from(root, &workspace.workspace_root).unwrap_or_default();
        let listing = Listing { runner: RUNNER.into(), project, workers, ..Listing::default() };
        let mut listed = Listed { listing, names: Vec::new() };
        let mut binaries = Vec::from_iter(&self.binaries);
        binaries.sort_by_key(|(id, _)| BinaryPlace::of(id));
        for (id, binary) in binaries {
            listed.add_binary(id, binary, workspace, root);
        }
        listed
    }

    pub(super) fn test_binaries(&self) -> impl Iterator<Item = &PathBuf> {
        self.binaries.values().map(|binary| &binary.binary_path)
    }

    /// The programs that a test can run. A procedural macro does its real work in the compiler,
    /// where no test's profile sees it, so its code must not count as measured.
    pub(super) fn programs(&self) -> Vec<PathBuf> {
        let mut programs = Vec::new();
        for binary in self.binaries.values() {
            if binary.kind != "proc-macro" {
                programs.push(binary.binary_path.clone());
            }
        }
        for binary in self.build.non_test_binaries.values().flatten() {
            programs.push(self.build.target_directory.join(&binary.path));
        }
        programs
    }
}

impl<'a> Listed<'a> {
    fn add_binary(
        &mut self,
        id: &'a str,
        binary: &'a TestBinary,
        workspace: &Workspace,
        root: &Path,
    ) {
        // A binary that a filter rules out is not asked for its tests.
        if binary.status == "listed" {
            self.listing.complete.insert(format!("{id} "));
        }
        let crate_root =
            workspace.crate_root(&binary.package_id, &binary.binary_name, &binary.kind);
        let mut file_of_module = HashMap::new();
        for (name, test) in &binary.testcases {
            let text = format!("{id} {name}");
            if !test.runs() {
                self.listing.filtered_out.push(text);
                self.listing.filtered |= !test.is_left_out_by_default();
                continue;
            }
            let module = name.rsplit_once("::").map_or("", |(module, _)| module);
            let file = file_of_module
                .entry(module)
                .or_insert_with(|| Some(listed_file(root, &module_file(crate_root?, module))));
            let junit = Some(format!("{id}::{name}"));
            self.listing.tests.push(TestId { text, junit, file: file.clone() }.into());
            self.names.push(TestName { binary: id, name });
        }
    }
}

/// nextest goes by package, and in each from the library to `package::test` to `package::kind/name`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BinaryPlace<'a> {
    package: &'a str,
    kind: Option<&'a str>,
    name: Option<&'a str>,
}

impl<'a> BinaryPlace<'a> {
    fn of(id: &'a str) -> Self {
        let Some((package, target)) = id.split_once("::") else {
            return Self { package: id, kind: None, name: None };
        };
        match target.split_once('/') {
            Some((kind, name)) => Self { package, kind: Some(kind), name: Some(name) },
            None => Self { package, kind: None, name: Some(target) },
        }
    }
}

/// The file of `module`, or of its nearest ancestor that has one.
fn module_file(crate_root: &Path, module: &str) -> PathBuf {
    let mut folder = crate_root.with_file_name("");
    let mut nearest = crate_root.to_owned();
    for name in module.split("::").filter(|name| !name.is_empty()) {
        folder.push(name.trim_start_matches("r#"));
        let spellings = [folder.with_extension("rs"), folder.join("mod.rs")];
        if let Some(file) = spellings.into_iter().find(|path| path.is_file()) {
            nearest = file;
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn binaries_go_by_package_and_then_from_the_library_to_the_other_kinds() {
        let ids = ["a", "a::zoo", "a::bench/z", "a::bin/a", "a-b"];
        assert!(ids.is_sorted_by_key(|id| BinaryPlace::of(id)));
    }

    #[test]
    fn only_the_commands_own_filters_make_a_listing_filtered() {
        let workspace = json!({"workspace_root": "/p", "target_directory": "/t", "packages": []});
        let workspace: Workspace = from_value(workspace).unwrap();
        for (reason, is_filtered) in
            [("ignored", false), ("default-filter", false), ("string", true)]
        {
            let list: TestList = from_value(json!({
                "rust-build-meta": {"target-directory": "/t", "non-test-binaries": {}},
                "rust-suites": {"demo": {
                    "package-id": "", "binary-name": "", "binary-path": "", "kind": "lib",
                    "testcases": {
                        "a": {"filter-match": {"status": "mismatch", "reason": reason}},
                        "b": {"filter-match": {"status": "matches"}},
                    },
                }},
            }))
            .unwrap();
            let listing = list.listed(&workspace, Path::new("/p"), 1).listing;
            assert_eq!(Vec::from_iter(listing.ids().map(|id| &id.text)), ["demo b"]);
            assert_eq!(listing.filtered_out, ["demo a"]);
            assert_eq!(listing.filtered, is_filtered, "{reason}");
        }
    }
}
