//! What the tests' binaries are made from.

use std::fs;
use std::path::Path;

use crate::Build;

/// Build scripts and procedural macros run in the compiler, where no coverage sees them.
pub(super) fn of(root: &Path, files: &[String]) -> Build {
    let has_macros = |manifest: &&String| {
        let text = fs::read_to_string(root.join(manifest)).unwrap_or_default();
        text.lines().any(|line| line.replace([' ', '_', '-'], "").starts_with("procmacro=true"))
    };
    let manifests = files.iter().filter(|path| path.ends_with("Cargo.toml"));
    let macro_crates: Vec<String> =
        manifests.filter(has_macros).map(|it| it.replace("Cargo.toml", "src/")).collect();
    let runs_in_compiler = |path: &String| {
        path.ends_with("build.rs")
            && files.binary_search(&path.replace("build.rs", "Cargo.toml")).is_ok()
            || path.split('/').any(|part| part == "build")
            || macro_crates.iter().any(|folder| path.starts_with(folder))
    };
    let code = files.iter().filter(|path| path.ends_with(".rs")).cloned();
    let (inputs, sources) = code.partition(runs_in_compiler);
    Build { sources, inputs }
}
