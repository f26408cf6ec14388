//! A function or a class with its decorators, and what those may do.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::loading::{Loading, is_plain_decorator};
use super::source::{Source, last_name};
use crate::definition::{Effect, Reference};
use crate::tree::{lines, parts};

/// Words in the name of another library's decorator that hands the function to that library.
const REGISTERING: [&str; 6] = ["connect", "hook", "listen", "receiver", "register", "subscribe"];

pub(super) struct Decorated<'a> {
    source: Source<'a>,
    /// The statement without its decorators.
    pub(super) node: Node<'a>,
    /// What follows each `@`.
    pub(super) decorators: Vec<Node<'a>>,
    /// With those of the decorators.
    pub(super) lines: RangeInclusive<u32>,
}

impl<'a> Decorated<'a> {
    /// Any statement will do. Most have no decorators.
    pub(super) fn of(source: Source<'a>, statement: Node<'a>) -> Self {
        let lines = lines(statement);
        let Some(node) = statement.child_by_field_name("definition") else {
            return Self { source, node: statement, decorators: Vec::new(), lines };
        };
        let mut decorators = Vec::new();
        for part in parts(statement) {
            if part.kind() == "decorator" {
                decorators.extend(part.named_child(0));
            }
        }
        Self { source, node, decorators, lines }
    }

    pub(super) fn name(&self) -> &'a str {
        self.source.field(self.node, "name")
    }

    pub(super) fn is_fixture(&self) -> bool {
        self.callees().any(|callee| last_name(&callee) == "fixture")
    }

    pub(super) fn is_autouse_fixture(&self) -> bool {
        let mut texts = self.decorators.iter().map(|decorator| self.source.of(*decorator));
        self.is_fixture() && texts.any(|text| text.contains("autouse"))
    }

    pub(super) fn is_test(&self) -> bool {
        self.name().starts_with("test") && !self.is_fixture()
    }

    /// Whether no decorator may look at the parameters, the annotations or the docstring.
    pub(super) fn is_plain(&self) -> bool {
        self.callees().all(|callee| is_plain_decorator(self.source, &callee))
    }

    /// What applying the decorators does.
    pub(super) fn loading(&self) -> Loading {
        let mut loading = Loading::of_code(self.source, &[]);
        for &decorator in &self.decorators {
            loading.add_decorator(self.source, decorator);
        }
        loading
    }

    /// What the decorators may do beyond what they decorate.
    pub(super) fn effects(&self) -> Vec<Effect> {
        let mut effects = Vec::new();
        for callee in self.callees() {
            if !is_plain_decorator(self.source, &callee) {
                let or_module = REGISTERING.iter().any(|word| last_name(&callee).contains(word));
                effects.push(Effect::Calls { callee: Reference::Local(callee.into()), or_module });
            }
        }
        effects
    }

    fn callees(&self) -> impl Iterator<Item = String> {
        self.decorators.iter().map(|decorator| self.source.start_of(*decorator).unwrap_or_default())
    }
}
