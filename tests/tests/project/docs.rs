//! The docs name only what is there, and their commands run.

use std::env;
use std::path::{Path, PathBuf};

use prio_tests::{Finished, Sandbox, binary, installed, root};

use crate::sources::{files_in, read};

const OUR_FOLDERS: [&str; 6] =
    ["crates/", "docs/", "data/", "xtask/", "tests/fixtures/", "tests/tests/"];

fn pages() -> Vec<PathBuf> {
    let mut pages = files_in(&root().join("docs"), "md");
    for folder in ["crates/prio-impact", "crates/prio-runners"] {
        pages.extend(files_in(&root().join(folder), "md"));
    }
    for name in ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"] {
        pages.push(root().join(name));
    }
    pages
}

/// The targets of the links in `text` that lead into the project.
fn links_in(text: &str) -> Vec<&str> {
    let mut links = Vec::new();
    for rest in text.split("](").skip(1) {
        let link = rest.split(')').next().unwrap();
        if !link.contains("://") {
            links.push(link);
        }
    }
    links
}

fn is_our_path(word: &str) -> bool {
    OUR_FOLDERS.iter().any(|folder| word.starts_with(folder)) && !word.contains(['*', ']'])
}

/// The names by which links reach the headings of `page`, as GitHub makes them.
fn anchors_of(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in read(page).lines() {
        if line.starts_with('#') {
            let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            anchors.push(words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', ""));
        }
    }
    anchors
}

#[test]
fn every_path_and_link_in_the_docs_exists() {
    let mut checked = 0;
    for page in pages() {
        let text = read(&page);
        let mut paths = Vec::new();
        for word in text.split(['`', ' ', ',', '\n']).filter(|word| is_our_path(word)) {
            paths.push(root().join(word));
        }
        for link in links_in(&text) {
            paths.push(page.parent().unwrap().join(link.split('#').next().unwrap()));
        }
        for path in paths {
            assert!(path.exists(), "{page:?} names {path:?}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn every_heading_that_a_link_names_exists() {
    let mut checked = 0;
    for page in pages() {
        for link in links_in(&read(&page)) {
            let Some((file, anchor)) = link.split_once('#') else { continue };
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(anchors_of(&target).contains(&anchor.into()), "{page:?} names {link}");
            checked += 1;
        }
    }
    assert!(checked > 5);
}

#[test]
#[ignore = "needs pytest"]
fn the_prio_commands_in_the_readme_run() {
    let sandbox = Sandbox::new();
    sandbox.write("test_it.py", "def test_it():\n    assert 1 + 1 == 2\n");
    std::os::unix::fs::symlink(root().join("data"), sandbox.path().join("data")).unwrap();
    let path = format!("{}:{}", installed("python/bin").display(), env::var("PATH").unwrap());

    let readme = read(&root().join("README.md"));
    let blocks = readme.split("```").skip(1).step_by(2);
    let mut ran = 0;
    for line in blocks.flat_map(str::lines) {
        let without_comment = line.split('#').next().unwrap();
        let Some(args) = without_comment.strip_prefix("prio ") else { continue };
        let mut command = sandbox.command(binary());
        assert_ne!(Finished::of(command.env("PATH", &path).args(args.split_whitespace())).ok(), "");
        ran += 1;
    }
    assert!(ran >= 3);
}
