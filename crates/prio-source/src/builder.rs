//! What a language's reader fills a module through.

use std::ops::{Range, RangeInclusive};

use foldhash::HashMap;

use crate::definition::{AtLoad, Definition, Reference, Role};
use crate::function::{Function, Measures};
use crate::literal::shown;
use crate::module::{Attribute, Module};

#[derive(Default)]
pub(crate) struct Builder {
    module: Module,
    key_counts: HashMap<String, usize>,
    function_counts: HashMap<String, usize>,
}

/// What a reader found out about one function. Each literal in its names is a digest.
pub(crate) struct FoundFunction<'a> {
    pub(crate) name: &'a str,
    pub(crate) short_name: &'a str,
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) is_test: bool,
    pub(crate) revision: u64,
    pub(crate) definitions: Range<usize>,
    pub(crate) measures: Option<Measures>,
}

impl Builder {
    /// `key`, with a count after it if it was asked for before.
    pub(crate) fn unique_key(&mut self, key: String) -> String {
        match count(&mut self.key_counts, &key) {
            1 => key,
            count => format!("{key}\t{count}"),
        }
    }

    /// Adds a definition that as yet mentions and affects nothing.
    pub(crate) fn add(
        &mut self,
        key: String,
        role: Role,
        fingerprint: u64,
        lines: RangeInclusive<u32>,
    ) -> &mut Definition {
        self.module.definitions.push_mut(Definition {
            key: key.into(),
            role,
            at_load: AtLoad::Binds,
            fingerprint,
            lines,
            references: Vec::new(),
            effects: Vec::new(),
        })
    }

    pub(crate) fn definitions(&self) -> &[Definition] {
        &self.module.definitions
    }

    pub(crate) fn definition_mut(&mut self, place: usize) -> &mut Definition {
        &mut self.module.definitions[place]
    }

    pub(crate) fn add_import(&mut self, module: Reference) {
        self.module.imports.push(module);
    }

    pub(crate) fn add_attribute(&mut self, name: &str, fingerprint: u64) {
        self.module.attributes.push(Attribute { name: name.into(), fingerprint });
    }

    /// Functions are added in the order of the text.
    pub(crate) fn add_function(&mut self, found: FoundFunction<'_>) {
        let name = shown(found.name);
        let name = match count(&mut self.function_counts, &name) {
            1 => name.into_owned(),
            count => format!("{name}#{count}"),
        };
        self.module.functions.push(Function {
            name,
            short_name: shown(found.short_name).into_owned(),
            lines: found.lines,
            is_test: found.is_test,
            revision: found.revision,
            metrics: found.measures.as_ref().map(Measures::metrics).unwrap_or_default(),
            statements: found.measures.unwrap_or_default().statements,
            definitions: found.definitions,
        });
    }

    pub(crate) fn finish(mut self) -> Module {
        for definition in &mut self.module.definitions {
            definition.references.sort_unstable();
            definition.references.dedup();
            definition.references.shrink_to_fit();
            definition.effects.shrink_to_fit();
        }
        self.module.definitions.shrink_to_fit();
        self.module
    }

    /// For a text with errors. Its functions may still guide an order, but nothing rests on them.
    pub(crate) fn finish_opaque(mut self) -> Module {
        for function in &mut self.module.functions {
            function.definitions = 0..0;
        }
        Module { functions: self.module.functions, ..Module::opaque() }
    }
}

/// Counts `name` once more, and says how often it has been seen.
fn count(counts: &mut HashMap<String, usize>, name: &str) -> usize {
    let count = counts.entry(name.into()).or_default();
    *count += 1;
    *count
}
