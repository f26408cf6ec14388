//! The files that configure a package's tests, which the runner reads before prio can see it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use prio_impact::Input;

use super::tsconfig;

/// The keys of a `package.json` that decide how its files are found, compiled or tested.
const KEYS: [&str; 8] =
    ["type", "main", "module", "browser", "exports", "imports", "babel", "browserslist"];
/// These count also while they do not exist.
const NAMES: [&str; 5] = [".babelrc", ".swcrc", ".env", "babel.config.js", "babel.config.json"];
const STARTS: [&str; 7] = [
    "tsconfig",
    ".babelrc",
    ".env",
    ".browserslistrc",
    "babel.config.",
    "postcss.config.",
    "vite.config.",
];
/// npm's list of what it has installed. Its other keys follow the project's own version.
const NPM_INSTALLED: &str = "node_modules/.package-lock.json";
const INSTALLED: [&str; 3] = [
    "node_modules/.pnpm/lock.yaml",
    "node_modules/.yarn-state.yml",
    "node_modules/.yarn-integrity",
];
/// These count only where nothing says what is installed.
pub(super) const LOCKS: [&str; 5] =
    ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

/// Those of the root, and of each package that one of `files` lies in. A runner's own key and files
/// go by its name.
pub(super) fn of_packages(runner: &str, root: &Path, files: &BTreeSet<String>) -> Vec<Input> {
    let keys: Vec<String> = KEYS.into_iter().chain([runner]).map(String::from).collect();
    let mut inputs = Vec::new();
    let mut tsconfigs = Vec::new();
    for folder in folders_above(files) {
        // The nearest one counts for a file, also where no package starts.
        tsconfigs.push(format!("{folder}{}", tsconfig::NAME));
        if !folder.is_empty() && !root.join(folder).join("package.json").exists() {
            continue;
        }
        inputs.push(Input::Keys(format!("{folder}package.json"), keys.clone()));
        inputs.push(Input::Keys(format!("{folder}{NPM_INSTALLED}"), vec!["packages".into()]));
        for name in configuration_in(&root.join(folder), runner) {
            if name.starts_with("tsconfig") {
                tsconfigs.push(format!("{folder}{name}"));
            } else {
                inputs.push(Input::File(format!("{folder}{name}")));
            }
        }
    }
    inputs.extend(tsconfig::with_their_bases(root, tsconfigs).into_iter().map(Input::File));
    inputs
}

/// Each ends in `/`, but for the root, which is empty.
fn folders_above(files: &BTreeSet<String>) -> BTreeSet<&str> {
    let mut folders = BTreeSet::new();
    for file in files {
        for (slash, _) in file.match_indices('/') {
            folders.insert(&file[..=slash]);
        }
    }
    folders.insert("");
    folders
}

fn configuration_in(folder: &Path, runner: &str) -> BTreeSet<String> {
    let mut names: BTreeSet<String> =
        NAMES.into_iter().chain(INSTALLED).map(String::from).collect();
    let says_what_is_installed =
        INSTALLED.into_iter().chain([NPM_INSTALLED]).any(|list| folder.join(list).exists());
    if !says_what_is_installed {
        names.extend(LOCKS.map(String::from));
    }
    let Ok(entries) = fs::read_dir(folder) else { return names };
    for entry in entries.flatten() {
        if let Ok(name) = entry.file_name().into_string()
            && is_configuration(&name, runner)
        {
            names.insert(name);
        }
    }
    names
}

fn is_configuration(name: &str, runner: &str) -> bool {
    if let Some(rest) = name.strip_prefix(runner) {
        return rest.starts_with(".config.") || rest.starts_with(".workspace.");
    }
    STARTS.iter().any(|start| name.starts_with(start))
}
