//! How two texts of a file differ. Comments and layout do not count.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::definition::{Definition, Effect, Reference, Role, name_in};
use crate::function::Function;
use crate::literal::is_digest;
use crate::module::{Attribute, Module};
use crate::moves::{self, Moved};

/// The definitions that differ between two modules, and the functions and names that they make up.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The old module's definitions that are edited or gone, in its order.
    pub old_definitions: Vec<Changed>,
    /// The new module's definitions that are edited or new, in its order.
    pub new_definitions: Vec<Changed>,
    /// The definitions of both whose new place may matter.
    pub moved: Vec<Moved>,
    /// Whether either module is opaque, so that anything in the file may differ.
    pub is_opaque: bool,
    /// The functions of both modules whose body or declaration differs.
    pub edited: Vec<String>,
    /// The functions that only the new module has.
    pub added: Vec<String>,
    /// The functions that only the old module has.
    pub removed: Vec<String>,
    /// The names outside functions whose definition differs, or is made from one that does. Sorted.
    pub names: Vec<String>,
}

/// A definition that the other module lacks, or has with another fingerprint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Changed {
    /// Its place in [`Module::definitions`].
    pub index: usize,
    /// Whether the other module has a definition with its key.
    pub is_in_both: bool,
}

/// How `new` differs from `old`.
pub fn difference(old: &Module, new: &Module) -> Difference {
    let mut difference = Difference {
        old_definitions: changed_definitions(old, new),
        new_definitions: changed_definitions(new, old),
        moved: moves::find(old, new),
        is_opaque: old.is_opaque || new.is_opaque,
        ..Difference::default()
    };
    difference.compare_functions(old, new);
    if !difference.is_opaque {
        difference.names = difference.changed_names(old, new);
    }
    difference
}

fn changed_definitions(module: &Module, other: &Module) -> Vec<Changed> {
    let mut fingerprints = HashMap::default();
    for definition in &other.definitions {
        fingerprints.insert(definition.key.as_str(), definition.fingerprint);
    }
    let mut changed = Vec::new();
    for (index, definition) in module.definitions.iter().enumerate() {
        let known = fingerprints.get(definition.key.as_str());
        if known != Some(&definition.fingerprint) {
            changed.push(Changed { index, is_in_both: known.is_some() });
        }
    }
    changed
}

impl Difference {
    fn compare_functions(&mut self, old: &Module, new: &Module) {
        let old_functions = by_name(old);
        let new_functions = by_name(new);
        for function in old.functions() {
            match new_functions.get(function.name.as_str()) {
                None => self.removed.push(function.name.clone()),
                Some(now) if self.is_edited(function, now) => self.edited.push(now.name.clone()),
                Some(_) => {}
            }
        }
        for function in new.functions() {
            if !old_functions.contains_key(function.name.as_str()) {
                self.added.push(function.name.clone());
            }
        }
    }

    fn is_edited(&self, old: &Function, new: &Function) -> bool {
        // The revision is all there is to go by for a function without definitions of its own.
        if old.revision != new.revision {
            return true;
        }
        !self.is_opaque
            && (is_among(old, &self.old_definitions) || is_among(new, &self.new_definitions))
    }

    fn changed_names(&self, old: &Module, new: &Module) -> Vec<String> {
        let mut names = BTreeSet::new();
        for (module, changed) in [(old, &self.old_definitions), (new, &self.new_definitions)] {
            let is_of_function = definitions_of_functions(module);
            for &Changed { index, .. } in changed {
                if !is_of_function[index] {
                    names.extend(defined_names(&module.definitions[index]));
                }
            }
        }
        let old_attributes: HashSet<&Attribute> = old.attributes.iter().collect();
        let new_attributes: HashSet<&Attribute> = new.attributes.iter().collect();
        for attribute in old_attributes.symmetric_difference(&new_attributes) {
            names.insert(&attribute.name);
        }
        add_names_made_from(&mut names, new);
        names.into_iter().map(String::from).collect()
    }
}

fn by_name(module: &Module) -> HashMap<&str, &Function> {
    module.functions().iter().map(|function| (function.name.as_str(), function)).collect()
}

/// Whether any definition of `function` is among the `changed`.
fn is_among(function: &Function, changed: &[Changed]) -> bool {
    let first = changed.partition_point(|changed| changed.index < function.definitions.start);
    changed.get(first).is_some_and(|changed| function.definitions.contains(&changed.index))
}

/// For each definition, whether it is a part of a function.
fn definitions_of_functions(module: &Module) -> Vec<bool> {
    let mut is_of_function = vec![false; module.definitions.len()];
    for function in module.functions() {
        is_of_function.get_mut(function.definitions.clone()).unwrap_or_default().fill(true);
    }
    is_of_function
}

/// One pass will do, since code at the top of a file is made from what stands above it.
fn add_names_made_from<'a>(names: &mut BTreeSet<&'a str>, module: &'a Module) {
    let is_of_function = definitions_of_functions(module);
    for (definition, is_of_function) in module.definitions.iter().zip(is_of_function) {
        let makes_a_value = matches!(definition.role, Role::Statement | Role::Header);
        if makes_a_value
            && !is_of_function
            && definition.mentioned_names().any(|name| names.contains(name))
        {
            names.extend(defined_names(definition));
        }
    }
}

/// The identifiers that `definition` binds, or whose objects it alters.
fn defined_names(definition: &Definition) -> Vec<&str> {
    let mut names = Vec::new();
    for effect in &definition.effects {
        match effect {
            Effect::Binds(name) => names.push(name.as_str()),
            // Others are only names that it might define, as a macro might any that it is given.
            Effect::BindsMember(name) if name_in(&definition.key).ends_with(name.as_str()) => {
                names.push(name);
            }
            Effect::Alters { object: Reference::Local(dotted), .. } => {
                names.extend(dotted.split('.'));
            }
            _ => {}
        }
    }
    names.retain(|name| !is_digest(name));
    names
}
