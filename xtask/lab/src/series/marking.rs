//! Edits JavaScript so that each function leaves its number with the test case of Vitest that
//! enters it. No line moves, so snapshots and stack traces stay as they are.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};
use prio_core::Ids;
use prio_source::Module;

/// Vitest's JSON report has each case's `meta`.
const HOOK: &str = "import { beforeEach as prioBeforeEach } from 'vitest'; \
    prioBeforeEach(({ task }) => { \
        const marks = (globalThis.prioMarks = new Set()); \
        return () => { task.meta.marks = [...marks]; }; \
    }); ";

/// The text of a file of tests, made to collect the marks.
pub(super) fn with_hook(text: &str) -> String {
    format!("{HOOK}{text}")
}

/// The text of a file of code, with a mark in each of the functions that prio's parser finds. One
/// that is nested has the mark of the one around it. A mark is a place in `functions`.
pub(super) fn with_marks(path: &str, text: &str, functions: &mut Ids) -> String {
    let Ok(kind) = SourceType::from_path(path) else { return text.into() };
    let allocator = Allocator::default();
    let mut bodies = Bodies::default();
    bodies.visit_program(&Parser::new(&allocator, text, kind).parse().program);

    let module = Module::parse(path, text.as_bytes());
    let mut insertions = Vec::new();
    for body in bodies.0 {
        let line = 1 + text[..body.start() as usize].matches('\n').count() as u32;
        let Some(place) = module.function_at(line) else { continue };
        let number = functions.intern(&format!("{path}::{}", module.functions()[place].name));
        let mark = format!("globalThis.prioMarks?.add({number})");
        match body {
            Body::Block { start } => insertions.push((start, format!(";{mark};"))),
            Body::Expression(span) => {
                insertions.push((span.start, format!("({mark}, ")));
                insertions.push((span.end, ")".into()));
            }
        }
    }

    insertions.sort_by_key(|(at, _)| *at);
    let mut marked = text.to_string();
    for (at, addition) in insertions.iter().rev() {
        marked.insert_str(*at as usize, addition);
    }
    marked
}

enum Body {
    /// It starts after any directive, such as `"use strict"`.
    Block {
        start: u32,
    },
    Expression(Span),
}

impl Body {
    fn start(&self) -> u32 {
        match self {
            Self::Block { start } => *start,
            Self::Expression(span) => span.start,
        }
    }
}

#[derive(Default)]
struct Bodies(Vec<Body>);

impl<'a> Visit<'a> for Bodies {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::FunctionBody(body) => {
                let start = body.directives.last().map_or(body.span.start + 1, |it| it.span.end);
                self.0.push(Body::Block { start });
            }
            AstKind::ArrowFunctionExpression(arrow) => {
                if let Some(expression) = arrow.body.as_expression() {
                    self.0.push(Body::Expression(expression.span()));
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_function_has_the_mark_of_the_one_around_it() {
        let text = "function é(a: number[]) { 'use strict'\n return a.map(b => ({ b })) }\n\
                    class Cart {\n total() {}\n}\n\
                    const add = a => b => a + b\n\
                    setUp(() => 1)\n";
        let mut functions = Ids::new();
        let marked = with_marks("a.ts", text, &mut functions);
        assert_eq!(Vec::from_iter(functions.iter()), ["a.ts::é", "a.ts::Cart.total", "a.ts::add"]);
        assert_eq!(
            marked.replace("globalThis.prioMarks?.add", "mark"),
            "function é(a: number[]) { 'use strict';mark(0);\n return a.map(b => (mark(0), ({ b }))) }\n\
             class Cart {\n total() {;mark(1);}\n}\n\
             const add = a => (mark(2), b => (mark(2), a + b))\n\
             setUp(() => 1)\n"
        );
    }
}
