//! What the tests' binaries are made from, by what cargo and rustc have written down.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use super::artifacts::{Artifact, Artifacts, ScriptRun};
use super::dep_info::DepInfo;
use super::workspace::Workspace;
use crate::inputs::{way_from, without_dots};

static MODULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bmod\s+(?:r#)?(\w+)\s*;").expect("it is a regex"));
static INCLUDED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\binclude(?:_str|_bytes)?\s*![^;]*?([^"/\\]+\.rs)""#).expect("it is a regex")
});

/// A file in neither list is one that no trace explains.
#[derive(Default)]
pub(super) struct Build {
    /// The modules whose every call coverage would show.
    pub(super) sources: BTreeSet<String>,
    /// The files whose effect nobody can tell: data, and code that runs in the compiler or is not
    /// measured.
    pub(super) inputs: BTreeSet<String>,
    /// Those that the compiler or a build script has read.
    pub(super) variables: BTreeSet<String>,
}

impl Build {
    pub(super) fn of(artifacts: &Artifacts, workspace: &Workspace, root: &Path) -> Self {
        let mut build = Self::default();
        let for_compiler = workspace.packages_run_by_compiler();
        for artifact in artifacts.compiled.iter().filter(|artifact| artifact.is_local()) {
            let info = DepInfo::of(artifact);
            build.variables.extend(info.variables);
            let mut files = Vec::new();
            for file in info.files {
                let file = without_dots(&workspace.workspace_root.join(file));
                if !workspace.is_built(&file) {
                    files.push(file);
                }
            }
            let package = artifact.package_id.as_str();
            let runs_in_compiler = artifact.is("custom-build")
                || artifact.is("proc-macro")
                || artifact.is_library() && for_compiler.contains(package);
            if workspace.has(package) && !runs_in_compiler {
                build.add_measured(artifact, &files, root);
            } else {
                build.inputs.extend(files.iter().map(|file| way_from(root, file)));
            }
        }
        for run in &artifacts.script_runs {
            build.add_script_run(run, artifacts, root);
        }
        build
    }

    /// rustc lists a crate's modules and the files that it embeds alike.
    fn add_measured(&mut self, artifact: &Artifact, files: &[PathBuf], root: &Path) {
        let mut modules = HashSet::new();
        let mut included = HashSet::new();
        for file in files.iter().filter(|file| is_rust(file)) {
            let text = fs::read_to_string(file).unwrap_or_default();
            modules.extend(MODULE.captures_iter(&text).map(|found| found[1].to_string()));
            included.extend(INCLUDED.captures_iter(&text).map(|found| found[1].to_string()));
        }
        let crate_root = without_dots(&artifact.target.src_path);
        for file in files {
            let way = way_from(root, file);
            let is_module =
                *file == crate_root || is_rust(file) && modules.contains(module_name(file));
            if is_module && !included.contains(name(file)) && !way.starts_with("..") {
                self.sources.insert(way);
            } else {
                self.inputs.insert(way);
            }
        }
    }

    /// Cargo keeps what the script printed beside its folder.
    fn add_script_run(&mut self, run: &ScriptRun, artifacts: &Artifacts, root: &Path) {
        let printed = fs::read_to_string(run.out_dir.with_file_name("output")).unwrap_or_default();
        let script = artifacts.compiled.iter().find(|found| found.package_id == run.package_id);
        for line in printed.lines() {
            let Some(order) = line.strip_prefix("cargo:") else { continue };
            match order.trim_start_matches(':').split_once('=') {
                Some(("rerun-if-env-changed", name)) => _ = self.variables.insert(name.into()),
                Some(("rerun-if-changed", path)) => {
                    if let Some(script) = script
                        && script.is_local()
                    {
                        self.add_watched(&script.manifest_path.with_file_name("").join(path), root);
                    }
                }
                _ => {}
            }
        }
    }

    /// A folder in the repository may hold `target`, and its other files count as they are.
    fn add_watched(&mut self, path: &Path, root: &Path) {
        if path.is_dir() && !way_from(root, path).starts_with("..") {
            return;
        }
        for entry in WalkDir::new(path).into_iter().flatten() {
            if !entry.file_type().is_dir() {
                self.inputs.insert(way_from(root, entry.path()));
            }
        }
    }
}

fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "rs")
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn module_name(file: &Path) -> &str {
    match name(file) {
        "mod.rs" => file.parent().map_or("", name),
        other => other.trim_end_matches(".rs"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_included_file_is_known_by_its_name_however_its_path_is_made() {
        for (code, expected) in [
            (r#"include_str!("../templates/main.rs");"#, Some("main.rs")),
            (r#"include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/a.rs"));"#, Some("a.rs")),
            (r#"include_str!("a.txt"); open("b.rs");"#, None),
        ] {
            let found = INCLUDED.captures(code).map(|found| found[1].to_string());
            assert_eq!(found.as_deref(), expected, "{code}");
        }
    }
}
