//! What the tests' binaries are made from.

use std::fs;
use std::path::Path;

use crate::Build;

/// Build scripts and procedural macros run in the compiler, where no coverage sees them. `files`
/// is sorted.
pub(super) fn of(root: &Path, files: &[String]) -> Build {
    let mut macro_folders = Vec::new();
    for path in files {
        if let Some(folder) = path.strip_suffix("Cargo.toml")
            && let Ok(manifest) = fs::read_to_string(root.join(path))
            && is_macro_crate(&manifest)
        {
            macro_folders.push(format!("{folder}src/"));
        }
    }

    let mut build = Build { sources: Vec::new(), inputs: Vec::new() };
    for path in files.iter().filter(|path| path.ends_with(".rs")) {
        let is_macro = macro_folders.iter().any(|folder| path.starts_with(folder));
        if is_macro || is_of_build_script(path, files) {
            build.inputs.push(path.clone());
        } else {
            build.sources.push(path.clone());
        }
    }
    build
}

fn is_macro_crate(manifest: &str) -> bool {
    let Ok(manifest) = manifest.parse::<toml::Table>() else { return false };
    let Some(library) = manifest.get("lib") else { return false };
    // Older editions allow the second spelling.
    let setting = library.get("proc-macro").or(library.get("proc_macro"));
    setting.and_then(toml::Value::as_bool) == Some(true)
}

/// A script lies beside its manifest, or with its modules in a folder called `build`.
fn is_of_build_script(path: &str, files: &[String]) -> bool {
    if let Some(folder) = path.strip_suffix("build.rs")
        && files.binary_search(&format!("{folder}Cargo.toml")).is_ok()
    {
        return true;
    }
    path.split('/').any(|part| part == "build")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macro_crate_is_known_however_its_manifest_spells_that() {
        for (manifest, expected) in [
            ("[lib]\nproc-macro = true", true),
            ("[lib]\nproc_macro\t= true # old", true),
            ("lib = { proc-macro = true }", true),
            ("[lib]\nproc-macro = false", false),
            ("[package.metadata]\nproc-macro = true", false),
        ] {
            assert_eq!(is_macro_crate(manifest), expected, "{manifest}");
        }
    }

    #[test]
    fn a_build_script_lies_beside_a_manifest_or_in_a_build_folder() {
        let files = ["a/Cargo.toml".to_string()];
        for (path, expected) in
            [("a/build.rs", true), ("a/build/main.rs", true), ("a/src/build.rs", false)]
        {
            assert_eq!(is_of_build_script(path, &files), expected, "{path}");
        }
    }
}
