//! The names that an import or an export passes from one file to another.

use tree_sitter::Node;

use super::scan::unquoted;
use crate::module::Reference;
use crate::syntax::{children, walk};

pub(super) struct Link<'a> {
    /// The module that it names, as it is spelled.
    pub(super) source: Option<&'a str>,
    pub(super) aliases: Vec<Alias<'a>>,
}

/// A name of this file that stands for something else. `export * from` has the name `*`.
pub(super) struct Alias<'a> {
    pub(super) name: &'a str,
    pub(super) target: Reference,
    pub(super) is_type: bool,
}

pub(super) fn read<'a>(text: &'a str, statement: Node<'a>) -> Link<'a> {
    let is_type = |node: Node<'_>| children(node).iter().any(|it| it.kind() == "type");
    let (mut source, mut names) = (None, Vec::new());
    walk(statement, |it| {
        let field = |name| it.node.child_by_field_name(name).map(|it| unquoted(text, it));
        let last = || children(it.node).pop().map_or("", |it| unquoted(text, it));
        let own = unquoted(text, it.node);
        let [name, original] = match (it.kind, it.parent) {
            ("string", _) if it.field == "source" => {
                source = Some(own);
                return false;
            }
            ("import_specifier" | "export_specifier", _) => {
                [field("alias").or(field("name")), field("name")].map(Option::unwrap_or_default)
            }
            ("namespace_import" | "namespace_export", _) => [last(), "*"],
            ("identifier", "import_clause") => [own, "default"],
            ("identifier", "import_require_clause") | ("*", "export_statement") => [own, "*"],
            _ => return true,
        };
        names.push((name, original, is_type(it.node)));
        false
    });
    let are_types = is_type(statement);
    let alias = |(name, original, is_type): (&'a str, &str, bool)| {
        let target = match source {
            Some(source) => Reference::Imported(source.into(), original.into()),
            None => Reference::Local(original.into()),
        };
        Alias { name, target, is_type: is_type || are_types }
    };
    Link { source, aliases: names.into_iter().map(alias).collect() }
}
