//! The packages, as `go env` and `go list` know them. No test binary is built or run for that.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use serde::Deserialize;
use tracing::debug;

use super::arguments::Arguments;
use super::error::GoError;
use crate::{CannotControl, Request, process};

/// The first release with `-skip` for examples, and with a choice of fields for `go list`.
const OLDEST_MINOR: u32 = 21;
/// The fields of [`Settings`].
const SETTINGS: &str =
    "-json GOVERSION GOOS GOARCH GOHOSTOS GOHOSTARCH GOFLAGS GOMOD GOWORK CGO_ENABLED";
/// The fields of a [`Package`].
const FIELDS: &str = "-json=ImportPath,Dir,DepOnly,ForTest,Standard,Module,Deps,GoFiles,CgoFiles,\
    IgnoredGoFiles,EmbedFiles,TestGoFiles,XTestGoFiles,TestImports,XTestImports";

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
    pub(super) cgo_enabled: String,
}

impl Settings {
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
    pub(super) test_go_files: Vec<String>,
    pub(super) x_test_go_files: Vec<String>,
    pub(super) test_imports: Vec<String>,
    pub(super) x_test_imports: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Module {
    pub(super) go_mod: PathBuf,
}

impl Package {
    /// Whether the command names it.
    fn is_named(&self) -> bool {
        !self.dep_only && self.for_test.is_empty() && !self.is_test_binary()
    }

    /// A real package may end in `.test` too, but its files do not lie in Go's cache.
    fn is_test_binary(&self) -> bool {
        self.import_path.ends_with(".test")
            && self.go_files.iter().all(|file| Path::new(file).is_absolute())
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
        let json = query(arguments, "env", &Vec::from_iter(SETTINGS.split(' ')), request)?;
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
