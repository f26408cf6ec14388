//! What the one reader cannot know of a runner.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use prio_formats::CoverageReport;
use prio_impact::Input;
use prio_suite::Listing;

use crate::ran::{Ran, SuiteRun};

/// Work that is left to Rust, so that it takes none of the runner's time. All of it is optional.
pub(crate) trait Particulars {
    /// The listing of the suite in `folder`, given what its plugin has written as one.
    fn complete_listing(&self, _folder: &Path, written: Vec<u8>) -> io::Result<Vec<u8>> {
        Ok(written)
    }

    /// Writes what else the plugin needs with its plan. With no `order`, that is the runner's own.
    fn prepare(&self, _folder: &Path, _order: Option<&[&str]>) -> io::Result<()> {
        Ok(())
    }

    /// Adds to `run` what the plugin has left in a form of its own.
    fn complete_run(&self, _folder: &Path, _listing: &Listing, _run: &mut SuiteRun, _: &mut Ran) {}

    /// `classname::name` as the runner's JUnit reports spell a test, if that follows from its id.
    fn junit_name(&self, _id: &str) -> Option<String> {
        None
    }

    /// The version of each package that is installed in `folders`, by the name that imports it.
    fn installed_packages(&self, _folders: &[PathBuf]) -> BTreeMap<String, String> {
        BTreeMap::new()
    }

    /// The names under which a package is installed, given the version that it has there.
    fn distributions_in(&self, _version: &str) -> Vec<String> {
        Vec::new()
    }

    /// The configuration that `runner` reads before a tracer can see it, given the `sources` that
    /// its tests loaded. Every test depends on it.
    fn configuration(
        &self,
        _runner: &str,
        _root: &Path,
        _sources: &BTreeSet<String>,
    ) -> Vec<Input> {
        Vec::new()
    }

    /// The coverage that the plugin has left in its suite's `folder`, if any.
    fn coverage(&self, _folder: &Path) -> Result<Option<CoverageReport>, prio_formats::Error> {
        Ok(None)
    }
}
