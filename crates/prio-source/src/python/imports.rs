//! What an import statement binds.

use tree_sitter::Node;

use super::source::{Source, first_name};
use crate::tree::parts;

pub(super) const STAR: &str = "*";

pub(super) struct Imported<'a> {
    /// The name that it gets here, or [`STAR`].
    pub(super) name: &'a str,
    /// What that name stands for, from the top of the project.
    pub(super) target: String,
    /// What is loaded for it, which for `import a.b` is more.
    pub(super) loaded: String,
}

pub(super) fn is_import(kind: &str) -> bool {
    matches!(kind, "import_statement" | "import_from_statement")
}

pub(super) fn read<'a>(source: Source<'a>, statement: Node<'_>) -> Vec<Imported<'a>> {
    let from = statement.child_by_field_name("module_name");
    let package = from.map(|from| absolute(source.path, source.of(from)));
    let mut found = Vec::new();
    for part in parts(statement) {
        if Some(part) != from {
            found.push(read_one(source, part, package.as_deref()));
        }
    }
    found
}

/// One of the names after `import`. `package` is what stands after `from`.
fn read_one<'a>(source: Source<'a>, part: Node<'_>, package: Option<&str>) -> Imported<'a> {
    let alias = part.child_by_field_name("alias").map(|alias| source.of(alias));
    let written = source.of(part.child_by_field_name("name").unwrap_or(part));
    let loaded = match package {
        Some(package) if written == STAR => package.into(),
        Some(package) if !package.is_empty() => format!("{package}.{written}"),
        _ => written.to_string(),
    };
    let name = alias.unwrap_or(first_name(written));
    // `import a.b` binds only `a`.
    let target = if package.is_none() && alias.is_none() { name.into() } else { loaded.clone() };
    Imported { name, target, loaded }
}

/// A module's name as the file at `path` writes it, without the dots that make it relative.
pub(super) fn absolute(path: &str, written: &str) -> String {
    let rest = written.trim_start_matches('.');
    let steps_up = written.len() - rest.len();
    if steps_up == 0 {
        return written.into();
    }
    let mut names: Vec<&str> = path.split('/').collect();
    names.truncate(names.len().saturating_sub(steps_up));
    if !rest.is_empty() {
        names.push(rest);
    }
    names.join(".")
}
