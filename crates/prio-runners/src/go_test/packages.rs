//! The packages, as `go env` and `go list` know them. No test binary is built or run for that.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use serde::Deserialize;
use tracing::debug;

use super::arguments::Arguments;
use super::error::GoError;
use super::package::{FIELDS, Package, without_variant};
use crate::{CannotControl, Request, process};

/// The first release with `-skip` for examples, and with a choice of fields for `go list`.
const OLDEST_MINOR: u32 = 21;
/// The fields of [`Settings`], and the others that every build heeds.
const SETTINGS: &str = "-json GOVERSION GOOS GOARCH GOHOSTOS GOHOSTARCH GOFLAGS GOMOD GOWORK \
    CGO_ENABLED GOEXPERIMENT GOFIPS140 GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 \
    GORISCV64 GOWASM";
/// Those that only cgo heeds.
pub(super) const C_SETTINGS: [&str; 9] = [
    "CC",
    "CXX",
    "FC",
    "CGO_CFLAGS",
    "CGO_CPPFLAGS",
    "CGO_CXXFLAGS",
    "CGO_FFLAGS",
    "CGO_LDFLAGS",
    "PKG_CONFIG",
];

/// What `go env` prints.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
pub(super) struct Settings {
    pub(super) goversion: String,
    pub(super) goos: String,
    pub(super) goarch: String,
    gohostos: String,
    gohostarch: String,
    goflags: String,
    pub(super) gomod: PathBuf,
    /// It may also be empty, or `off`.
    pub(super) gowork: PathBuf,
    #[serde(flatten)]
    pub(super) others: BTreeMap<String, String>,
}

impl Settings {
    pub(super) fn other(&self, name: &str) -> &str {
        self.others.get(name).map_or("", String::as_str)
    }

    /// The 24 of `go1.24.3`. A development build has none.
    pub(super) fn minor_version(&self) -> Option<u32> {
        let rest = self.goversion.strip_prefix("go1.")?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok()
    }

    /// The program that Go looks for to run the tests of another platform.
    pub(super) fn cross_runner(&self) -> Option<String> {
        if self.goos == self.gohostos && self.goarch == self.gohostarch {
            return None;
        }
        Some(format!("go_{}_{}_exec", self.goos, self.goarch))
    }
}

pub(super) struct Packages {
    /// Those that the command names, all that they import, and their test binaries.
    pub(super) all: BTreeMap<String, Package>,
    /// In the order in which Go would test them.
    pub(super) named: Vec<String>,
    pub(super) settings: Settings,
}

impl Packages {
    /// Also tells `arguments` of `GOFLAGS`, which only Go knows, since `go env -w` may set it.
    pub(super) fn find(
        arguments: &mut Arguments,
        request: &Request,
    ) -> Result<Self, CannotControl> {
        let names = Vec::from_iter(SETTINGS.split(' ').chain(C_SETTINGS));
        let json = query(arguments, "env", &names, request)?;
        let settings: Settings =
            serde_json::from_slice(&json).map_err(|_| GoError::QueryFailed { verb: "env" })?;
        arguments.add_defaults(&settings.goflags)?;
        if settings.minor_version().is_some_and(|minor| minor < OLDEST_MINOR) {
            let version = settings.goversion;
            return Err(GoError::TooOld { version, oldest_minor: OLDEST_MINOR }.into());
        }

        let mut words = vec!["-e", "-test", "-deps", FIELDS];
        words.extend(arguments.packages.iter().map(String::as_str));
        let json = query(arguments, "list", &words, request)?;
        Ok(Self::parse(&json, settings)?)
    }

    /// Reads what `go list` prints: one object after another, with no list around them.
    pub(super) fn parse(json: &[u8], settings: Settings) -> Result<Self, GoError> {
        let mut all = BTreeMap::new();
        let mut named = Vec::new();
        let mut places = HashMap::new();
        for (place, package) in serde_json::Deserializer::from_slice(json).into_iter().enumerate() {
            let package: Package = package.map_err(|_| GoError::QueryFailed { verb: "list" })?;
            if package.is_named() {
                named.push(package.import_path.clone());
            }
            places.insert(package.import_path.clone(), place);
            all.insert(package.import_path.clone(), package);
        }
        // A package is listed after its imports. Nothing imports a test binary, so those keep the
        // order of the arguments.
        named.sort_by_cached_key(|name| places.get(&format!("{name}.test")));
        Ok(Self { all, named, settings })
    }

    pub(super) fn test_binary_of(&self, package: &str) -> Option<&Package> {
        self.all.get(&format!("{package}.test"))
    }

    /// The packages without their test binaries, and without the copies that are built for those.
    pub(super) fn distinct(&self) -> impl Iterator<Item = &Package> {
        self.all.values().filter(|package| self.is_distinct(package))
    }

    /// A package that only tests import may be listed as a copy alone.
    fn is_distinct(&self, package: &Package) -> bool {
        if package.name_in_imports() == package.import_path {
            return !package.is_test_binary();
        }
        !package.is_external_test() && !self.all.contains_key(package.name_in_imports())
    }

    /// `own`, and all that it and its tests import.
    pub(super) fn linked_into_tests_of<'a>(&'a self, own: &'a Package) -> Vec<&'a Package> {
        let mut linked = vec![own];
        let Some(binary) = self.test_binary_of(&own.import_path) else { return linked };
        for name in &binary.deps {
            if let Some(package) = self.all.get(without_variant(name)).or(self.all.get(name))
                && package.import_path != own.import_path
                && !package.is_external_test()
            {
                linked.push(package);
            }
        }
        linked
    }

    /// The text of the `main` that Go writes for a package's tests.
    pub(super) fn test_main_of(&self, package: &str) -> String {
        let file = self.test_binary_of(package).and_then(|binary| binary.go_files.first());
        let Some(file) = file else { return String::new() };
        fs::read_to_string(file).unwrap_or_default()
    }

    /// A package whose test binary does next to nothing when it runs no test, if there is one.
    pub(super) fn idlest(&self) -> Option<&str> {
        let tested = self.named.iter().filter(|name| self.test_binary_of(name).is_some());
        let idlest = tested.min_by_key(|name| self.test_main_of(name).contains(".TestMain("))?;
        Some(idlest)
    }
}

fn query(
    arguments: &Arguments,
    verb: &'static str,
    more: &[&str],
    request: &Request,
) -> Result<Vec<u8>, CannotControl> {
    let started = Instant::now();
    let mut command = process::command(&arguments.to_query(verb, more), request);
    let (ran, json) = process::capture(command.stderr(Stdio::null()))?;
    debug!(code = ran.code, elapsed = ?started.elapsed(), "asked `go {verb}`");
    if ran.code != 0 {
        return Err(GoError::QueryFailed { verb }.into());
    }
    Ok(json)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_packages_keep_the_order_of_their_test_binaries() {
        let json = br#"
            {"ImportPath": "fmt", "DepOnly": true}
            {"ImportPath": "m/a"}
            {"ImportPath": "m/b"}
            {"ImportPath": "m/real.test", "GoFiles": ["real.go"]}
            {"ImportPath": "m/b [m/b.test]", "ForTest": "m/b"}
            {"ImportPath": "m/b.test"}
            {"ImportPath": "m/a.test"}"#;
        let packages = Packages::parse(json, Settings::default()).unwrap();
        assert_eq!(packages.named, ["m/real.test", "m/b", "m/a"]);
    }

    #[test]
    fn only_a_release_has_a_minor_version() {
        for (version, minor) in [("go1.24.3", Some(24)), ("go1.25rc1", Some(25)), ("devel", None)] {
            let settings = Settings { goversion: version.into(), ..Settings::default() };
            assert_eq!(settings.minor_version(), minor);
        }
    }
}
