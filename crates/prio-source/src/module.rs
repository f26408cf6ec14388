//! A source file as definitions and functions.

use std::cmp::Reverse;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::definition::{Definition, Reference, Role};
use crate::function::{Function, METRICS, Statement};

/// Rises whenever a text's module changes, so that stored ones are made again.
const VERSION: u32 = 6;

/// A source file. It holds no text of a literal or a comment.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// Each has a key of its own.
    pub definitions: Vec<Definition>,
    /// What it imports while it is itself imported.
    pub imports: Vec<Reference>,
    /// Whether it could not be parsed, so that it has no definitions and only changes as a whole.
    pub is_opaque: bool,
    pub(crate) functions: Vec<Function>,
    pub(crate) attributes: Vec<Attribute>,
}

/// A name that a class binds. It takes effect as a part of the class's definition, and is listed
/// only so that a difference can name it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) fingerprint: u64,
}

/// A way out of a statement that decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch {
    /// The place of its function among the module's.
    pub function: usize,
    /// The place of the statement that decides among the function's.
    pub from: usize,
    /// The statement that it leads to, unless it returns.
    pub to: Option<usize>,
}

impl Module {
    /// A file that only changes as a whole.
    pub fn opaque() -> Self {
        Self { is_opaque: true, ..Self::default() }
    }

    /// Whether it may import a module that its text does not name.
    pub fn has_computed_import(&self) -> bool {
        let mut references = self.definitions.iter().flat_map(|definition| &definition.references);
        self.is_opaque || references.any(is_computed_import)
    }

    /// Whether any of its classes binds an attribute of this name.
    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
    }

    /// For each line, the innermost of the definitions that are `wanted` and span it.
    pub fn by_line(&self, wanted: impl Fn(&Role) -> bool) -> Vec<Option<&Definition>> {
        let mut definitions = Vec::from_iter(&self.definitions);
        definitions.retain(|definition| wanted(&definition.role));
        // The longest come first, and those within them are written over them.
        definitions.sort_by_key(|definition| {
            let length = definition.lines.end().saturating_sub(*definition.lines.start());
            (Reverse(length), definition.is_body())
        });
        let last = definitions.iter().map(|definition| *definition.lines.end()).max();
        let mut lines = vec![None; last.unwrap_or(0) as usize + 1];
        for definition in definitions {
            let span = *definition.lines.start() as usize..=*definition.lines.end() as usize;
            lines.get_mut(span).unwrap_or_default().fill(Some(definition));
        }
        lines
    }

    /// Its functions, in the order of the text. An opaque module has those that the parser could
    /// still make out.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The function with this qualified name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The place of the function that `line` runs in.
    pub fn function_at(&self, line: u32) -> Option<usize> {
        let place = self.functions.partition_point(|function| *function.lines.end() < line);
        self.functions.get(place)?.lines.contains(&line).then_some(place)
    }

    /// The place of the function that `line` runs in, and of the innermost of its statements there.
    pub fn statement_at(&self, line: u32) -> Option<(usize, usize)> {
        let function = self.function_at(line)?;
        let statements = &self.functions[function].statements;
        let begun = statements.partition_point(|statement| *statement.lines.start() <= line);
        let innermost =
            statements[..begun].iter().rposition(|begun| begun.lines.contains(&line))?;
        Some((function, innermost))
    }

    /// The branch that a tracer's step from `line` to `arm` is, if it is one.
    pub fn branch_at(&self, line: u32, arm: i64) -> Option<Branch> {
        let (function, from) = self.statement_at(line)?;
        // A tracer gives a return as a negative line.
        let reached = u32::try_from(arm).ok().and_then(|line| self.statement_at(line));
        let to = reached.map(|(_, statement)| statement);
        if !self.functions[function].statements[from].decides || to == Some(from) {
            return None;
        }
        Some(Branch { function, from, to })
    }

    /// The functions that mention any of `names`, or are methods of a class among them.
    pub fn users_of<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = &'a Function> {
        let names: HashSet<&str> = names.iter().map(String::as_str).collect();
        self.functions.iter().filter(move |function| self.uses_any(function, &names))
    }

    fn uses_any(&self, function: &Function, names: &HashSet<&str>) -> bool {
        let classes = function.name.rsplit('.').skip(1);
        let mentioned = self.definitions_of(function).iter().flat_map(Definition::mentioned_names);
        classes.chain(mentioned).any(|name| names.contains(name))
    }

    fn definitions_of(&self, function: &Function) -> &[Definition] {
        self.definitions.get(function.definitions.clone()).unwrap_or_default()
    }

    /// Whether no function lacks its statements and metrics.
    pub fn has_statements(&self) -> bool {
        self.functions.iter().all(|function| function.metrics.len() == METRICS.len())
    }

    /// For the store, so that no plan has to parse the text again. Statements and metrics are kept.
    pub fn to_bytes(&self) -> Vec<u8> {
        let measured: Vec<(&[Statement], &[f64])> = self
            .functions
            .iter()
            .map(|function| (&function.statements[..], &function.metrics[..]))
            .collect();
        postcard::to_allocvec(&(VERSION, (self, measured))).expect("a module is plain data")
    }

    /// `None` if another release wrote them, or if they are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        type Measured = (Vec<Statement>, Vec<f64>);

        let (version, rest) = postcard::take_from_bytes::<u32>(bytes).ok()?;
        if version != VERSION {
            return None;
        }
        let (mut module, measured) = postcard::from_bytes::<(Self, Vec<Measured>)>(rest).ok()?;
        if measured.len() != module.functions.len() {
            return None;
        }
        for (function, (statements, metrics)) in module.functions.iter_mut().zip(measured) {
            if !metrics.is_empty() && metrics.len() != METRICS.len() {
                return None;
            }
            function.statements = statements;
            function.metrics = metrics;
        }
        Some(module)
    }
}

fn is_computed_import(reference: &Reference) -> bool {
    matches!(reference, Reference::Imported(source, _) if source.is_empty())
}
