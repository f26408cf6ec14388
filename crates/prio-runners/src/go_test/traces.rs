//! What each package's tests depend on: the packages that they import, with their embedded files,
//! and the `testdata` of their own folder and those above.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Instant, SystemTime};

use prio_impact::{Input, Use};
use prio_suite::Listing;
use tracing::debug;
use walkdir::WalkDir;

use super::packages::{Package, Packages};
use crate::observer::{EVERYONE, Observer};
use crate::{Traced, path_from};

pub(super) fn of(
    packages: &Packages,
    listing: &Listing,
    root: &Path,
    started: SystemTime,
) -> Option<Traced> {
    let clock = Instant::now();
    let mut observer = Observer::new(listing.environment.as_ref()?);
    let workspace = &packages.settings.gowork;
    if workspace.is_absolute()
        && let Some(file) = path_from(root, workspace)
    {
        observer.add(EVERYONE, [Use::Reads(Input::File(file))]);
    }

    let mut dependencies = Dependencies { packages, root, of_package: HashMap::new() };
    // A package's tests are listed in a row, and share one context.
    for tests in listing.tests.chunk_by(|a, b| a.package == b.package) {
        let package = tests[0].file_or_package();
        let uses = dependencies.of_tests(&packages.all[package]);
        debug!(package, tests = tests.len(), uses = uses.len(), "traced a package's imports");
        for used in &uses {
            if let Use::Within(source) = used {
                observer.observed.sources.insert(source.clone());
            }
        }
        let context = observer.context();
        observer.add(context, uses);
        for test in tests {
            observer.observed.tests.insert(test.id.text.clone(), vec![context, EVERYONE]);
        }
    }
    debug!(elapsed = ?clock.elapsed(), "traced Go's packages");
    Some(Traced::new(observer.finish(), started))
}

struct Dependencies<'a> {
    packages: &'a Packages,
    root: &'a Path,
    /// The uses of each package that was imported before.
    of_package: HashMap<&'a str, Vec<Use<u32>>>,
}

impl<'a> Dependencies<'a> {
    fn of_tests(&mut self, own: &'a Package) -> Vec<Use<u32>> {
        let mut uses = Vec::new();
        if let Some(binary) = self.packages.test_binary_of(&own.import_path) {
            for name in &binary.deps {
                if let Some(imported) = self.packages.all.get(name) {
                    uses.extend_from_slice(self.of_importing(imported));
                }
            }
        }
        uses.extend_from_slice(self.of_importing(own));
        uses.extend(test_data(&own.dir, self.root).into_iter().map(Use::Reads));
        if own.test_imports.iter().chain(&own.x_test_imports).any(|name| name == "os/exec") {
            uses.push(Use::Unseen("may start a program, which prio cannot follow".into()));
        }
        uses
    }

    fn of_importing(&mut self, package: &'a Package) -> &[Use<u32>] {
        self.of_package.entry(&package.import_path).or_insert_with(|| own_uses(package, self.root))
    }
}

/// All in the `testdata` of `folder`, and of each folder above it.
fn test_data(folder: &Path, root: &Path) -> Vec<Input> {
    let mut inputs = Vec::new();
    for folder in folder.ancestors().take_while(|folder| folder.starts_with(root)) {
        let entries = WalkDir::new(folder.join("testdata")).sort_by_file_name();
        for entry in entries.into_iter().flatten() {
            let Some(path) = path_from(root, entry.path()) else { continue };
            if entry.file_type().is_dir() {
                inputs.push(Input::Folder(path));
            } else {
                inputs.push(Input::File(path));
            }
        }
    }
    inputs
}

/// What `package` itself is built from. One outside the repository has nothing that an edit reaches.
fn own_uses(package: &Package, root: &Path) -> Vec<Use<u32>> {
    let mut uses = Vec::new();
    let Some(folder) = path_from(root, &package.dir) else { return uses };
    for file in package.go_files.iter().chain(&package.cgo_files) {
        uses.push(Use::Within(joined(&folder, file)));
    }
    // An edit to its build constraint may bring an ignored file in.
    for file in &package.ignored_go_files {
        if !file.ends_with("_test.go") {
            uses.push(Use::Within(joined(&folder, file)));
        }
    }

    // A new file in one of these folders may be built or embedded too.
    let embedded = Vec::from_iter(package.embed_files.iter().map(|file| joined(&folder, file)));
    for file in &embedded {
        if let Some((parent, _)) = file.rsplit_once('/') {
            uses.push(Use::Reads(Input::Folder(parent.into())));
        }
    }
    uses.push(Use::Reads(Input::Folder(folder)));

    for file in embedded {
        uses.push(Use::Reads(Input::File(file)));
    }
    if let Some(module) = &package.module
        && let Some(manifest) = path_from(root, &module.go_mod)
    {
        uses.push(Use::Reads(Input::File(manifest)));
    }
    uses
}

fn joined(folder: &str, file: &str) -> String {
    Path::new(folder).join(file).to_string_lossy().replace('\\', "/")
}
