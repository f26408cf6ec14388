//! The headers and libraries that a package takes from elsewhere, which `go list` does not name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use prio_impact::Use;

use super::flags::fields;
use super::package::Package;
use super::packages::Settings;
use crate::inputs::{file, without_dots};

const FOLDER_FLAGS: [&str; 4] = ["-I", "-iquote", "-isystem", "-idirafter"];
const COMPILER_SETTINGS: [&str; 3] = ["CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS"];

/// Each place where the compiler or the linker looks, whether or not a file is there. Every
/// `#include` counts, whatever condition it stands under.
pub(super) fn uses(package: &Package, settings: &Settings, root: &Path) -> Vec<Use<u32>> {
    let mut flags = Vec::new();
    for own in [&package.cgo_c_flags, &package.cgo_cpp_flags, &package.cgo_cxx_flags] {
        flags.extend(own.iter().map(String::as_str));
    }
    for name in COMPILER_SETTINGS {
        flags.extend(fields(settings.other(name)));
    }
    let mut folders = vec![package.dir.clone()];
    for flag in FOLDER_FLAGS {
        folders.extend(values_of(flag, &flags).into_iter().map(|value| package.dir.join(value)));
    }

    let mut pending = Vec::new();
    for name in package.cgo_files.iter().chain(package.foreign_files()) {
        pending.push(package.dir.join(name));
    }
    for name in values_of("-include", &flags) {
        pending.extend(folders.iter().map(|folder| folder.join(name)));
    }
    let mut uses = follow_includes(pending, &folders, root);
    uses.extend(libraries(package, settings).iter().map(|path| file(root, path)));
    uses
}

fn follow_includes(mut pending: Vec<PathBuf>, folders: &[PathBuf], root: &Path) -> Vec<Use<u32>> {
    let mut uses = Vec::new();
    let mut seen = HashSet::new();
    while let Some(path) = pending.pop() {
        let path = without_dots(&path);
        if !seen.insert(path.clone()) {
            continue;
        }
        uses.push(file(root, &path));
        if !path.is_file() {
            continue;
        }
        let bytes = fs::read(&path).unwrap_or_default();
        for operand in String::from_utf8_lossy(&bytes).lines().filter_map(operand_of_include) {
            let Some(quoted) = operand.strip_prefix(['"', '<']) else {
                uses.push(Use::Unseen("is built with a header that a macro names".into()));
                continue;
            };
            let name = quoted.split(['"', '>']).next().unwrap_or_default();
            pending.extend(path.parent().map(|folder| folder.join(name)));
            pending.extend(folders.iter().map(|folder| folder.join(name)));
        }
    }
    uses
}

/// In a Go file, the line is in a comment.
fn operand_of_include(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches(['/', '*', ' ', '\t']).strip_prefix('#')?.trim_start();
    let operand = ["include_next", "include", "import"]
        .iter()
        .find_map(|word| directive.strip_prefix(word))?;
    if !operand.starts_with([' ', '\t', '"', '<']) {
        return None;
    }
    Some(operand.trim_start())
}

fn libraries(package: &Package, settings: &Settings) -> Vec<PathBuf> {
    let mut flags = Vec::from_iter(package.cgo_ld_flags.iter().map(String::as_str));
    flags.extend(fields(settings.other("CGO_LDFLAGS")));
    let mut paths = Vec::new();
    for folder in values_of("-L", &flags) {
        for name in values_of("-l", &flags) {
            for ending in ["a", "dylib", "so"] {
                paths.push(package.dir.join(folder).join(format!("lib{name}.{ending}")));
            }
        }
    }
    for flag in flags {
        if !flag.starts_with('-') && package.dir.join(flag).is_file() {
            paths.push(package.dir.join(flag));
        }
    }
    paths
}

/// A value is joined to its flag, or is the next word.
fn values_of<'a>(flag: &str, words: &[&'a str]) -> Vec<&'a str> {
    let mut values = Vec::new();
    for (position, word) in words.iter().enumerate() {
        match word.strip_prefix(flag) {
            Some("") => values.extend(words.get(position + 1)),
            Some(value) => values.push(value),
            None => {}
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_include_is_found_in_c_and_in_a_comment_of_go() {
        for (line, operand) in [
            ("# include <a.h>", Some("<a.h>")),
            ("// #include\"a.h\"", Some("\"a.h\"")),
            ("#include HEADER", Some("HEADER")),
            ("// #includes are slow", None),
            ("#define include", None),
        ] {
            assert_eq!(operand_of_include(line), operand, "{line}");
        }
    }
}
