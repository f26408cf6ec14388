//! How the tests are built and run. It must come out the same with and without `--coverage`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use prio_suite::Environment;

use super::arguments::Arguments;
use super::artifacts::{Artifacts, Profile};
use super::listing::RUNNER;
use crate::inputs::{variable_settings, way_from};

const COMPILER: &str = "the version of Rust";
const CRATES: &str = "the set of crates and their features";
const CARGO_PROFILE: &str = "Cargo's profile";
const FLAGS: &str = "the target and the flags of the build";
const NEXTEST_PROFILE: &str = "nextest's profile";
/// The settings that every test rests on.
pub(super) const KEYS: [&str; 5] = [COMPILER, CRATES, CARGO_PROFILE, FLAGS, NEXTEST_PROFILE];

/// How the names of the variables start that steer the build.
const STEERING: [&str; 6] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "RUSTC_BOOTSTRAP",
    "RUSTFLAGS",
];
/// Those of them that only say where and how fast.
const HARMLESS: [&str; 5] = [
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_JOBS",
    "CARGO_BUILD_TARGET_DIR",
    "CARGO_TARGET_DIR",
    "CARGO_TARGET_TMPDIR",
];
/// The tables of Cargo's config that do the same.
const STEERING_TABLES: [&str; 5] = ["build", "env", "profile", "target", "unstable"];

/// `compiler` is what `rustc -vV` prints.
pub(super) fn of(
    artifacts: &Artifacts,
    compiler: &[u8],
    arguments: &Arguments,
    root: &Path,
) -> Environment {
    let mut settings = variable_settings();
    settings.insert(COMPILER.into(), String::from_utf8_lossy(compiler).into());
    if artifacts.compiled.is_empty() {
        settings.insert(CRATES.into(), format!("{:?}", arguments.cargo_flags()));
    } else {
        settings.insert(CRATES.into(), crates(artifacts, root));
    }
    settings.insert(CARGO_PROFILE.into(), profiles(artifacts));
    let flags = arguments.decisive();
    settings.insert(FLAGS.into(), format!("{flags:?} {:?} {}", variables(), config(&flags)));
    let variable = env::var("NEXTEST_PROFILE").ok();
    let profile = arguments.value(&["-P", "--profile"]).or(variable.as_deref());
    settings.insert(NEXTEST_PROFILE.into(), profile.unwrap_or("default").into());
    Environment { interpreter: RUNNER.into(), settings }
}

fn crates(artifacts: &Artifacts, root: &Path) -> String {
    let mut lines = BTreeSet::new();
    for artifact in &artifacts.compiled {
        // The id of a local one has the place of the checkout.
        let mut package = artifact.package_id.clone();
        if artifact.is_local() {
            package = way_from(root, &artifact.manifest_path);
        }
        lines.insert(format!("{package} {:?}", artifact.features));
    }
    for run in &artifacts.script_runs {
        lines.extend(run.cfgs.iter().cloned());
    }
    format!("{lines:?}")
}

fn profiles(artifacts: &Artifacts) -> String {
    let mut lines = BTreeSet::new();
    for artifact in &artifacts.compiled {
        let Profile { opt_level, debug_assertions, overflow_checks, .. } = &artifact.profile;
        lines.insert(format!("{opt_level} {debug_assertions} {overflow_checks}"));
    }
    format!("{lines:?}")
}

fn variables() -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if STEERING.iter().any(|start| name.starts_with(start)) && !HARMLESS.contains(&&*name) {
            variables.insert(name.into(), value.to_string_lossy().into());
        }
    }
    variables
}

/// What Cargo's config files say of the build. Some of the `flags` may name one.
fn config(flags: &[String]) -> String {
    let mut files = Vec::new();
    for flag in flags {
        files.push(PathBuf::from(flag.trim_start_matches("--config=")));
    }
    let here = env::current_dir().unwrap_or_default();
    let mut folders = Vec::from_iter(here.ancestors().map(|folder| folder.join(".cargo")));
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    if let Some(home) = home.or_else(|| Some(env::home_dir()?.join(".cargo")))
        && !folders.contains(&home)
    {
        folders.push(home);
    }
    for folder in folders {
        files.extend([folder.join("config"), folder.join("config.toml")]);
    }

    let mut found = String::new();
    for file in files {
        let Ok(text) = fs::read_to_string(file) else { continue };
        let Ok(config) = text.parse::<toml::Table>() else { continue };
        for name in STEERING_TABLES {
            if let Some(table) = config.get(name) {
                found += &format!("{name} {table:?}\n");
            }
        }
    }
    found
}
