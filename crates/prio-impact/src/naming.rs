//! Adds to some changes the places that name what they are about.

use std::collections::BTreeSet;

use prio_source::{Definition, Module, Role, conventions_of, is_digest, name_in};

use crate::change::{Change, CodeChange, FileCause};
use crate::input::Input;
use crate::sightings::{Sighting, Sought, Spot, Term, in_sources, lines_with};
use crate::state::State;
use crate::tree::{Tree, file_name, folder_of};
use crate::uses::TraceLevel;
use crate::watch::is_inert;

/// More names than this are not searched for. They keep every test.
const MAX_TERMS: usize = 200;

/// What `changes` add to themselves. Only where tests share a process can one that did not open a
/// file, or look a name up, have the result of one that did.
pub(crate) fn named_elsewhere(changes: &[Change], state: &State, tree: &dyn Tree) -> Vec<Change> {
    let shares = state.sources.keys().any(|path| conventions_of(path).tests_share_modules);
    if state.level != TraceLevel::Traced || !shares {
        return Vec::new();
    }
    let mut of_data = Vec::new();
    let mut of_aside = Vec::new();
    let mut of_removed = Vec::new();
    for change in changes {
        match change {
            Change::Input(Input::File(path)) if may_be_read_unseen(path, state, tree) => {
                add_terms_of_data(path, &mut of_data)
            }
            Change::Aside(path) => add_terms_of_aside(path, &mut of_aside),
            Change::Code(code) => add_terms_of_removed(code, &mut of_removed),
            _ => {}
        }
    }
    if of_data.len() + of_aside.len() + of_removed.len() > MAX_TERMS {
        return vec![Change::Exposes(FileCause::TooManyNames)];
    }
    let mut found = names_of_data(&of_data, state, tree);
    found.extend(in_sources(&of_aside, state, tree).into_iter().map(Change::Sighted));
    found.append(&mut names_of_removed(&of_removed, state, tree));
    found
}

fn may_be_read_unseen(path: &str, state: &State, tree: &dyn Tree) -> bool {
    // That is a catalog of translations which has never been compiled.
    let was_never_there =
        !state.inputs.contains_key(&Input::File(path.into())) && tree.stat(path).is_none();
    !is_inert(path)
        && !state.sources.contains_key(path)
        && !state.insight.serves(path)
        && !was_never_there
}

fn add_terms_of_data(path: &str, terms: &mut Vec<Term>) {
    let of = Sought::Data(Input::File(path.into()));
    let folder = file_name(folder_of(path));
    if !folder.is_empty() {
        terms.push(Term { of: of.clone(), text: folder.into(), is_part_of_a_path: true });
    }
    terms.push(Term { of, text: file_name(path).into(), is_part_of_a_path: false });
}

/// Whoever has C code open such a file names the folder at the top.
fn add_terms_of_aside(path: &str, terms: &mut Vec<Term>) {
    let folder = path.split('/').next().unwrap_or(path);
    if terms.iter().all(|term| term.text != folder) {
        let of = Sought::Data(Input::File(path.into()));
        terms.push(Term { of, text: folder.into(), is_part_of_a_path: true });
    }
}

fn add_terms_of_removed(code: &CodeChange, terms: &mut Vec<Term>) {
    for changed in &code.difference.old_definitions {
        let definition = &code.old.definitions[changed.index];
        if changed.is_in_both || !can_be_named(definition, &code.old) {
            continue;
        }
        let name = name_in(&definition.key);
        let short_name = name.rsplit('.').next().unwrap_or(name);
        let is_identifier = short_name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_special = conventions_of(&code.path).is_special_method(short_name);
        if is_identifier && !is_special && !short_name.is_empty() && !is_digest(short_name) {
            let of = Sought::Removed { path: code.path.clone(), key: definition.key.to_string() };
            terms.push(Term { of, text: short_name.into(), is_part_of_a_path: false });
        }
    }
}

/// A function or a class goes by its header. Nothing but the runner looks a test up.
fn can_be_named(definition: &Definition, module: &Module) -> bool {
    let is_test =
        module.function(name_in(&definition.key)).is_some_and(|function| function.is_test);
    matches!(definition.role, Role::Header | Role::Statement) && !is_test
}

fn names_of_data(terms: &[Term], state: &State, tree: &dyn Tree) -> Vec<Change> {
    let sightings = in_sources(terms, state, tree);
    let mut unnamed = BTreeSet::new();
    for term in terms {
        if let Sought::Data(Input::File(path)) = &term.of
            && !sightings.iter().any(|sighting| sighting.of == term.of)
        {
            unnamed.insert(path.clone());
        }
    }
    let mut found: Vec<Change> = sightings.into_iter().map(Change::Sighted).collect();
    found.extend(unnamed.into_iter().map(FileCause::FoundByALibrary).map(Change::Exposes));
    found
}

fn names_of_removed(terms: &[Term], state: &State, tree: &dyn Tree) -> Vec<Change> {
    if terms.is_empty() {
        return Vec::new();
    }
    let mut found: Vec<Change> =
        in_sources(terms, state, tree).into_iter().map(Change::Sighted).collect();
    for input in state.inputs.keys() {
        let (Input::File(path) | Input::Section(path, _)) = input else { continue };
        let mut named = lines_with(terms, path, tree);
        named.dedup_by(|(one, _), (other, _)| one.of == other.of);
        for (term, _) in named {
            found.push(Change::Sighted(Sighting {
                of: term.of.clone(),
                at: Spot::Data(input.clone()),
            }));
        }
    }
    for path in state.unread_data() {
        if let Some((term, _)) = lines_with(terms, path, tree).first() {
            let cause = FileCause::NamesWhatIsGone { path: path.into(), name: term.text.clone() };
            found.push(Change::Exposes(cause));
        }
    }
    found
}
