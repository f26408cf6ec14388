//! Splits a file into definitions.
//!
//! Code that acts when the file is loaded may alter anything, so it counts for all that load the
//! file. In TypeScript each declaration also has a twin for its types.

use std::hash::{Hash, Hasher};
use std::mem;
use std::ops::RangeInclusive;

use foldhash::HashSet;
use oxc_ast::AstKind;
use twox_hash::XxHash64;

use super::links::{Alias, Link};
use super::measure::measure;
use super::scan::{Scan, digest};
use super::specifier::{BUILT_IN, STAR};
use super::statements::{self, Kind, Method, Statement};
use super::tree::{NodeId, PROGRAM, Tree};
use crate::builder::{Builder, FoundFunction};
use crate::definition::{AtLoad, Definition, Effect, Reference, Role, header_key};
use crate::function::Measures;
use crate::language::Pass;
use crate::literal::without_literals;
use crate::module::Module;

const TOP_LEVEL: &str = "(top level)";
/// Words in the comments that steer a runner or a compiler.
const PRAGMAS: [&str; 4] = ["@jest-environment", "@vitest-environment", "@module-tag", "@jsx"];
/// What JSX is compiled to calls of, though nothing mentions it.
const JSX_FACTORIES: [&str; 5] = ["React", "h", "jsx", "createElement", "Fragment"];

type Lines = RangeInclusive<u32>;

struct Reader<'t, 'a> {
    tree: &'t Tree<'a>,
    has_types: bool,
    pass: Pass,
    builder: Builder,
    /// All the statements that declare nothing, as one, since their order matters.
    top_level: Scan,
    /// The names of the values so far. What runs above a value cannot read it.
    declared: XxHash64,
}

pub(super) fn read(tree: &Tree<'_>, has_types: bool, pass: Pass) -> Module {
    let mut reader = Reader {
        tree,
        has_types,
        pass,
        builder: Builder::default(),
        top_level: Scan::default(),
        declared: XxHash64::default(),
    };
    let mut links = Vec::new();
    for statement in statements::all(tree) {
        match statement.kind {
            Kind::Link => links.push((link_of(tree, &statement), statement)),
            Kind::Function(function) => reader.add_function(&statement, function),
            Kind::Class(class) => reader.add_class(&statement, class),
            Kind::Value => reader.add_value(&statement, &[]),
            Kind::Type | Kind::Ambient => _ = reader.scan_declaration(&statement, &[]),
            Kind::Code => reader.add_code(&statement),
        }
    }
    reader.add_links(links);
    reader.add_top_level();
    if tree.has_errors { reader.builder.finish_opaque() } else { reader.builder.finish() }
}

fn link_of(tree: &Tree<'_>, statement: &Statement<'_>) -> Link {
    match tree.kind(statement.node) {
        // This is `export import a = require("a")`.
        AstKind::ExportDeclaration(_) => Link::of(tree.kind(statement.node + 1)),
        kind => Link::of(kind),
    }
}

impl<'a> Reader<'_, 'a> {
    fn add(&mut self, key: String, role: Role, fingerprint: u64, lines: Lines) -> &mut Definition {
        let key = self.builder.unique_key(key);
        self.builder.add(key, role, fingerprint, lines)
    }

    /// Adds the twin for its types on the way.
    fn scan_declaration(&mut self, statement: &Statement<'a>, apart: &[NodeId]) -> Scan {
        let mut scan = Scan::of(self.tree, statement.node, apart, self.has_types);
        if !self.has_types {
            return scan;
        }
        let key = format!("{}\ttypes", statement.names.first().unwrap_or(&TOP_LEVEL));
        let fingerprint = digest((scan.types.finish(), statement.is_exported));
        let types = self.add(key, Role::Types, fingerprint, self.tree.lines(statement.node));
        types.references = mem::take(&mut scan.type_references);
        types.effects = statement.bindings();
        // Who uses such a type may never load its file.
        if statement.kind == Kind::Ambient || statement.kind == Kind::Type && statement.is_exported
        {
            for &name in &statement.names {
                types.effects.push(Effect::BindsMember(name.into()));
            }
        }
        scan
    }

    fn add_code(&mut self, statement: &Statement<'a>) {
        let mut scan = Scan::of(self.tree, statement.node, &[], self.has_types);
        (scan.code.finish(), self.declared.finish()).hash(&mut self.top_level.code);
        scan.types.finish().hash(&mut self.top_level.types);
        self.top_level.references.append(&mut scan.references);
        self.top_level.type_references.append(&mut scan.type_references);
    }

    fn add_value(&mut self, statement: &Statement<'a>, apart: &[NodeId]) {
        let scan = self.scan_declaration(statement, apart);
        statement.names.hash(&mut self.declared);
        let key = format!("{}\tvalue", statement.names.join(", "));
        let fingerprint = digest((scan.code.finish(), statement.is_exported, statement.keyword));
        let value = self.add(key, Role::Statement, fingerprint, self.tree.lines(statement.node));
        value.references = scan.references;
        value.effects = statement.bindings();
        if scan.acts {
            value.at_load = AtLoad::MayAct;
            value.effects.push(Effect::WholeModule);
        }
    }

    fn add_function(&mut self, statement: &Statement<'a>, function: NodeId) {
        let first = self.builder.definitions().len();
        let scan = self.scan_declaration(statement, &[]);
        let revision = scan.code.finish();
        let header = digest((statement.is_exported, statement.is_default, statement.keyword));
        let lines = self.tree.lines(statement.node);
        self.add_body_and_header(statement.name(), scan, header, lines).effects =
            statement.bindings();
        self.builder.add_function(FoundFunction {
            name: statement.name(),
            short_name: statement.name(),
            lines: self.tree.lines(function),
            is_test: false,
            revision,
            definitions: first..self.builder.definitions().len(),
            measures: self.measures(function),
        });
    }

    /// A class is a value, but for the bodies of its methods.
    fn add_class(&mut self, statement: &Statement<'a>, class: NodeId) {
        let methods = statements::methods(self.tree, class);
        let bodies = methods.iter().filter_map(|method| self.tree.last_child(method.function));
        self.add_value(statement, &Vec::from_iter(bodies));
        for method in &methods {
            self.add_method(statement, method);
        }
    }

    fn add_method(&mut self, class: &Statement<'a>, method: &Method<'a>) {
        let first = self.builder.definitions().len();
        let scan = Scan::of(self.tree, method.node, &[], self.has_types);
        let revision = scan.code.finish();
        // A number can name a method.
        let short_name = without_literals(method.name, &[]);
        let name = format!("{}.{short_name}", class.name());
        self.add_body_and_header(&name, scan, 0, method.lines.clone()).effects = class.bindings();
        self.builder.add_function(FoundFunction {
            name: &name,
            short_name: &short_name,
            lines: method.lines.clone(),
            is_test: false,
            revision,
            definitions: first..self.builder.definitions().len(),
            measures: self.measures(method.function),
        });
    }

    /// Gives the header.
    fn add_body_and_header(
        &mut self,
        name: &str,
        scan: Scan,
        header_fingerprint: u64,
        lines: Lines,
    ) -> &mut Definition {
        let role = Role::Body { first_line: *lines.start(), writes: Vec::new(), is_reader: false };
        let body = self.add(name.into(), role, scan.code.finish(), lines.clone());
        body.references = scan.references;
        let key = header_key(&body.key);
        self.add(key, Role::Header, header_fingerprint, lines)
    }

    fn measures(&self, function: NodeId) -> Option<Measures> {
        match self.pass {
            Pass::Definitions => None,
            Pass::Statements => Some(measure(self.tree, function)),
        }
    }

    fn add_links(&mut self, links: Vec<(Link, Statement<'a>)>) {
        let values = self.names_used_as_values(&links);
        let mut loaded = HashSet::default();
        for (mut link, statement) in links {
            if link.aliases.is_empty() {
                (&link.source, &link.attributes).hash(&mut self.top_level.code);
            }
            // TypeScript drops an import that no value uses.
            if self.has_types && !statement.is_exported {
                for alias in &mut link.aliases {
                    alias.is_type |= !values.contains(&alias.name);
                }
            }
            if let Some(source) = link.source
                && link.aliases.iter().any(|alias| !alias.is_type)
                && !source.starts_with(BUILT_IN)
                && loaded.insert(source.clone())
            {
                self.add_loading(source, &statement);
            }
            // What is only passed on is not bound here, and what is only imported is not passed on.
            let manner = digest((link.phase, &link.attributes, statement.is_exported));
            for alias in link.aliases {
                self.add_alias(alias, manner, &statement);
            }
        }
    }

    fn names_used_as_values(&self, links: &[(Link, Statement<'a>)]) -> HashSet<String> {
        let mut mentions = Vec::from_iter(&self.top_level.references);
        for definition in self.builder.definitions() {
            if definition.role != Role::Types {
                mentions.extend(&definition.references);
            }
        }
        for alias in links.iter().flat_map(|(link, _)| &link.aliases) {
            if !alias.is_type {
                mentions.push(&alias.target);
            }
        }
        let mut names = HashSet::from_iter(JSX_FACTORIES.map(String::from));
        for mention in mentions {
            if let Reference::Local(dotted) = mention {
                names.extend(dotted.split('.').next().map(String::from));
            }
        }
        names
    }

    /// That the module is loaded at all, whichever names are taken from it.
    fn add_loading(&mut self, source: String, statement: &Statement<'a>) {
        let key = format!("(an import)\t{source}");
        let module = Reference::Import(source.into());
        self.builder.add_import(module.clone());
        let loading = self.add(key, Role::Statement, 0, self.tree.lines(statement.node));
        loading.effects.push(Effect::Alters { object: module, or_module: true });
    }

    fn add_alias(&mut self, alias: Alias, manner: u64, statement: &Statement<'a>) {
        let Alias { name, target, is_type } = alias;
        let (role, word) = if is_type { (Role::Types, "type") } else { (Role::Import, "import") };
        let fingerprint = digest((&target, manner));
        // Each `export *` has the same name, so its source tells it from the others.
        let is_star = name == STAR;
        let key = format!("{name}\t{word}\t{}", if is_star { fingerprint } else { 0 });
        let added = self.add(key, role, fingerprint, self.tree.lines(statement.node));
        if is_type && let Reference::Imported(_, original) = &target {
            added.references.push(Reference::Member(original.clone()));
            if statement.is_exported {
                added.effects.push(Effect::BindsMember(name.clone().into()));
            }
        }
        added.references.push(target);
        added.effects.push(if is_star { Effect::WholeModule } else { Effect::Binds(name.into()) });
    }

    fn add_top_level(&mut self) {
        let mut scan = mem::take(&mut self.top_level);
        for line in self.tree.text.lines().filter(|line| line.contains('@')).map(str::trim) {
            if PRAGMAS.iter().any(|pragma| line.contains(pragma)) {
                line.hash(&mut scan.code);
            } else if line.contains("@ts-") {
                line.hash(&mut scan.types);
            }
        }
        let lines = self.tree.lines(PROGRAM);
        let has_code = scan.code.finish() != Scan::default().code.finish();
        if has_code {
            let code =
                self.add(TOP_LEVEL.into(), Role::Statement, scan.code.finish(), lines.clone());
            code.references = scan.references;
            code.effects.push(Effect::WholeModule);
        }
        if self.has_types {
            let key = format!("{TOP_LEVEL}\ttypes");
            let types = self.add(key, Role::Types, scan.types.finish(), lines);
            types.references = scan.type_references;
            types.effects.push(Effect::Binds(TOP_LEVEL.into()));
        }
    }
}
