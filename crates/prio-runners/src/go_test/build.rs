//! What a test binary is built from. What Go has resolved counts, as it does for Go's own cache:
//! each module's version and each package's list of files, and not `go.mod` or a folder's names.

use std::collections::BTreeMap;
use std::path::Path;

use prio_impact::{Input, Use};
use prio_suite::Environment;

use super::arguments::Arguments;
use super::c_files;
use super::package::Package;
use super::packages::{C_SETTINGS, Packages};
use crate::inputs::{file, setting, variable, variable_settings, way_from};

const VERSION: &str = "the version of Go";
const FLAGS: &str = "the flags of `go test`";
const TARGET: &str = "Go's settings for the build";
const C_COMPILER: &str = "Go's settings for C";
/// Go's runtime and `time` read these where no log shows it.
const OF_RUNTIME: [&str; 8] =
    ["GODEBUG", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GORACE", "GOTRACEBACK", "TZ", "ZONEINFO"];

pub(super) fn environment(packages: &Packages, arguments: &Arguments, root: &Path) -> Environment {
    let go = &packages.settings;
    let (for_c, for_all): (BTreeMap<_, _>, BTreeMap<_, _>) =
        go.others.iter().partition(|(name, _)| C_SETTINGS.contains(&name.as_str()));
    let mut settings = variable_settings();
    settings.insert(VERSION.into(), go.goversion.clone());
    settings.insert(FLAGS.into(), arguments.decisive());
    settings.insert(TARGET.into(), format!("{for_all:?}"));
    settings.insert(C_COMPILER.into(), format!("{for_c:?}"));
    for package in packages.distinct() {
        if package.is_local() {
            settings.insert(key_of_files(package), outline(package, root));
        }
        if let Some(module) = &package.module {
            settings.insert(key_of_module(&module.path), module.resolved());
        }
    }
    for name in &packages.named {
        let Some(binary) = packages.test_binary_of(name) else { continue };
        let files = Vec::from_iter(packages.all[name].test_files());
        let outline = format!("{files:?} {} {}", binary.default_godebug, binary.incomplete);
        settings.insert(key_of_test_files(name), outline);
    }
    let minor = go.minor_version().unwrap_or(0);
    Environment { interpreter: format!("go 1.{minor} {}/{}", go.goos, go.goarch), settings }
}

fn key_of_files(package: &Package) -> String {
    format!("the list of files of `{}`", package.name_in_imports())
}

fn key_of_test_files(package: &str) -> String {
    format!("the list of test files of `{package}`")
}

fn key_of_module(path: &str) -> String {
    format!("the version of the module `{path}`")
}

fn outline(package: &Package, root: &Path) -> String {
    format!("{} {:?}", way_from(root, &package.dir), Vec::from_iter(package.built_files()))
}

/// What every test depends on.
pub(super) fn common_uses() -> Vec<Use<u32>> {
    let mut uses = Vec::from([VERSION, FLAGS, TARGET].map(|key| setting(key.into())));
    uses.extend(OF_RUNTIME.map(variable));
    uses
}

/// What `package` brings into any binary that it is linked into.
pub(super) fn uses_of_package(
    package: &Package,
    packages: &Packages,
    root: &Path,
) -> Vec<Use<u32>> {
    let mut uses = Vec::new();
    if let Some(module) = &package.module {
        uses.push(setting(key_of_module(&module.path)));
    }
    if !package.cgo_files.is_empty() {
        uses.push(setting(C_COMPILER.into()));
    }
    if !package.is_local() {
        return uses;
    }
    uses.push(setting(key_of_files(package)));
    uses.extend(package.built_files().map(|name| source(root, &package.dir.join(name))));
    if !package.cgo_files.is_empty() || package.foreign_files().next().is_some() {
        uses.extend(c_files::uses(package, &packages.settings, root));
    }
    uses
}

/// What only the package's own tests are built from.
pub(super) fn uses_of_tests(package: &Package, root: &Path) -> Vec<Use<u32>> {
    let mut uses = vec![setting(key_of_test_files(&package.import_path))];
    uses.extend(package.test_files().map(|name| source(root, &package.dir.join(name))));
    uses
}

fn source(root: &Path, path: &Path) -> Use<u32> {
    let way = way_from(root, path);
    if way.ends_with(".go") && !way.starts_with("..") {
        return Use::Within(way);
    }
    Use::Reads(Input::File(way))
}

/// The files and folders of which Go has said whom they concern. A change to one reaches the tests
/// whose trace or environment shows it, and is known to reach no other.
pub(super) fn accounted_for(packages: &Packages, root: &Path) -> Vec<Use<u32>> {
    let mut uses = Vec::new();
    for package in packages.distinct().filter(|package| package.is_local()) {
        uses.push(Use::Reads(Input::Folder(way_from(root, &package.dir))));
        let left_out = package.ignored_go_files.iter().chain(&package.ignored_other_files);
        for name in package.built_files().chain(package.test_files()).chain(left_out) {
            uses.push(file(root, &package.dir.join(name)));
        }
        if let Some(module) = &package.module
            && module.go_mod.is_absolute()
        {
            uses.push(file(root, &module.go_mod));
            uses.push(file(root, &module.go_mod.with_extension("sum")));
        }
    }
    let workspace = &packages.settings.gowork;
    if workspace.is_absolute() {
        uses.push(file(root, workspace));
        uses.push(file(root, &workspace.with_extension("work.sum")));
    }
    uses
}
