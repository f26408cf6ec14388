//! Splits a file into definitions.
//!
//! Code that acts when the file is loaded may alter anything, so it counts for all that load the
//! file. In TypeScript each declaration also has a twin for its types.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use foldhash::HashSet;
use tree_sitter::Node;

use super::imports::{self, Alias};
use super::scan::{Scan, digest};
use super::specifier::BUILT_IN;
use super::statements::{self, Kind, Statement};
use crate::builder::{Builder, FoundFunction};
use crate::definition::{Definition, Effect, Reference, Role, header_key};
use crate::literal::without_literals;
use crate::tree::{Kinds, lines, measure};
use crate::{Module, Pass};

const KINDS: Kinds = Kinds {
    branching: &["if_statement", "for_statement", "while_statement", "for_in_statement"],
    clauses: &[],
    calls: &["call_expression"],
    exits: &["return"],
    separators: &[],
    is_other_decision: |node| matches!(node.kind(), "&&" | "||"),
    is_inert: |_| false,
};

const TOP_LEVEL: &str = "(top level)";
/// Words in the comments that steer a runner or a compiler.
const PRAGMAS: [&str; 4] = ["@jest-environment", "@vitest-environment", "@module-tag", "@jsx"];
/// What JSX is compiled to calls of, though nothing mentions it.
const JSX_FACTORIES: [&str; 5] = ["React", "h", "jsx", "createElement", "Fragment"];

struct Reader<'a> {
    text: &'a str,
    has_types: bool,
    pass: Pass,
    module: Builder,
    /// All the statements that declare nothing, as one, since their order matters.
    top_level: Scan,
}

pub(super) fn read<'a>(text: &'a str, program: Node<'a>, has_types: bool, pass: Pass) -> Module {
    let (module, top_level) = Default::default();
    let mut reader = Reader { text, has_types, pass, module, top_level };
    let (links, others): (Vec<_>, Vec<_>) =
        statements::all(text, program).into_iter().partition(|it| it.kind == Kind::Link);
    others.iter().for_each(|statement| reader.add_statement(statement));
    reader.add_links(&links);
    reader.add_top_level(program);
    reader.module.finish()
}

impl<'a> Reader<'a> {
    fn add(
        &mut self,
        key: String,
        node: Node<'_>,
        role: Role,
        fingerprint: u64,
    ) -> &mut Definition {
        let key = self.module.unique_key(key);
        self.module.add(key, role, fingerprint, lines(node))
    }

    fn add_statement(&mut self, statement: &Statement<'a>) {
        let (node, name) = (statement.node, statement.names.first().copied().unwrap_or_default());
        let methods = match statement.kind {
            Kind::Class(class) => statements::methods(self.text, class),
            _ => Vec::new(),
        };
        let bodies = methods.iter().filter_map(|(_, it)| it.child_by_field_name("body"));
        let mut scan = Scan::of(self.text, node, &Vec::from_iter(bodies), self.has_types);
        let mut names = statement.names.clone();
        names.extend(statement.is_default.then_some("default"));
        let binds = Vec::from_iter(names.iter().map(|it| Effect::Binds(it.to_string())));
        let first = self.module.definitions().len();
        if self.has_types && statement.kind != Kind::Code {
            self.add_types(statement, &mut scan, binds.clone());
        }
        let fingerprint = digest((scan.code.finish(), statement.is_exported));
        match statement.kind {
            Kind::Link | Kind::Type => {}
            Kind::Code => {
                fingerprint.hash(&mut self.top_level.code);
                scan.types.finish().hash(&mut self.top_level.types);
                self.top_level.references.append(&mut scan.references);
                self.top_level.type_references.append(&mut scan.type_references);
            }
            Kind::Function(function) => {
                let header = digest((statement.is_exported, statement.is_default));
                self.add_function(name.into(), node, scan, header, binds.clone());
                self.list(name, name, function, first);
            }
            Kind::Class(_) | Kind::Value => {
                let key = format!("{}\tvalue", statement.names.join(", "));
                let value = self.add(key, node, Role::Statement, fingerprint);
                (value.references, value.effects) = (scan.references, binds.clone());
                value.effects.extend(scan.acts.then_some(Effect::WholeModule));
            }
        }
        for (method, node) in methods {
            let scan = Scan::of(self.text, node, &[], self.has_types);
            // A number can name a method.
            let method = without_literals(method, &[]);
            let first = self.module.definitions().len();
            self.add_function(format!("{name}.{method}"), node, scan, 0, binds.clone());
            self.list(&format!("{name}.{method}"), &method, node, first);
        }
    }

    fn list(&mut self, name: &str, short_name: &str, node: Node<'_>, first: usize) {
        let end = self.module.definitions().len();
        let revision = self.module.definitions()[end - 2].fingerprint;
        let measures = (self.pass == Pass::Statements).then(|| measure(node, self.text, &KINDS));
        self.module.add_function(FoundFunction {
            name,
            short_name,
            lines: lines(node),
            is_test: false,
            revision,
            definitions: first..end,
            measures,
        });
    }

    fn add_function(
        &mut self,
        name: String,
        node: Node<'_>,
        scan: Scan,
        header: u64,
        binds: Vec<Effect>,
    ) {
        let first_line = *lines(node).start();
        let role = Role::Body { first_line, writes: Vec::new(), is_reader: false };
        let body = self.add(name, node, role, scan.code.finish());
        body.references = scan.references;
        let key = header_key(&body.key);
        self.add(key, node, Role::Header, header).effects = binds;
    }

    fn add_types(&mut self, statement: &Statement<'_>, scan: &mut Scan, mut effects: Vec<Effect>) {
        let is_ambient = statement.node.kind() == "ambient_declaration";
        if statement.kind == Kind::Type && statement.is_exported || is_ambient {
            effects.extend(statement.names.iter().map(|it| Effect::BindsMember(it.to_string())));
        }
        let key = format!("{}\ttypes", statement.names.first().unwrap_or(&TOP_LEVEL));
        let fingerprint = digest((scan.types.finish(), statement.is_exported));
        let types = self.add(key, statement.node, Role::Types, fingerprint);
        (types.references, types.effects) = (std::mem::take(&mut scan.type_references), effects);
    }

    fn add_links(&mut self, statements: &[Statement<'a>]) {
        let links = Vec::from_iter(statements.iter().map(|it| imports::read(self.text, it.node)));
        let running = self.module.definitions().iter().filter(|it| it.role != Role::Types);
        let exported = links.iter().flat_map(|it| &it.aliases).filter(|it| !it.is_type);
        let mentions = (running.flat_map(|it| &it.references).chain(&self.top_level.references))
            .chain(exported.map(|it| &it.target));
        let first_part = |it: &Reference| match it {
            Reference::Local(name) => name.split('.').next().map(String::from),
            _ => None,
        };
        let mut values: HashSet<String> = mentions.filter_map(first_part).collect();
        values.extend(JSX_FACTORIES.map(String::from));

        let mut loaded = BTreeSet::new();
        for (statement, mut link) in statements.iter().zip(links) {
            if link.aliases.is_empty() {
                link.source.hash(&mut self.top_level.code);
            }
            // TypeScript drops an import that no value uses.
            for alias in
                link.aliases.iter_mut().filter(|_| self.has_types && !statement.is_exported)
            {
                alias.is_type |= !values.contains(&alias.name);
            }
            let source = link.source.filter(|_| link.aliases.iter().any(|it| !it.is_type));
            if let Some(source) = source
                && !source.starts_with(BUILT_IN)
                && loaded.insert(source.clone())
            {
                let key = format!("(an import)\t{source}");
                let module = Reference::Import(source);
                self.module.add_import(module.clone());
                let load = self.add(key, statement.node, Role::Statement, 0);
                load.effects.push(Effect::Alters { object: module, or_module: true });
            }
            link.aliases.into_iter().for_each(|alias| self.add_alias(alias, statement));
        }
    }

    fn add_alias(&mut self, Alias { name, target, is_type }: Alias, statement: &Statement<'_>) {
        let (role, word) = if is_type { (Role::Types, "type") } else { (Role::Import, "import") };
        let fingerprint = digest(&target);
        let is_star = name == "*";
        let key = format!("{name}\t{word}\t{}", if is_star { fingerprint } else { 0 });
        let alias = self.add(key, statement.node, role, fingerprint);
        if let (Reference::Imported(_, original), true) = (&target, is_type) {
            alias.references.push(Reference::Member(original.clone()));
            alias.effects.extend(statement.is_exported.then(|| Effect::BindsMember(name.clone())));
        }
        alias.references.push(target);
        alias.effects.push(if is_star { Effect::WholeModule } else { Effect::Binds(name) });
    }

    fn add_top_level(&mut self, program: Node<'_>) {
        let Scan { mut code, mut types, references, type_references, .. } =
            std::mem::take(&mut self.top_level);
        for line in self.text.lines().filter(|line| line.contains('@')).map(str::trim) {
            if PRAGMAS.iter().any(|it| line.contains(it)) {
                line.hash(&mut code);
            } else if line.contains("@ts-") {
                line.hash(&mut types);
            }
        }
        if code.finish() != Scan::default().code.finish() {
            let own = self.add(TOP_LEVEL.into(), program, Role::Statement, code.finish());
            (own.references, own.effects) = (references, vec![Effect::WholeModule]);
        }
        if self.has_types {
            let own = self.add(format!("{TOP_LEVEL}\ttypes"), program, Role::Types, types.finish());
            (own.references, own.effects) =
                (type_references, vec![Effect::Binds(TOP_LEVEL.into())]);
        }
    }
}
