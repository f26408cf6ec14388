//! Faults of every kind in JavaScript and TypeScript. Most keep the types valid, so that a test
//! has to catch them, and not a type checker.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ImportDeclaration, ImportDeclarationSpecifier, TSType};
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};

use super::kinds::{Edit, Kind};

const OPERATORS: [(&str, &str); 7] =
    [("+", "-"), ("*", "/"), ("&&", "||"), ("===", "!=="), ("==", "!="), ("<", "<="), (">", ">=")];

pub(super) fn edits(path: &str, text: &str) -> Vec<Edit> {
    let Ok(source_type) = SourceType::from_path(path) else { return Vec::new() };
    let source_type = source_type.with_jsx(source_type.is_javascript());
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, source_type).parse();
    let mut seeder = Seeder { text, ancestors: Vec::new(), edits: Vec::new() };
    seeder.visit_program(&parsed.program);
    seeder.edits
}

struct Seeder<'a> {
    text: &'a str,
    ancestors: Vec<AstKind<'a>>,
    edits: Vec<Edit>,
}

impl<'a> Visit<'a> for Seeder<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let Some(kind) = self.place()
            && let Some((span, replacement)) = self.mutation(node)
        {
            self.add(kind, span, replacement);
        }
        match node {
            AstKind::MethodDefinition(method) if method.value.body.is_some() => {
                self.add(Kind::MethodRemoved, method.span, String::new());
            }
            AstKind::ClassBody(body) => {
                let end = Span::empty(body.span.end - 1);
                self.add(Kind::MethodAdded, end, ";on(..._: any[]): any {}\n".into());
            }
            AstKind::ImportDeclaration(import) => self.mix_up_names(import),
            _ => {}
        }
        self.ancestors.push(node);
    }

    fn leave_node(&mut self, _node: AstKind<'a>) {
        self.ancestors.pop();
    }

    /// Nothing in a type runs.
    fn visit_ts_type(&mut self, _type: &TSType<'a>) {}
}

impl<'a> Seeder<'a> {
    fn add(&mut self, kind: Kind, span: Span, replacement: String) {
        self.edits.push(Edit { kind, bytes: span.start as usize..span.end as usize, replacement });
    }

    fn source(&self, span: Span) -> &'a str {
        span.source_text(self.text)
    }

    /// Each imported name comes to stand for its neighbour.
    fn mix_up_names(&mut self, import: &ImportDeclaration<'a>) {
        let mut named = Vec::new();
        for specifier in import.specifiers.iter().flatten() {
            if let ImportDeclarationSpecifier::ImportSpecifier(specifier) = specifier {
                named.push(specifier);
            }
        }
        for pair in named.windows(2) {
            let other = self.source(pair[1].imported.span());
            self.add(Kind::Import, pair[0].span, format!("{other} as {}", pair[0].local.name));
        }
    }

    /// The kind of a fault at the current node. `None` within an interface or the source of an import.
    fn place(&self) -> Option<Kind> {
        for ancestor in self.ancestors.iter().rev() {
            match ancestor {
                AstKind::ImportDeclaration(_)
                | AstKind::ExportFromDeclaration(_)
                | AstKind::ExportAllDeclaration(_)
                | AstKind::TSExternalModuleReference(_)
                | AstKind::TSInterfaceBody(_) => return None,
                AstKind::FormalParameters(_) => return Some(Kind::Default),
                AstKind::FunctionBody(_)
                | AstKind::BlockStatement(_)
                | AstKind::StaticBlock(_)
                | AstKind::ArrowFunctionExpression(_) => return Some(Kind::Body),
                AstKind::PropertyDefinition(_) => return Some(Kind::ClassAttribute),
                _ => {}
            }
        }
        Some(Kind::Constant)
    }

    /// A part of `node`, and what replaces it.
    fn mutation(&self, node: AstKind<'a>) -> Option<(Span, String)> {
        match node {
            AstKind::BinaryExpression(binary) => {
                self.swap_operator(&binary.left, binary.operator.as_str(), &binary.right)
            }
            AstKind::LogicalExpression(logical) => {
                self.swap_operator(&logical.left, logical.operator.as_str(), &logical.right)
            }
            AstKind::NumericLiteral(number) => {
                Some((number.span, (number.value + 1.0).to_string()))
            }
            AstKind::BooleanLiteral(truth) => Some((truth.span, (!truth.value).to_string())),
            AstKind::StringLiteral(_) | AstKind::RegExpLiteral(_) => {
                Some((Span::empty(node.span().start + 1), "X".into()))
            }
            AstKind::IfStatement(statement) => Some(self.negated(&statement.test)),
            AstKind::ConditionalExpression(expression) => Some(self.negated(&expression.test)),
            _ => None,
        }
    }

    fn negated(&self, condition: &Expression<'a>) -> (Span, String) {
        (condition.span(), format!("(!({}))", self.source(condition.span())))
    }

    fn swap_operator(
        &self,
        left: &Expression<'a>,
        operator: &str,
        right: &Expression<'a>,
    ) -> Option<(Span, String)> {
        let between = Span::new(left.span().end, right.span().start);
        // A comment there may hold the same sign.
        if self.source(between).trim() != operator {
            return None;
        }
        let start = between.start + self.source(between).find(operator)? as u32;
        Some((Span::sized(start, operator.len() as u32), other_operator(operator)?.into()))
    }
}

fn other_operator(operator: &str) -> Option<&'static str> {
    for (one, other) in OPERATORS {
        if operator == one {
            return Some(other);
        }
        if operator == other {
            return Some(one);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use prio_source::Module;

    use super::*;

    #[test]
    fn every_kind_of_fault_in_code_is_seeded_and_still_parses() {
        let text = "import { a, b } from './x';\ntype T = 'one';\nconst N = /a/;\n\
                    class A {\n  size = 2;\n  f(c = 3) { if (a < b) return 'yes'; }\n}\n";
        let mut kinds = BTreeSet::new();
        for Edit { kind, bytes, replacement } in edits("a.ts", text) {
            let mut broken = text.to_string();
            broken.replace_range(bytes, &replacement);
            assert!(!Module::parse("a.ts", broken.as_bytes()).is_opaque, "{broken}");
            assert!(broken != text && broken.contains("'./x';\ntype T = 'one'"), "{broken}");
            kinds.insert(kind);
        }
        use Kind::*;
        let all = [Body, Default, Constant, ClassAttribute, Import, MethodAdded, MethodRemoved];
        assert_eq!(kinds, all.into());
    }
}
