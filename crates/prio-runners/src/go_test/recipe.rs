//! Tells a module that `go test` tests.

use std::path::Path;

use walkdir::WalkDir;

use crate::members::is_passed_over;
use crate::recipe::first_file;
use crate::{Check, Downloads, Recipe, ToolCache, Toolchain};

const MODULES: ToolCache = ToolCache::new("GOMODCACHE", &["~/go/pkg/mod", "~/.cache/go-build"]);
/// `go test` passes without test files, as when build tags hide them all.
const HAS_TESTS: Check = Check {
    title: "Fail if no package has tests",
    command: "go list -test ./... | grep --count '[.]test$'",
    needs_whole_run: false,
};

pub(super) fn of(folder: &Path) -> Option<Recipe> {
    if !folder.join("go.mod").is_file() || has_code_without_tests(folder) {
        return None;
    }
    let mut toolchain = Toolchain::image("golang:1");
    // The action's own cache looks for the module only in the repository's root.
    let inputs = vec![("go-version", "stable".into()), ("cache", "false".into())];
    toolchain.action = Some(("actions/setup-go@v7", inputs));
    let listed_in = first_file(folder, &["go.sum", "go.mod"]);
    Some(Recipe {
        toolchain,
        downloads: Downloads { caches: vec![MODULES], listed_in },
        install: vec!["go mod download".into()],
        command: "go test ./...".into(),
        tracing_flags: Some("--shadow"),
        check: Some(HAS_TESTS),
    })
}

/// As a module of tools has. Its job could never pass.
fn has_code_without_tests(folder: &Path) -> bool {
    let mut has_code = false;
    for entry in WalkDir::new(folder).into_iter().filter_entry(|it| !is_passed_over(it)).flatten() {
        let name = entry.file_name().to_string_lossy();
        if name.ends_with("_test.go") {
            return false;
        }
        has_code |= name.ends_with(".go");
    }
    has_code
}
