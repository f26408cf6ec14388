//! The names that an import or an export passes from one file to another.

use tree_sitter::Node;

use super::scan::unquoted;
use super::specifier::digested_path;
use crate::definition::Reference;
use crate::literal::digested;
use crate::tree::{children, walk};

pub(super) struct Link {
    /// The module that it names, as [`digested_path`] spells that.
    pub(super) source: Option<String>,
    pub(super) aliases: Vec<Alias>,
}

/// A name of this file that stands for something else. `export * from` has the name `*`.
pub(super) struct Alias {
    pub(super) name: String,
    pub(super) target: Reference,
    pub(super) is_type: bool,
}

pub(super) fn read(text: &str, statement: Node<'_>) -> Link {
    let is_type = |node: Node<'_>| children(node).iter().any(|it| it.kind() == "type");
    let (mut source, mut names) = (None, Vec::new());
    walk(statement, |it| {
        let field = |name| it.node.child_by_field_name(name).map(|it| name_at(text, it));
        let last = || children(it.node).pop().map(|it| name_at(text, it)).unwrap_or_default();
        let [name, original] = match (it.kind, it.parent) {
            ("string", _) if it.field == "source" => {
                source = Some(digested_path(unquoted(text, it.node)));
                return false;
            }
            ("import_specifier" | "export_specifier", _) => {
                [field("alias").or(field("name")), field("name")].map(Option::unwrap_or_default)
            }
            ("namespace_import" | "namespace_export", _) => [last(), "*".into()],
            ("identifier", "import_clause") => [name_at(text, it.node), "default".into()],
            ("identifier", "import_require_clause") | ("*", "export_statement") => {
                [name_at(text, it.node), "*".into()]
            }
            _ => return true,
        };
        names.push((name, original, is_type(it.node)));
        false
    });
    let are_types = is_type(statement);
    let alias = |(name, original, is_type): (String, String, bool)| {
        let target = match &source {
            Some(source) => Reference::Imported(source.clone(), original),
            None => Reference::Local(original),
        };
        Alias { name, target, is_type: is_type || are_types }
    };
    let aliases = names.into_iter().map(alias).collect();
    Link { source, aliases }
}

/// A module may export under any string.
fn name_at(text: &str, node: Node<'_>) -> String {
    match unquoted(text, node) {
        name if node.kind() != "string" || matches!(name, "default" | "*") => name.into(),
        name => digested(name),
    }
}
