//! Which crate may know of what.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use prio_tests::{Finished, root};

use crate::sources::{files_in, read};

/// The crates whose code holds for every runner, but for each runner's own folder.
const SHARED: [&str; 9] =
    ["cli", "impact", "init", "plan", "repo", "runners", "session", "store", "suite"];
/// The crates of which the architecture page says that they do no I/O.
const PURE: [&str; 9] =
    ["accounts", "core", "costmodels", "impact", "plan", "source", "study", "suite", "techniques"];

/// The row of each folder in the architecture page's table of crates.
fn rows() -> HashMap<String, u8> {
    let mut rows = HashMap::new();
    for line in read(&root().join("docs/architecture.md")).lines() {
        let cells: Vec<&str> = line.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        if let [_, row, folder, ..] = cells[..]
            && let Ok(row) = row.parse()
        {
            rows.insert(folder.to_string(), row);
        }
    }
    rows
}

/// The code of a file, without the tests at its end.
fn code_of(path: &Path) -> String {
    read(path).split("#[cfg(test)]\nmod tests {").next().unwrap().into()
}

#[test]
fn a_crate_depends_only_on_the_rows_below_it() {
    let rows = rows();
    for entry in fs::read_dir(root().join("crates")).unwrap() {
        let folder = format!("crates/{}", entry.unwrap().file_name().display());
        assert!(rows.contains_key(&folder), "{folder} has no row");
    }
    for (folder, row) in &rows {
        let manifest: toml::Table = read(&root().join(folder).join("Cargo.toml")).parse().unwrap();
        for dependency in manifest["dependencies"].as_table().unwrap().keys() {
            if dependency.starts_with("prio-") {
                let below = rows[&format!("crates/{dependency}")];
                assert!(below < *row, "{folder} depends on {dependency}");
            }
        }
    }
}

#[test]
fn the_study_builds_no_database_parser_or_runner() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--offline", "--package=xtask", "--edges=no-dev", "--prefix=none"]);
    let built = Finished::of(cargo.current_dir(root())).ok();
    assert!(built.contains("prio-study"));
    for heavy in ["sqlite", "tree-sitter", "oxc", "prio-repo ", "prio-runners"] {
        assert!(!built.contains(heavy), "{heavy}");
    }
}

#[test]
fn the_pure_crates_touch_no_file_process_or_variable() {
    for name in PURE {
        let files = files_in(&root().join(format!("crates/prio-{name}/src")), "rs");
        assert!(!files.is_empty());
        for path in files {
            let code = code_of(&path);
            for module in ["fs::", "process::", "env::", "net::", "println!"] {
                assert!(!code.contains(module), "{path:?} uses {module}");
            }
        }
    }
}

#[test]
fn no_shared_code_names_a_runner() {
    let mut names = Vec::new();
    for runner in prio_runners::RUNNERS {
        if !runner.description().commands.programs.is_empty() {
            names.push(runner.name());
        }
    }
    let mut checked = 0;
    for name in SHARED {
        for path in files_in(&root().join(format!("crates/prio-{name}/src")), "rs") {
            if may_name_a_runner(&path, &names) {
                continue;
            }
            for line in code_of(&path).to_lowercase().replace("doctest", "").lines() {
                // The help shows examples.
                let is_example = line.starts_with("  prio ");
                assert!(
                    is_example || !names.iter().any(|name| line.contains(name)),
                    "{path:?}: {line}"
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 100);
}

fn may_name_a_runner(path: &Path, names: &[&str]) -> bool {
    if path.ends_with("tests.rs") || path.ends_with("prio-runners/src/lib.rs") {
        return true;
    }
    let folders = path.strip_prefix(root()).unwrap();
    names.iter().any(|name| folders.iter().any(|folder| folder == &*name.replace('-', "_")))
}
