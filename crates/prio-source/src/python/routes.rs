//! The views that URL patterns name. Each counts only for the requests that resolve to it.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::frameworks::{self, DJANGO};
use super::source::{Source, last_name};
use crate::builder::Builder;
use crate::definition::{Effect, Reference, Role};
use crate::tree::parts;

/// Django loads the module that this setting names for those who use a URL, and for no others.
pub(super) const URL_SETTING: &str = "ROOT_URLCONF";
/// The attribute by which other code gets at a pattern's view.
const VIEW_OF_PATTERN: &str = "callback";

pub(super) struct Route {
    pub(super) lines: RangeInclusive<u32>,
    pub(super) references: Vec<Reference>,
}

/// The view, if `call` makes a URL pattern.
pub(super) fn view_in<'a>(source: Source<'_>, call: Node<'a>) -> Option<Node<'a>> {
    let callee = source.dotted(call.child_by_field_name("function")?)?;
    frameworks::with_name(source, &callee, |it| it.routes)?;
    let arguments = parts(call.child_by_field_name("arguments")?);
    let view = *arguments.get(1)?;
    // Anything else holds more patterns, or is not the second argument at all.
    let is_plain = match view.kind() {
        "identifier" | "attribute" => true,
        "call" => last_name(source.field(view, "function")) != "include",
        _ => false,
    };
    if is_plain && arguments[0].kind() != "list_splat" { Some(view) } else { None }
}

/// Adds the `routes` of the definition with the key `owner`, whose fingerprint has their text.
pub(super) fn add(builder: &mut Builder, owner: &str, routes: Vec<Route>) {
    for route in routes {
        let key = builder.unique_key(format!("{owner}\troute"));
        let added = builder.add(key, Role::Route(DJANGO.package.into()), 0, route.lines);
        added.references = route.references;
        added.effects =
            vec![Effect::Reaches(owner.into()), Effect::BindsMember(VIEW_OF_PATTERN.into())];
    }
}
