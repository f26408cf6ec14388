//! Seeds small faults in Python code. The same text always gives the same faults.

use std::ops::Range;

use prio_source::Module;
use tree_sitter::Node;

use crate::syntax::{nodes, parse_python};

/// The kind of slip that a mutant imitates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// `+` for `-`, `and` for `or`, `<=` for `<` and the like.
    Operator,
    /// A number off by one, the other truth value, or a string with one more letter.
    Constant,
    /// A condition negated.
    Condition,
    /// `None` returned in place of a value.
    Return,
}

/// One edit that keeps the text valid, and every line in its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutant {
    /// The qualified name of the function that it lies in, as [`Module`] gives it.
    pub function: String,
    pub line: u32,
    pub kind: Kind,
    pub bytes: Range<usize>,
    pub replacement: String,
}

impl Mutant {
    /// `text`, from which the mutant was made, with the fault in it.
    pub fn apply(&self, text: &str) -> String {
        let mut mutated = text.to_string();
        mutated.replace_range(self.bytes.clone(), &self.replacement);
        mutated
    }
}

/// Every mutant within the bodies of the functions of `text`, in the order of the text.
pub fn mutants(text: &str) -> Vec<Mutant> {
    let module = Module::parse_with_statements("a.py", text.as_bytes());
    let tree = parse_python(text);
    let mut found = Vec::new();
    let mut skipped_until = 0;
    for node in nodes(&tree) {
        if node.start_byte() < skipped_until {
            continue;
        }
        let stands_alone = node.kind() == "expression_statement"
            && node.named_child(0).is_some_and(|child| child.kind() == "string");
        // Annotations and docstrings do nothing.
        if node.kind() == "type" || stands_alone {
            skipped_until = node.end_byte();
            continue;
        }
        if let Some(Mutation { kind, part, replacement }) = mutation(node, text) {
            let line = node.start_position().row as u32 + 1;
            let Some(at) = module.function_at(line) else { continue };
            let function = module.functions()[at].name.clone();
            found.push(Mutant { function, line, kind, bytes: part.byte_range(), replacement });
        }
    }
    found
}

struct Mutation<'a> {
    kind: Kind,
    /// The node that is replaced.
    part: Node<'a>,
    replacement: String,
}

fn mutation<'a>(node: Node<'a>, text: &str) -> Option<Mutation<'a>> {
    match node.kind() {
        "binary_operator" | "boolean_operator" | "comparison_operator" | "augmented_assignment" => {
            let operator = node.children(&mut node.walk()).find(|child| !child.is_named())?;
            let replacement = other_operator(operator.kind())?.into();
            Some(Mutation { kind: Kind::Operator, part: operator, replacement })
        }
        "if_statement" | "elif_clause" | "while_statement" => {
            Some(negated(node.child_by_field_name("condition")?, text))
        }
        "conditional_expression" => {
            let parts: Vec<_> = node.named_children(&mut node.walk()).collect();
            let condition = parts.into_iter().filter(|part| !part.is_extra()).nth(1)?;
            Some(negated(condition, text))
        }
        "return_statement" => {
            let value = node.named_child(0).filter(|value| value.kind() != "none")?;
            let breaks = "\n".repeat(text[value.byte_range()].matches('\n').count());
            Some(Mutation { kind: Kind::Return, part: value, replacement: format!("None{breaks}") })
        }
        kind => {
            let replacement = other_constant(kind, &text[node.byte_range()])?;
            Some(Mutation { kind: Kind::Constant, part: node, replacement })
        }
    }
}

fn negated<'a>(condition: Node<'a>, text: &str) -> Mutation<'a> {
    let replacement = format!("not ({})", &text[condition.byte_range()]);
    Mutation { kind: Kind::Condition, part: condition, replacement }
}

fn other_constant(kind: &str, source: &str) -> Option<String> {
    match kind {
        "integer" => Some(source.parse::<u64>().ok()?.checked_add(1)?.to_string()),
        "float" => Some(format!("{:?}", source.parse::<f64>().ok()? + 1.0)),
        "true" => Some("False".into()),
        "false" => Some("True".into()),
        "string_start" => Some(format!("{source}X")),
        _ => None,
    }
}

fn other_operator(operator: &str) -> Option<&'static str> {
    const PAIRS: [(&str, &str); 11] = [
        ("+", "-"),
        ("*", "/"),
        ("//", "%"),
        ("|", "&"),
        ("+=", "-="),
        ("and", "or"),
        ("==", "!="),
        ("<", "<="),
        (">", ">="),
        ("is", "is not"),
        ("in", "not in"),
    ];
    let mut both_ways = PAIRS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.find(|(from, _)| *from == operator).map(|(_, to)| to)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "N = 1\ndef f(a=2):\n    'Doc.'\n    if a is not None:\n        return a + 1\n";

    fn changed_line(mutant: &Mutant) -> String {
        mutant.apply(TEXT).lines().nth(mutant.line as usize - 1).unwrap().trim().to_string()
    }

    #[test]
    fn each_kind_of_fault_is_seeded_in_bodies_alone() {
        let lines: Vec<_> = mutants(TEXT).iter().map(changed_line).collect();
        let expected = [
            "if not (a is not None):",
            "if a is None:",
            "return None",
            "return a - 1",
            "return a + 2",
        ];
        assert_eq!(lines, expected);
    }
}
