//! The packages' tests, from the `main` that Go writes for each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use indexmap::IndexSet;
use prio_suite::{Listing, Test, TestId};

use super::arguments::Arguments;
use super::build;
use super::filters::Filters;
use super::package::Package;
use super::packages::Packages;
use crate::paths::{listed_file, path_from};

pub(super) const RUNNER: &str = "go-test";

pub(super) fn of(
    packages: &Packages,
    arguments: &Arguments,
    filters: &Filters,
    root: &Path,
) -> Listing {
    let module = packages.settings.gomod.parent();
    let mut listing = Listing {
        runner: RUNNER.into(),
        project: module.and_then(|folder| path_from(root, folder)).unwrap_or_default(),
        workers: workers(arguments),
        filtered: filters.leave_tests_out(),
        environment: Some(build::environment(packages, arguments, root)),
        ..Listing::default()
    };
    for package in &packages.named {
        let main = packages.test_main_of(package);
        let names = tests_in(&main);
        if names.is_empty() {
            continue;
        }
        listing.complete.insert(format!("{package} "));
        let files = files_of_functions(&packages.all[package]);
        for name in names {
            let text = format!("{package} {name}");
            if !filters.keep(name) {
                listing.filtered_out.push(text);
                continue;
            }
            let junit = Some(format!("{package}::{name}"));
            let file = files.get(name).map(|file| listed_file(root, file));
            listing.tests.push(Test {
                id: TestId { text, junit, file },
                package: Some(package.clone()),
                // Linking and starting the package's binary is what its tests share.
                setups: vec![package.clone()],
                ..Test::default()
            });
        }
    }
    listing
}

fn workers(arguments: &Arguments) -> usize {
    match arguments.value("p").map(str::parse) {
        Some(Ok(count)) => count,
        _ => thread::available_parallelism().map_or(1, usize::from),
    }
}

/// The tests, fuzz targets and examples. Each has a line such as `{"TestA", _test.TestA},`.
fn tests_in(main: &str) -> IndexSet<&str> {
    let mut names = IndexSet::new();
    for line in main.lines() {
        if let Some(entry) = line.strip_prefix("\t{\"")
            && let Some((name, _)) = entry.split_once('"')
            && !name.starts_with("Benchmark")
        {
            names.insert(name);
        }
    }
    names
}

/// Which of the package's test files defines each function.
fn files_of_functions(package: &Package) -> HashMap<String, PathBuf> {
    let mut files = HashMap::new();
    for name in package.test_go_files.iter().chain(&package.x_test_go_files) {
        let file = package.dir.join(name);
        for line in fs::read_to_string(&file).unwrap_or_default().lines() {
            if let Some(signature) = line.strip_prefix("func ")
                && let Some((function, _)) = signature.split_once('(')
            {
                files.insert(function.to_string(), file.clone());
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_examples_are_listed_once_and_benchmarks_are_not() {
        let main = "import (\n\t\"os\"\n)\n\
            \t{\"TestB\", _test.TestB},\n\
            \t{\"TestB\", _xtest.TestB},\n\
            \t{\"BenchmarkC\", _test.BenchmarkC},\n\
            \t{\"ExampleA\", _test.ExampleA, \"1\\n\", false},\n";
        assert_eq!(Vec::from_iter(tests_in(main)), ["TestB", "ExampleA"]);
    }
}
