//! What each package's tests depend on: what they are built from, and what their log says they read.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use prio_impact::Use;
use prio_suite::Listing;
use tracing::debug;

use super::build;
use super::logging::Logs;
use super::package::Package;
use super::packages::Packages;
use super::test_log::LogReader;
use super::unlogged::{Sources, Unlogged, folders_up_to};
use crate::observer::{EVERYONE, Observer};
use crate::{Traced, resolve};

/// A run that has ended.
#[derive(Clone, Copy)]
pub(super) struct GoRun<'a> {
    pub(super) packages: &'a Packages,
    /// `None` if the tests could not be asked for them.
    pub(super) logs: Option<&'a Logs>,
    /// Whether `-overlay` puts other files in the place of those that Go lists.
    pub(super) has_overlay: bool,
    pub(super) root: &'a Path,
    pub(super) started: SystemTime,
}

pub(super) fn of(run: GoRun, listing: &Listing) -> Option<Traced> {
    let clock = Instant::now();
    let mut observer = Observer::reading(listing.environment.as_ref()?, []);
    observer.add(EVERYONE, build::common_uses());
    // No test names this context.
    let nobody = observer.context();
    observer.add(nobody, build::accounted_for(run.packages, run.root));

    let mut tracer = Tracer {
        run,
        temporary: temporary_folders(),
        sources: Sources::new(run.packages, run.root),
        of_package: HashMap::new(),
    };
    // A package's tests are listed in a row, and share one context.
    for tests in listing.tests.chunk_by(|a, b| a.package == b.package) {
        let package = tests[0].file_or_package();
        let Some(uses) = tracer.uses_of_tests(&run.packages.all[package]) else { continue };
        debug!(package, tests = tests.len(), uses = uses.len(), "traced a package");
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
    Some(Traced::new(observer.finish(), run.started))
}

fn temporary_folders() -> Vec<PathBuf> {
    let mut folders = vec![env::temp_dir(), resolve(&env::temp_dir()), "/tmp".into()];
    if let Some(folder) = env::var_os("GOTMPDIR")
        && !folder.is_empty()
    {
        folders.push(folder.into());
    }
    folders
}

struct Tracer<'a> {
    run: GoRun<'a>,
    temporary: Vec<PathBuf>,
    sources: Sources<'a>,
    /// The uses of each package that was linked before.
    of_package: HashMap<&'a str, Vec<Use<u32>>>,
}

impl<'a> Tracer<'a> {
    /// `None` if they left no whole log.
    fn uses_of_tests(&mut self, own: &'a Package) -> Option<Vec<Use<u32>>> {
        let GoRun { packages, root, .. } = self.run;
        let linked = packages.linked_into_tests_of(own);
        let mut uses = match self.run.logs {
            Some(logs) => {
                let log = logs.of(&own.import_path)?;
                let mut unlogged = self.sources.unlogged(own, &linked);
                let mut uses = self.reader(own, &unlogged).uses(&log)?;
                uses.append(&mut unlogged.uses);
                uses
            }
            None => vec![Use::Unseen("was started in a way that leaves no log".into())],
        };
        if self.run.has_overlay {
            uses.push(Use::Unseen("is built with `-overlay`, which prio does not follow".into()));
        }
        uses.extend(build::uses_of_tests(own, root));
        for package in linked {
            let known = self.of_package.entry(package.name_in_imports());
            let known = known.or_insert_with(|| build::uses_of_package(package, packages, root));
            uses.extend_from_slice(known);
        }
        Some(uses)
    }

    fn reader(&self, own: &Package, unlogged: &Unlogged) -> LogReader<'_> {
        let mut folders = vec![own.dir.clone()];
        if unlogged.changes_folder {
            folders = folders_up_to(self.run.root, &own.dir);
        }
        LogReader {
            root: self.run.root,
            started: self.run.started,
            temporary: &self.temporary,
            folders,
            can_start_programs: unlogged.can_start_programs,
        }
    }
}
