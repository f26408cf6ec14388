//! The packages and their tests, as `go list` knows them. No test binary is built or run for that.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::thread;

use indexmap::IndexSet;
use prio_suite::{Environment, Listing, Schedule, Test, TestId};
use serde::Deserialize;

use super::arguments::Arguments;
use super::filters::Filters;
use crate::paths::listed_file;
use crate::{CannotControl, Request, path_from, process};

/// The first release with `-skip` for examples, and with a choice of fields for `go list`.
const OLDEST_MINOR: u32 = 21;
const FIELDS: &str = "-json=ImportPath,Dir,DepOnly,ForTest,Standard,Module,Deps,GoFiles,CgoFiles,\
    IgnoredGoFiles,EmbedFiles,TestGoFiles,XTestGoFiles,TestImports,XTestImports";
const VARIABLES: &str =
    "-json GOVERSION GOOS GOARCH GOHOSTOS GOHOSTARCH GOFLAGS GOMOD GOWORK CGO_ENABLED";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Package {
    pub(super) import_path: String,
    pub(super) dir: PathBuf,
    dep_only: bool,
    for_test: String,
    pub(super) module: Option<Module>,
    pub(super) deps: Vec<String>,
    pub(super) go_files: Vec<String>,
    pub(super) cgo_files: Vec<String>,
    pub(super) ignored_go_files: Vec<String>,
    pub(super) embed_files: Vec<String>,
    test_go_files: Vec<String>,
    x_test_go_files: Vec<String>,
    pub(super) test_imports: Vec<String>,
    pub(super) x_test_imports: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Module {
    pub(super) go_mod: PathBuf,
}

pub(super) struct Packages {
    /// Those that the command names, all that they import, and their test binaries.
    pub(super) all: BTreeMap<String, Package>,
    /// In the order in which Go would test them.
    named: Vec<String>,
    pub(super) variables: BTreeMap<String, String>,
}

/// The tests to skip in the package that lies in each folder.
pub(super) type Skipped<'a> = BTreeMap<&'a Path, Vec<&'a str>>;

impl Packages {
    /// Also tells `arguments` of `GOFLAGS`, which only Go knows, since `go env -w` may set it.
    pub(super) fn find(
        arguments: &mut Arguments,
        request: &Request,
    ) -> Result<Self, CannotControl> {
        let json = ask(arguments, "env", &Vec::from_iter(VARIABLES.split(' ')), request)?;
        let variables: BTreeMap<String, String> =
            serde_json::from_slice(&json).map_err(|_| failed("env"))?;
        let defaults = variables.get("GOFLAGS").map_or("", String::as_str);
        arguments.add_defaults(defaults).map_err(CannotControl::particular)?;
        let version = variables.get("GOVERSION").map_or("", String::as_str);
        if minor(version).is_some_and(|minor| minor < OLDEST_MINOR) {
            let cause = format!("prio steers Go 1.{OLDEST_MINOR} or later, and this is {version}");
            return Err(CannotControl::particular(cause));
        }
        let mut words = vec!["-e", "-test", "-deps", FIELDS];
        words.extend(arguments.packages.iter().map(String::as_str));
        let json = ask(arguments, "list", &words, request)?;
        let all = serde_json::Deserializer::from_slice(&json).into_iter().collect::<Result<_, _>>();
        let all: Vec<Package> = all.map_err(|_| failed("list"))?;
        let is_named =
            |it: &&Package| !it.dep_only && it.for_test.is_empty() && !it.is_test_binary();
        let mut named =
            Vec::from_iter(all.iter().filter(is_named).map(|it| it.import_path.clone()));
        // A package is listed after its imports. Nothing imports a test binary, so those keep the
        // order of the arguments.
        let places: HashMap<&str, usize> =
            all.iter().map(|it| it.import_path.as_str()).zip(0..).collect();
        named.sort_by_cached_key(|name| places.get(format!("{name}.test").as_str()));
        let all = all.into_iter().map(|it| (it.import_path.clone(), it)).collect();
        Ok(Self { all, named, variables })
    }

    pub(super) fn listing(&self, arguments: &Arguments, filters: &Filters, root: &Path) -> Listing {
        let module = self.variables.get("GOMOD").and_then(|file| Path::new(file).parent());
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let mut listing = Listing {
            runner: "go-test".into(),
            project: module.and_then(|folder| path_from(root, folder)).unwrap_or_default(),
            workers: arguments.value("p").and_then(|it| it.parse().ok()).unwrap_or_else(cores),
            filtered: filters.leave_tests_out(),
            environment: Some(self.environment(arguments)),
            ..Listing::default()
        };
        for package in self.named.iter().map(|name| &self.all[name]) {
            let (path, tests) = (&package.import_path, self.tests_of(package));
            listing.complete.extend((!tests.is_empty()).then(|| format!("{path} ")));
            for (name, file) in tests {
                let text = format!("{path} {name}");
                if !filters.keep(&name) {
                    listing.filtered_out.push(text);
                    continue;
                }
                let (junit, file) =
                    (Some(format!("{path}::{name}")), file.map(|it| listed_file(root, &it)));
                let id = TestId { text, junit, file };
                listing.tests.push(Test {
                    id,
                    package: Some(path.clone()),
                    setups: vec![path.clone()],
                    ..Test::default()
                });
            }
        }
        listing
    }

    fn environment(&self, arguments: &Arguments) -> Environment {
        let of = |name: &str| self.variables.get(name).cloned().unwrap_or_default();
        let flags = [arguments.decisive(), of("CGO_ENABLED")].join(" ");
        let settings = [("the version of Go", of("GOVERSION")), ("the flags of `go test`", flags)];
        Environment {
            interpreter: format!(
                "go 1.{} {}/{}",
                minor(&of("GOVERSION")).unwrap_or(0),
                of("GOOS"),
                of("GOARCH")
            ),
            settings: settings.map(|(key, value)| (key.to_string(), value)).into(),
        }
    }

    /// The program that Go looks for to run the tests of another platform.
    pub(super) fn cross_runner(&self) -> Option<String> {
        let target = [self.variables.get("GOOS")?, self.variables.get("GOARCH")?];
        let host = [self.variables.get("GOHOSTOS")?, self.variables.get("GOHOSTARCH")?];
        (target != host).then(|| format!("go_{}_{}_exec", target[0], target[1]))
    }

    /// A package whose test binary does next to nothing when it runs no test, if there is one.
    pub(super) fn idlest(&self) -> Option<&str> {
        let tested = self.named.iter().filter(|name| self.binary_of(name).is_some());
        tested.min_by_key(|name| self.main_of(name).contains(".TestMain(")).map(String::as_str)
    }

    /// The text of the `main` that Go writes for a package's tests.
    fn main_of(&self, package: &str) -> String {
        let file = self.binary_of(package).and_then(|it| it.go_files.first());
        file.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default()
    }

    pub(super) fn binary_of(&self, package: &str) -> Option<&Package> {
        self.all.get(&format!("{package}.test"))
    }

    /// The names and files of its tests, fuzz targets and examples, from the `main` that Go writes.
    fn tests_of(&self, package: &Package) -> Vec<(String, Option<PathBuf>)> {
        let read = |file: &Path| fs::read_to_string(file).unwrap_or_default();
        let mut files = HashMap::new();
        for file in package.test_go_files.iter().chain(&package.x_test_go_files) {
            let (file, text) = (package.dir.join(file), read(&package.dir.join(file)));
            let names =
                text.lines().filter_map(|line| line.strip_prefix("func ")?.split('(').next());
            files.extend(names.map(|name| (name.to_string(), file.clone())));
        }
        let main = self.main_of(&package.import_path);
        let names = main.lines().filter_map(|line| line.strip_prefix("\t{\"")?.split('"').next());
        let names: IndexSet<&str> = names.filter(|name| !name.starts_with("Benchmark")).collect();
        names.into_iter().map(|name| (name.to_string(), files.remove(name))).collect()
    }

    /// The packages to name, in order, and the tests to skip in them. Those in which prio knows no
    /// test are named too, since they may fail to build.
    pub(super) fn divide<'a>(
        &'a self,
        listing: &'a Listing,
        schedule: Option<&Schedule>,
    ) -> (Vec<&'a str>, Skipped<'a>) {
        let package = |test: usize| listing.tests[test].setups[0].as_str();
        let everything = || Vec::from_iter(0..listing.tests.len());
        let kept: Vec<usize> = schedule.map_or_else(everything, |it| it.order().collect());
        let mut order: IndexSet<&str> = kept.iter().map(|&test| package(test)).collect();
        let (kept, mut skipped) = (HashSet::<usize>::from_iter(kept), Skipped::new());
        for test in
            everything().into_iter().filter(|it| !kept.contains(it) && order.contains(package(*it)))
        {
            let name = &listing.tests[test].id.text[package(test).len() + 1..];
            skipped.entry(&self.all[package(test)].dir).or_default().push(name);
        }
        let listed: HashSet<&str> = everything().into_iter().map(package).collect();
        order.extend(self.named.iter().map(String::as_str).filter(|it| !listed.contains(it)));
        (order.into_iter().collect(), skipped)
    }
}

impl Package {
    fn is_test_binary(&self) -> bool {
        self.import_path.ends_with(".test")
            && self.go_files.iter().all(|it| Path::new(it).is_absolute())
    }
}

fn ask(
    arguments: &Arguments,
    verb: &str,
    more: &[&str],
    request: &Request,
) -> Result<Vec<u8>, CannotControl> {
    let mut command = process::command(&arguments.to_ask(verb, more), request);
    let (ran, json) = process::capture(command.stderr(Stdio::null()))?;
    if ran.code == 0 { Ok(json) } else { Err(failed(verb)) }
}

fn failed(verb: &str) -> CannotControl {
    CannotControl::particular(format!("`go {verb}` failed with these flags"))
}

fn minor(version: &str) -> Option<u32> {
    version.strip_prefix("go1.")?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
