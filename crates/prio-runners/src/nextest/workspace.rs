//! What `cargo metadata` prints.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde::Deserialize;
use tracing::debug;

use super::arguments::Arguments;

#[derive(Deserialize)]
pub(super) struct Workspace {
    pub(super) workspace_root: PathBuf,
    pub(super) target_directory: PathBuf,
    build_directory: Option<PathBuf>,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    #[serde(default)]
    name: String,
    targets: Vec<Target>,
    #[serde(default)]
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `build`, `dev`, or none for a normal one.
    kind: Option<String>,
}

impl Package {
    fn dependencies_of_kind(&self, kind: Option<&str>) -> impl Iterator<Item = &str> {
        let found = self.dependencies.iter().filter(move |found| found.kind.as_deref() == kind);
        found.map(|dependency| dependency.name.as_str())
    }

    fn is_macro(&self) -> bool {
        self.targets.iter().any(|target| target.kind.iter().any(|kind| kind == "proc-macro"))
    }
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
        let started = Instant::now();
        let folder = match arguments.value(&["--workspace-remap"]) {
            Some(remapped) => dunce::canonicalize(remapped).unwrap_or_default(),
            None => env::current_dir().unwrap_or_default(),
        };
        let workspace = Self::ask_cargo(&folder, arguments).unwrap_or_else(|| Self {
            target_directory: folder.join("target"),
            build_directory: None,
            workspace_root: folder,
            packages: Vec::new(),
        });
        let packages = workspace.packages.len();
        debug!(packages, elapsed = ?started.elapsed(), "asked cargo for the workspace");
        workspace
    }

    fn ask_cargo(folder: &Path, arguments: &Arguments) -> Option<Self> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.current_dir(folder);
        cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline"]);
        if let Some(manifest) = arguments.value(&["--manifest-path"]) {
            cargo.arg(format!("--manifest-path={manifest}"));
        }
        serde_json::from_slice(&cargo.output().ok()?.stdout).ok()
    }

    pub(super) fn has(&self, package_id: &str) -> bool {
        self.packages.iter().any(|package| package.id == package_id)
    }

    /// Whether the build has written `file`. Its path differs under `--coverage`.
    pub(super) fn is_built(&self, file: &Path) -> bool {
        file.starts_with(&self.target_directory)
            || self.build_directory.as_ref().is_some_and(|folder| file.starts_with(folder))
    }

    /// The ids of the members that a build script or a procedural macro is built with.
    pub(super) fn packages_run_by_compiler(&self) -> HashSet<&str> {
        let mut pending = Vec::new();
        for package in &self.packages {
            pending.extend(package.dependencies_of_kind(Some("build")));
            if package.is_macro() {
                pending.push(&package.name);
            }
        }
        let mut ids = HashSet::new();
        while let Some(name) = pending.pop() {
            if let Some(package) = self.packages.iter().find(|package| package.name == name)
                && ids.insert(package.id.as_str())
            {
                pending.extend(package.dependencies_of_kind(None));
            }
        }
        ids
    }

    /// The root file of the target that has this `name` and `kind` in a package.
    pub(super) fn crate_root(&self, package_id: &str, name: &str, kind: &str) -> Option<&Path> {
        let package = self.packages.iter().find(|package| package.id == package_id)?;
        for target in &package.targets {
            // nextest's `lib` stands for `rlib`, `cdylib` and the like too.
            if target.name == name && target.kind.iter().any(|own| own.ends_with(kind)) {
                return Some(&target.src_path);
            }
        }
        None
    }
}
