//! The files that a compiler of TypeScript takes its settings from. Vite reads them in native code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::paths::{path_from, resolve};

pub(super) const NAME: &str = "tsconfig.json";

static COMMENT: LazyLock<Regex> = LazyLock::new(|| outside_strings(r"//.*|/\*(?s:.*?)\*/"));
static LAST_COMMA: LazyLock<Regex> = LazyLock::new(|| outside_strings(r",(?<close>\s*[\]}])"));

/// The files at `starts`, and all that those extend or refer to, whether or not they exist.
pub(super) fn with_their_bases(root: &Path, starts: Vec<String>) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    let mut followed = BTreeSet::new();
    let mut pending = starts;
    while let Some(path) = pending.pop() {
        let file = root.join(&path);
        if file.is_file() && followed.insert(resolve(&file)) {
            let folder = Path::new(&path).parent().unwrap_or(Path::new(""));
            for base in bases(root, folder, &read_json(&file)) {
                pending.push(spelled(root, &base));
            }
        }
        paths.insert(path);
    }
    paths
}

/// Each place at which a config in `folder` may find another. They start at the root.
fn bases(root: &Path, folder: &Path, config: &Value) -> Vec<PathBuf> {
    let mut names = Vec::from_iter(config["extends"].as_str());
    for extended in config["extends"].as_array().into_iter().flatten() {
        names.extend(extended.as_str());
    }
    let mut places = Vec::new();
    for name in names {
        if name.starts_with('.') || Path::new(name).is_absolute() {
            places.extend(completions(&folder.join(name)));
            continue;
        }
        for above in folder.ancestors() {
            places.extend(in_package(root, &above.join("node_modules"), name));
        }
    }
    for reference in config["references"].as_array().into_iter().flatten() {
        if let Some(path) = reference["path"].as_str() {
            places.extend(completions(&folder.join(path)));
        }
    }
    places
}

fn completions(path: &Path) -> [PathBuf; 3] {
    let mut with_ending = path.as_os_str().to_owned();
    with_ending.push(".json");
    [path.into(), with_ending.into(), path.join(NAME)]
}

/// A package's manifest may lead `name` to any JSON file that it names.
fn in_package(root: &Path, packages: &Path, name: &str) -> Vec<PathBuf> {
    let parts_of_package = if name.starts_with('@') { 2 } else { 1 };
    let package = packages.join(PathBuf::from_iter(name.split('/').take(parts_of_package)));
    let mut places = Vec::from(completions(&packages.join(name)));
    let manifest = read_json(&root.join(&package).join("package.json"));
    let mut values = vec![&manifest["tsconfig"], &manifest["exports"]];
    while let Some(value) = values.pop() {
        match value {
            Value::Object(entries) => values.extend(entries.values()),
            Value::Array(entries) => values.extend(entries),
            Value::String(target) if is_config(target) => {
                let below = name.splitn(parts_of_package + 1, '/').nth(parts_of_package);
                let stem = below.unwrap_or_default().trim_end_matches(".json");
                places.push(package.join(target.replace('*', stem)));
            }
            _ => {}
        }
    }
    places
}

fn is_config(target: &str) -> bool {
    target.ends_with(".json") && !target.ends_with("/package.json")
}

fn spelled(root: &Path, path: &Path) -> String {
    path_from(root, &root.join(path)).unwrap_or_else(|| path.to_string_lossy().into_owned())
}

/// It may have comments, and a comma after the last entry. Anything unreadable is null.
fn read_json(file: &Path) -> Value {
    let text = fs::read_to_string(file).unwrap_or_default();
    let text = COMMENT.replace_all(text.trim_start_matches('\u{feff}'), "$string");
    let text = LAST_COMMA.replace_all(&text, "$string$close");
    serde_json::from_str(&text).unwrap_or_default()
}

/// Matches `pattern`, or else a whole string as the group `string`.
fn outside_strings(pattern: &str) -> Regex {
    Regex::new(&format!(r#"(?<string>"(?:\\.|[^"\\])*")|{pattern}"#)).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chain_leads_through_comments_lists_packages_references_and_cycles() {
        let folder = tempfile::tempdir().unwrap();
        let root = resolve(folder.path());
        let files = [
            ("app/tsconfig.json", r#"{"extends": ["../base", /* " */ "@a/b/strict",], } // end"#),
            ("base.json", r#"{"x": "//", "references": [{"path": "app"}, {"path": "lib"}]}"#),
            ("lib/tsconfig.json", "{"),
            ("node_modules/@a/b/package.json", r#"{"exports": {"./*": "./all/*.json"}}"#),
            ("node_modules/@a/b/all/strict.json", r#"{"extends": "./missing.json"}"#),
        ];
        for (path, text) in files {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        }
        let found = with_their_bases(&root, vec!["app/tsconfig.json".into()]);
        for path in ["base.json", "lib/tsconfig.json", "node_modules/@a/b/all/missing.json"] {
            assert!(found.contains(path), "{path} in {found:#?}");
        }
    }
}
