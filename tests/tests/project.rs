//! The project's own shape: its layers, and docs that match the tree.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use prio_tests::{Finished, Sandbox, binary, root};

fn pages() -> Vec<PathBuf> {
    let docs = ["docs", "docs/guides"].map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let docs = docs.into_iter().flatten().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([root().join("README.md")])
        .collect()
}

#[test]
fn a_crate_depends_only_on_the_rows_below_it() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        Some((cells.get(2)?.to_string(), cells[1].parse::<u8>().ok()?))
    };
    let rows: HashMap<String, u8> = page.lines().filter_map(row).collect();
    assert_eq!(rows.len(), fs::read_dir(root().join("crates")).unwrap().count() + 2);
    for (folder, row) in &rows {
        let manifest: toml::Table =
            fs::read_to_string(root().join(folder).join("Cargo.toml")).unwrap().parse().unwrap();
        for dependency in manifest["dependencies"]
            .as_table()
            .unwrap()
            .keys()
            .filter(|name| name.starts_with("prio-"))
        {
            assert!(
                rows[&format!("crates/{dependency}")] < *row,
                "{folder} depends on {dependency}"
            );
        }
    }
}

#[test]
fn the_study_builds_no_database_parser_or_runner() {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["tree", "--offline", "--package=xtask", "--edges=no-dev", "--prefix=none"]);
    let built = Finished::of(cargo.current_dir(root())).ok();
    assert!(built.contains("prio-study"));
    for heavy in ["sqlite", "tree-sitter", "prio-repo ", "prio-runners"] {
        assert!(!built.contains(heavy), "{heavy}");
    }
}

#[test]
fn no_shared_code_names_a_runner() {
    let runners = prio_runners::RUNNERS
        .iter()
        .filter(|runner| !runner.description().commands.programs.is_empty());
    let names = Vec::from_iter(runners.map(|runner| runner.name()));
    let mut folders = Vec::from_iter(
        ["suite", "store", "repo", "runners", "init", "cli"]
            .map(|it| root().join(format!("crates/prio-{it}/src"))),
    );
    let mut checked = 0;
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let is_exempt =
                |name: &&str| path.ends_with(name) || path.ends_with(name.replace('-', "_"));
            if names.iter().chain(&["tests.rs", "prio-runners/src/lib.rs"]).any(is_exempt) {
                continue;
            } else if path.is_dir() {
                folders.push(path);
                continue;
            }
            let text = fs::read_to_string(&path).unwrap().to_lowercase();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            // The help shows examples.
            for line in code.lines().filter(|line| !line.starts_with("  prio ")) {
                let line = line.replace("doctest", "");
                assert!(!names.iter().any(|name| line.contains(name)), "{path:?}: {line}");
            }
            checked += 1;
        }
    }
    assert!(checked > 50);
}

#[test]
fn every_path_and_link_in_the_docs_exists() {
    let mut checked = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let is_ours = |word: &&str| {
            ["crates/", "docs/", "data/", "xtask/", "tests/fixtures/", "tests/tests/"]
                .iter()
                .any(|it| word.starts_with(it))
        };
        let paths = text
            .split(['`', ' ', ',', '\n'])
            .filter(is_ours)
            .filter(|path| !path.contains(['*', ']']));
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        let links = links
            .filter(|link| !link.contains("://"))
            .map(|link| page.parent().unwrap().join(link));
        for path in paths.map(|path| root().join(path)).chain(links) {
            assert!(path.exists(), "{page:?} names {path:?}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn every_heading_that_a_link_names_exists() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    let mut checked = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for (file, name) in
            links.filter(|it| !it.contains("://")).filter_map(|it| it.split_once('#'))
        {
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = fs::read_to_string(target).unwrap();
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            assert!(
                headings.any(|heading| anchor(heading) == name),
                "{page:?} names {file}#{name}"
            );
            checked += 1;
        }
    }
    assert!(checked > 5);
}

#[test]
fn the_prio_commands_in_the_readme_run() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let blocks = readme.split("```").skip(1).step_by(2);
    let lines = blocks
        .flat_map(str::lines)
        .filter_map(|line| line.split('#').next()?.strip_prefix("prio "));
    let sandbox = Sandbox::new();
    sandbox.write("test_it.py", "def test_it():\n    assert 1 + 1 == 2\n");
    std::os::unix::fs::symlink(root().join("data"), sandbox.path().join("data")).unwrap();
    let python = binary().parent().unwrap().join("../runners/python/bin");
    let path = env::join_paths(
        [python.clone()].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
    );
    let mut ran = 0;
    for line in lines {
        if line.contains("pytest") && !python.exists() {
            eprintln!("skipped: `prio {line}` needs the pytest that `cargo test-all` installs");
            continue;
        }
        let mut command = sandbox.command(binary());
        assert_ne!(
            Finished::of(command.env("PATH", path.as_ref().unwrap()).args(line.split_whitespace()))
                .ok(),
            ""
        );
        ran += 1;
    }
    assert!(ran >= 3);
}
