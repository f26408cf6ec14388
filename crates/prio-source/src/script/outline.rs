//! A script's functions, as line coverage sees them.

use tree_sitter::Node;

use super::statements::{self, Kind};
use crate::outline::{Builder, Definition};
use crate::syntax::{Tokens, lines, parts};

pub(super) fn outline<'a>(builder: &mut Builder<'a>, program: Node<'a>) {
    let text = builder.text;
    for statement in statements::all(text, program) {
        let name = statement.names.first().copied().unwrap_or_default();
        match statement.kind {
            Kind::Function(function) => add_function(builder, "", name, function),
            Kind::Class(class) => {
                let methods = statements::methods(text, class);
                let mut rest = class.child_by_field_name("body").map(parts).unwrap_or_default();
                rest.retain(|member| member.kind() != "method_definition");
                rest.extend(parts(class).into_iter().filter(|it| it.kind() != "class_body"));
                builder.item("", statement.names, Tokens::of(rest, text));
                for (method, node) in methods {
                    add_function(builder, &format!("{name}."), method, node);
                }
            }
            _ => builder.item("", statement.names, Tokens::of([statement.node], text)),
        }
    }
}

fn add_function<'a>(builder: &mut Builder<'a>, prefix: &str, short_name: &str, node: Node<'a>) {
    let (header, body) = (Tokens::default(), Tokens::of([node], builder.text));
    let lines = lines(node);
    builder.function(Definition { prefix, short_name, header, body, node, lines, is_test: false });
}
