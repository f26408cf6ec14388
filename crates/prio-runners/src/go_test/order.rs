//! A schedule of tests, as the packages to name and the tests to skip in them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use indexmap::IndexSet;
use prio_suite::{Listing, Schedule, Test};

use super::packages::Packages;

/// The tests to skip in the package that lies in each folder.
pub(super) type SkippedTests<'a> = BTreeMap<&'a Path, Vec<&'a str>>;

pub(super) struct PackageOrder<'a> {
    /// Each at the place of its first test.
    pub(super) packages: Vec<&'a str>,
    pub(super) skipped: SkippedTests<'a>,
}

impl<'a> PackageOrder<'a> {
    /// Without a schedule, every test runs.
    pub(super) fn new(
        packages: &'a Packages,
        listing: &'a Listing,
        schedule: Option<&Schedule>,
    ) -> Self {
        let kept: IndexSet<usize> = match schedule {
            Some(schedule) => schedule.order().collect(),
            None => (0..listing.tests.len()).collect(),
        };
        let mut order: IndexSet<&str> =
            kept.iter().map(|&test| listing.tests[test].file_or_package()).collect();

        let mut skipped = SkippedTests::new();
        for (position, test) in listing.tests.iter().enumerate() {
            let package = test.file_or_package();
            if !kept.contains(&position) && order.contains(package) {
                let name = &test.id.text[package.len() + 1..];
                skipped.entry(&packages.all[package].dir).or_default().push(name);
            }
        }

        // Those in which prio knows no test are named too, since they may fail to build.
        let with_tests: HashSet<&str> = listing.tests.iter().map(Test::file_or_package).collect();
        for package in &packages.named {
            if !with_tests.contains(package.as_str()) {
                order.insert(package);
            }
        }
        Self { packages: order.into_iter().collect(), skipped }
    }
}

#[cfg(test)]
mod tests {
    use prio_suite::TestId;

    use super::*;
    use crate::go_test::packages::Settings;

    #[test]
    fn a_package_is_named_if_a_test_of_it_is_kept_or_none_is_known() {
        let json = br#"{"ImportPath": "a", "Dir": "/a"} {"ImportPath": "b"} {"ImportPath": "c"}"#;
        let packages = Packages::parse(json, Settings::default()).unwrap();
        let mut listing = Listing::of(["a One", "a Two", "b One"].map(TestId::new));
        for test in &mut listing.tests {
            test.package = Some(test.id.text[..1].into());
        }
        for (kept, named, skipped) in [
            (vec![2, 1, 0], "b a c", ""),
            (vec![2], "b c", ""),
            (vec![0], "a c", "Two"),
            (vec![], "c", ""),
        ] {
            let schedule = Schedule { batches: vec![kept] };
            let order = PackageOrder::new(&packages, &listing, Some(&schedule));
            assert_eq!(order.packages.join(" "), named);
            assert_eq!(Vec::from_iter(order.skipped.into_values().flatten()).join(" "), skipped);
        }
    }
}
