//! Variables and paths, for the runners whose traces prio makes itself.

use std::collections::BTreeMap;
use std::env;
use std::path::{Component, Path, PathBuf};

use prio_impact::{Input, Use};
use prio_source::content_digest;

use crate::paths::resolve;

/// A setting for each variable. It counts only for the tests that have its [`variable`].
pub(crate) fn variable_settings() -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    for (name, value) in env::vars_os() {
        let digest = content_digest(value.as_encoded_bytes());
        settings.insert(variable_key(&name.to_string_lossy()), digest.to_string());
    }
    settings
}

pub(crate) fn variable(name: &str) -> Use<u32> {
    setting(variable_key(name))
}

pub(crate) fn variable_key(name: &str) -> String {
    if cfg!(windows) {
        return format!("the variable `{}`", name.to_uppercase());
    }
    format!("the variable `{name}`")
}

/// The words of a literal that are spelled as variables are.
pub(crate) fn variables_named_in(literal: &str) -> impl Iterator<Item = &str> {
    let words = literal.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| is_spelled_as_variable(word))
}

fn is_spelled_as_variable(word: &str) -> bool {
    word.len() > 1
        && word.starts_with(|c: char| c.is_ascii_uppercase())
        && !word.contains(|c: char| c.is_ascii_lowercase())
}

pub(crate) fn setting(key: String) -> Use<u32> {
    Use::Reads(Input::Setting(key))
}

pub(crate) fn file(root: &Path, path: &Path) -> Use<u32> {
    Use::Reads(Input::File(way_from(root, path)))
}

/// The way from `root` to the absolute `path`, which need not exist. It may start with `..`.
pub(crate) fn way_from(root: &Path, path: &Path) -> String {
    let mut path = without_dots(path);
    if !path.starts_with(root) {
        path = with_real_folders(&path);
    }
    let mut parts = Vec::new();
    for folder in root.ancestors() {
        if let Ok(below) = path.strip_prefix(folder) {
            parts.extend(below.iter().map(|part| part.to_string_lossy()));
            return parts.join("/");
        }
        parts.push("..".into());
    }
    // It lies on another drive.
    path.to_string_lossy().into_owned()
}

/// A `..` after a link leads to the folder above the link's target.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir {
            plain.push(part);
            continue;
        }
        plain = resolve(&plain);
        plain.pop();
    }
    plain
}

/// A runner may come to the repository through a link.
fn with_real_folders(path: &Path) -> PathBuf {
    for ancestor in path.ancestors() {
        if ancestor.is_dir()
            && let Ok(below) = path.strip_prefix(ancestor)
        {
            return resolve(ancestor).join(below);
        }
    }
    path.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_may_leave_the_root_and_lead_to_nothing() {
        let scratch = tempfile::tempdir().unwrap();
        let root = resolve(scratch.path()).join("project");
        for (path, way) in [("a/./b", "a/b"), ("a/../b", "b"), ("../lib/c", "../lib/c"), ("", "")] {
            assert_eq!(way_from(&root, &root.join(path)), way);
        }
    }

    #[test]
    fn only_words_in_capitals_name_variables() {
        let names = Vec::from_iter(variables_named_in(r#"A Text: ${DB_URL} env:"PORT2" 404"#));
        assert_eq!(names, ["DB_URL", "PORT2"]);
    }
}
