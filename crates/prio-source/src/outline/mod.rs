//! A file's functions and statements, which is what line coverage counts, and their code metrics.
//!
//! ```
//! use prio_source::Python;
//! use prio_source::outline::{Outline, difference};
//!
//! let old = Outline::parse(&Python, "a.py", "class Cart:\n    def total(self):\n        return 1\n");
//! let new = Outline::parse(&Python, "a.py", "class Cart:\n    def total(self):\n        return 2\n");
//! assert_eq!(difference(&old, &new).edited, ["Cart.total"]);
//! ```

mod difference;
mod metrics;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

pub use self::difference::{Difference, difference};
pub use self::metrics::METRICS;
pub(crate) use self::metrics::is_docstring;
use crate::Language;
use crate::literal::without_literals;
use crate::syntax::Tokens;

/// A file's functions, and what lies between them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In the order of the text. A nested function is a part of the one around it.
    pub functions: Vec<Function>,
    pub(crate) items: Vec<Item>,
}

/// A function or method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Such as `Cart.total` or `<Cart as Display>::fmt`. A repeated name ends in `#2`, `#3`, ….
    pub name: String,
    /// The lines that can run when it is called, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// Its statements, each before those within it.
    pub statements: Vec<Statement>,
    /// The values of [`METRICS`].
    pub metrics: [f64; METRICS.len()],
    /// Its name without the class, module or type.
    pub short_name: String,
    /// Whether it is named or marked as a test.
    pub is_test: bool,
    /// The names that it mentions, sorted.
    uses: Vec<String>,
    pub(crate) header: u64,
    pub(crate) body: u64,
}

/// A statement, or a clause such as `elif` or a `match` arm.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// Its lines, with those of the statements within it.
    pub lines: RangeInclusive<u32>,
    /// Whether it chooses what runs next.
    pub decides: bool,
}

/// Code outside any function, such as an import, a constant or a class's first line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) defines: Vec<String>,
    pub(crate) uses: Vec<String>,
    pub(crate) digest: u64,
}

impl Outline {
    /// Changes whenever a text's outline does, so that stored ones are made again.
    const VERSION: u32 = 3;

    /// The outline of `text`, which the file at `path` holds.
    pub fn parse(language: &dyn Language, path: &str, text: &str) -> Self {
        let tree = language.syntax_tree(path, text);
        let mut builder = Builder { text, outline: Self::default(), seen: HashMap::new() };
        language.outline(&mut builder, tree.root_node());
        builder.outline
    }

    /// The function that `line` runs in.
    pub fn function_at(&self, line: u32) -> Option<usize> {
        let at = self.functions.partition_point(|function| *function.lines.end() < line);
        self.functions.get(at).filter(|function| function.lines.contains(&line)).map(|_| at)
    }

    /// The function that `line` runs in, and the innermost of its statements there.
    pub fn statement_at(&self, line: u32) -> Option<(usize, usize)> {
        let function = self.function_at(line)?;
        let statements = &self.functions[function].statements;
        let begun = statements.partition_point(|statement| *statement.lines.start() <= line);
        Some((function, statements[..begun].iter().rposition(|it| it.lines.contains(&line))?))
    }

    /// The branch that a tracer's step from `line` to `arm` is, if it is one: its function, the
    /// statement that decides, and the statement that it leads to, unless it returns.
    pub fn branch_at(&self, line: u32, arm: i64) -> Option<(usize, usize, Option<usize>)> {
        let (function, from) = self.statement_at(line)?;
        let to = u32::try_from(arm).ok().and_then(|line| self.statement_at(line));
        let to = to.map(|(_, statement)| statement);
        let decides = self.functions[function].statements[from].decides;
        (decides && to != Some(from)).then_some((function, from, to))
    }

    /// The function with this qualified name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The functions that mention any of `names`, or are methods of a class among them.
    pub fn users_of<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = &'a Function> {
        self.functions.iter().filter(|function| {
            let is_owner = |name: &str| function.name.rsplit('.').skip(1).any(|it| it == name);
            names.iter().any(|name| function.mentions(name) || is_owner(name))
        })
    }

    /// For a file whose text is not stored. A method of a script may be named by a number, and the
    /// type of an `impl` may hold a string or a comment.
    pub fn without_literals(mut self) -> Self {
        for function in &mut self.functions {
            function.name = without_literals(&function.name, &['"', '/']);
            function.short_name = without_literals(&function.short_name, &[]);
        }
        self
    }

    /// For the store, so that no plan has to parse the text again.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&(Self::VERSION, self)).expect("an outline is plain data")
    }

    /// `None` if another release wrote them.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (version, outline): (u32, _) = postcard::take_from_bytes(bytes).ok()?;
        (version == Self::VERSION).then(|| postcard::from_bytes(outline).ok())?
    }
}

impl Function {
    fn mentions(&self, name: &str) -> bool {
        self.uses.binary_search_by(|used| used.as_str().cmp(name)).is_ok()
    }

    /// Tells this text of the function from its others.
    pub fn revision(&self) -> u64 {
        self.body
    }
}

/// What a language's reader found out about one function.
pub(crate) struct Definition<'a> {
    pub(crate) prefix: &'a str,
    pub(crate) short_name: &'a str,
    /// What takes effect whether or not the function is called.
    pub(crate) header: Tokens<'a>,
    /// What takes effect only when it is.
    pub(crate) body: Tokens<'a>,
    pub(crate) node: Node<'a>,
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) is_test: bool,
}

/// What a language adds its functions to.
pub struct Builder<'a> {
    pub(crate) text: &'a str,
    outline: Outline,
    seen: HashMap<String, usize>,
}

impl<'a> Builder<'a> {
    pub(crate) fn text_of(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    pub(crate) fn field_text(&self, node: Node<'_>, field: &str) -> Option<&'a str> {
        node.child_by_field_name(field).map(|child| self.text_of(child))
    }

    pub(crate) fn item(&mut self, prefix: &str, defines: Vec<&str>, mut tokens: Tokens<'_>) {
        tokens.add_text(prefix);
        self.outline.items.push(Item {
            defines: defines.into_iter().map(String::from).collect(),
            uses: tokens.names.iter().copied().map(String::from).collect(),
            digest: tokens.digest(),
        });
    }

    pub(crate) fn function(&mut self, found: Definition<'_>) {
        let name = format!("{}{}", found.prefix, found.short_name);
        let count = self.seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let uses: BTreeSet<_> = found.header.names.union(&found.body.names).collect();
        let (statements, metrics) = metrics::measure(found.node, self.text);
        self.outline.functions.push(Function {
            name: if *count == 1 { name } else { format!("{name}#{count}") },
            lines: found.lines,
            statements,
            metrics,
            short_name: found.short_name.into(),
            uses: uses.into_iter().map(|name| name.to_string()).collect(),
            is_test: found.is_test,
            header: found.header.digest(),
            body: found.body.digest(),
        });
    }
}
