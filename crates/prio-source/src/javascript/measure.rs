//! A function's statements and code metrics.

use foldhash::HashSet;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, LogicalOperator};
use oxc_parser::Kind as TokenKind;
use oxc_span::GetSpan;

use super::tree::{NodeId, Tree};
use crate::function::{Measures, Statement};

pub(super) fn measure(tree: &Tree<'_>, function: NodeId) -> Measures {
    let mut measures = Measures::default();
    for part in tree.children(function) {
        measures.parameters += match tree.kind(part) {
            AstKind::FormalParameters(_) => tree.children(part).len(),
            AstKind::TSThisParameter(_) => 1,
            _ => 0,
        };
    }
    let Some(body) = tree.last_child(function) else { return measures };
    let mut names = HashSet::default();
    // Where each of the blocks around the current node ends.
    let mut blocks: Vec<NodeId> = Vec::new();
    for node in tree.subtree(body) {
        let kind = tree.kind(node);
        if is_block(tree.parent_kind(node)) && !is_inert(kind) {
            measures
                .statements
                .push(Statement { lines: tree.lines(node), decides: branches(kind) });
        }
        if is_block(kind) {
            blocks.retain(|&end| node < end);
            measures.nesting = measures.nesting.max(blocks.len());
            blocks.push(tree.subtree(node).end);
        }
        measures.decisions += usize::from(branches(kind) || short_circuits(kind));
        measures.calls += usize::from(is_call(kind));
        measures.exits += usize::from(matches!(kind, AstKind::ReturnStatement(_)));
        if is_name(kind) {
            names.insert(tree.text_of(kind.span()));
        }
    }
    measures.names = names.len();
    for (token, _) in tree.tokens(body) {
        measures.tokens += if is_quoted(token.kind()) { 3 } else { 1 };
    }
    measures
}

fn is_block(kind: AstKind<'_>) -> bool {
    matches!(kind, AstKind::FunctionBody(_) | AstKind::BlockStatement(_) | AstKind::StaticBlock(_))
}

/// A string that stands alone does nothing when the function runs.
fn is_inert(kind: AstKind<'_>) -> bool {
    match kind {
        AstKind::Directive(_) => true,
        AstKind::ExpressionStatement(statement) => {
            matches!(statement.expression, Expression::StringLiteral(_))
        }
        _ => false,
    }
}

fn branches(kind: AstKind<'_>) -> bool {
    matches!(
        kind,
        AstKind::IfStatement(_)
            | AstKind::ForStatement(_)
            | AstKind::ForInStatement(_)
            | AstKind::ForOfStatement(_)
            | AstKind::WhileStatement(_)
    )
}

fn short_circuits(kind: AstKind<'_>) -> bool {
    let AstKind::LogicalExpression(logical) = kind else { return false };
    matches!(logical.operator, LogicalOperator::And | LogicalOperator::Or)
}

fn is_call(kind: AstKind<'_>) -> bool {
    matches!(
        kind,
        AstKind::CallExpression(_)
            | AstKind::ImportExpression(_)
            | AstKind::TaggedTemplateExpression(_)
    )
}

fn is_name(kind: AstKind<'_>) -> bool {
    if let AstKind::IdentifierReference(identifier) = kind {
        return identifier.name != "undefined";
    }
    matches!(
        kind,
        AstKind::BindingIdentifier(_)
            | AstKind::IdentifierName(_)
            | AstKind::JSXIdentifier(_)
            | AstKind::LabelIdentifier(_)
            | AstKind::PrivateIdentifier(_)
    )
}

/// Such a token counts as its two ends and what lies between, as a string does in every language.
fn is_quoted(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::Str
            | TokenKind::RegExp
            | TokenKind::NoSubstitutionTemplate
            | TokenKind::TemplateHead
            | TokenKind::TemplateMiddle
            | TokenKind::TemplateTail
    )
}
