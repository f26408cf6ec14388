//! What a suite's tests run in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use prio_source::content_digest_of_reader;
use prio_suite::hex_digest;
use regex::Regex;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::build::{Build, Entries};
use crate::inputs::variable_key;
use crate::paths::{path_from, resolve};

/// A change to one of these two exposes every test.
pub(super) const LIBRARIES: &str = "a library or a tool on the class path";
pub(super) const ALL_VARIABLES: &str = "the set of environment variables";

/// The JVM reads these before any tracer runs.
const READ_BY_THE_JVM: [&str; 8] = [
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "TZ",
    "_JAVA_OPTIONS",
];
/// How the names start that CI services, shells, terminals and launchers set anew for each run.
const PASSING_FAMILIES: &str = "ACTIONS_ AGENT_ BITBUCKET_ BUILD_ BUILDKITE_ CI_ CIRCLE_ GIT_ GITHUB_ \
    GITLAB_ ITERM_ JAVA_MAIN_CLASS_ JENKINS_ KITTY_ KONSOLE_ PRIO_ RUNNER_ SSH_ SYSTEM_ TEAMCITY_ \
    TMUX TRAVIS_ VSCODE_ WEZTERM_ XDG_SESSION_";
const PASSING: &str = "_ BRANCH_NAME COLUMNS EXECUTOR_NUMBER GPG_TTY HOSTNAME INVOCATION_ID JOB_NAME \
    JOURNAL_STREAM LINES NODE_NAME OLDPWD PWD SHLVL SYSTEMD_EXEC_PID TERM_SESSION_ID WINDOWID WT_SESSION";

/// An agent's jar has its version in its name, and counts as a library.
static AGENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-javaagent:[^=\s]+\.jar").expect("valid"));

/// The JDK that runs the tests, as its `release` file describes it.
pub(super) struct Jdk {
    /// `None` if there is no such file.
    pub(super) major: Option<u32>,
    release: String,
}

impl Jdk {
    pub(super) fn of(java: &Path) -> Self {
        let java = resolve(java);
        let mut files = java.ancestors().skip(2).take(2).map(|home| home.join("release"));
        let Some(release) = files.find_map(|file| fs::read_to_string(file).ok()) else {
            return Self { major: None, release: java.display().to_string() };
        };
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
        let number = version.map(|version| version.strip_prefix("1.").unwrap_or(version));
        let digits = number.and_then(|number| number.split(|c: char| !c.is_ascii_digit()).next());
        Self { major: digits.and_then(|digits| digits.parse().ok()), release }
    }

    pub(super) fn title(&self) -> String {
        self.major.map_or("Java".into(), |major| format!("Java {major}"))
    }
}

/// The settings that reach every test.
pub(super) fn of_all(
    build: &Build,
    entries: &Entries,
    jdk: &Jdk,
    root: &Path,
) -> BTreeMap<String, String> {
    let options = AGENT.replace_all(&portable(build, root), "-javaagent").into_owned();
    let own: Vec<String> =
        entries.own.iter().map(|it| path_from(root, it).unwrap_or_default()).collect();
    let mut settings = BTreeMap::from([
        ("the JDK".to_string(), hex_digest([jdk.release.as_str()])),
        ("the build's options for the tests".into(), hex_digest([options.as_str()])),
        ("the project's part of the class path".into(), hex_digest(own.iter().map(String::as_str))),
        ("the command's patterns".into(), hex_digest(build.patterns.iter().map(String::as_str))),
    ]);
    for name in READ_BY_THE_JVM {
        let value = build.variables.get(name).map_or("", String::as_str);
        settings.insert(variable_key(name), hex_digest([value]));
    }
    settings
}

/// Those that count for the contexts which name them.
pub(super) fn if_read(build: &Build, entries: &Entries, root: &Path) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    let mut steady = Vec::new();
    for (name, value) in &build.variables {
        settings.insert(variable_key(name), hex_digest([value.as_str()]));
        if !is_passing(name, build) {
            steady.extend([name.as_str(), value]);
        }
    }
    settings.retain(|key, _| !READ_BY_THE_JVM.iter().any(|name| variable_key(name) == *key));
    settings.insert(ALL_VARIABLES.into(), hex_digest(steady));
    settings.insert(LIBRARIES.into(), libraries(build, entries, root));
    settings
}

/// The options without the paths that differ between checkouts and machines.
fn portable(build: &Build, root: &Path) -> String {
    let mut options = build.options.to_string();
    for folder in [&build.repository, root] {
        let in_json = serde_json::Value::from(folder.to_string_lossy()).to_string();
        options = options.replace(in_json.trim_matches('"'), "…");
    }
    options
}

fn is_passing(name: &str, build: &Build) -> bool {
    build.own_variables.as_ref().is_some_and(|start| name.starts_with(start))
        || PASSING.split_whitespace().any(|passing| passing == name)
        || PASSING_FAMILIES.split_whitespace().any(|start| name.starts_with(start))
}

/// It also has each name that both a library and the project give a class, since one hides the other.
fn libraries(build: &Build, entries: &Entries, root: &Path) -> String {
    let own_classes = class_files_in(&entries.own);
    let mut parts = build.tools.clone();
    parts.extend(AGENT.find_iter(&portable(build, root)).map(|found| found.as_str().to_string()));
    for library in &entries.libraries {
        let digest = File::open(library).and_then(content_digest_of_reader);
        parts.push(format!("{:?}", digest.ok()));
        if let Some(jar) = open_jar(library) {
            let names = jar.file_names_raw().filter(|name| own_classes.contains(*name));
            parts.extend(names.map(|name| String::from_utf8_lossy(name).into_owned()));
        }
    }
    hex_digest(parts.iter().map(String::as_str))
}

fn class_files_in(entries: &[PathBuf]) -> BTreeSet<Vec<u8>> {
    let mut names = BTreeSet::new();
    for entry in entries {
        if let Some(jar) = open_jar(entry) {
            names.extend(jar.file_names_raw().map(Vec::from));
        }
        for found in WalkDir::new(entry).into_iter().flatten() {
            names.extend(path_from(entry, found.path()).map(String::into_bytes));
        }
    }
    names.retain(|name| name.ends_with(b".class") && !name.ends_with(b"module-info.class"));
    names
}

fn open_jar(path: &Path) -> Option<ZipArchive<BufReader<File>>> {
    if !path.is_file() {
        return None;
    }
    ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()
}
