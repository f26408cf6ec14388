//! Tells a project that Cargo builds, and whether it can have doctests.

use std::path::Path;

use serde_json::Value;

use crate::members::{members, texts_in};
use crate::recipe::{first_file, text_of};
use crate::{Check, Downloads, Recipe, ToolCache, Toolchain};

/// With the last three, nextest is built only once.
const HOME: ToolCache = ToolCache::new(
    "CARGO_HOME",
    &[
        "~/.cargo/registry",
        "~/.cargo/git",
        "~/.cargo/bin/cargo-nextest",
        "~/.cargo/.crates.toml",
        "~/.cargo/.crates2.json",
    ],
);
const DOCTESTS: Check = Check {
    title: "Run the doctests, which nextest cannot",
    command: "cargo test --workspace --doc",
    needs_whole_run: false,
};

pub(super) fn of(folder: &Path) -> Option<Recipe> {
    if !folder.join("Cargo.toml").is_file() {
        return None;
    }
    let listed_in = first_file(folder, &["Cargo.lock", "Cargo.toml"]);
    Some(Recipe {
        toolchain: Toolchain::image("rust:1"),
        downloads: Downloads { caches: vec![HOME], listed_in },
        // Away from the project, which may pin a compiler that is too old for nextest.
        install: vec!["(cd / && cargo install --locked cargo-nextest)".into()],
        command: "cargo nextest run --workspace".into(),
        tracing_flags: Some("--shadow --coverage"),
        // Without a library, Cargo takes `--doc` for a mistake.
        check: if has_library(folder) { Some(DOCTESTS) } else { None },
    })
}

fn manifest(folder: &Path) -> Value {
    toml::from_str(&text_of(folder, "Cargo.toml")).unwrap_or_default()
}

fn has_library(root: &Path) -> bool {
    let own = manifest(root);
    let mut patterns = texts_in(&own["workspace"]["members"]);
    // A workspace also takes in the crates that lie in it and that its root depends on.
    if !own["workspace"].is_null() {
        for list in [&own["dependencies"], &own["workspace"]["dependencies"]] {
            for dependency in list.as_object().into_iter().flat_map(|list| list.values()) {
                patterns.extend(dependency["path"].as_str().map(String::from));
            }
        }
    }
    for excluded in texts_in(&own["workspace"]["exclude"]) {
        patterns.push(format!("!{excluded}"));
    }
    is_library(root) || members(root, &patterns, "Cargo.toml").iter().any(|it| is_library(it))
}

/// One that Rust code can use, as a doctest must.
fn is_library(package: &Path) -> bool {
    let library = &manifest(package)["lib"];
    if library.is_null() {
        return package.join("src/lib.rs").is_file();
    }
    let kinds = texts_in(&library["crate-type"]);
    kinds.is_empty() || kinds.iter().any(|kind| ["lib", "rlib", "proc-macro"].contains(&&**kind))
}
