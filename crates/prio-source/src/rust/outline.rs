//! Rust's functions, as line coverage sees them.

use tree_sitter::Node;

use super::declarations;
use crate::outline::{Builder, Definition};
use crate::syntax::{Tokens, lines};

pub(super) fn outline<'a>(builder: &mut Builder<'a>, file: Node<'a>) {
    for declaration in declarations::all(builder.text, file) {
        let (prefix, name) = (&declaration.prefix, declaration.own_name());
        let Some(body) = declaration.body() else {
            let defines = Vec::from_iter(name.filter(|_| declaration.members().is_none()));
            builder.item(prefix, defines, declaration.header());
            continue;
        };
        builder.function(Definition {
            prefix,
            short_name: name.unwrap_or_default(),
            header: declaration.header(),
            body: Tokens::of([body], builder.text),
            node: declaration.node,
            lines: lines(declaration.node),
            is_test: declaration.is_test(),
        });
    }
}
