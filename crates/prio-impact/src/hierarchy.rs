//! Whether defining a class does more than bind its name, through its bases.

use foldhash::HashSet;
use prio_source::{
    AtLoad, Base, Definition, Effect, FileId, Origin, conventions_of, header_key, name_in,
};

use crate::graph::Graph;
use crate::loading::{at_load, is_made_by};

/// Who may keep a note of a class.
#[derive(Default)]
pub(crate) struct Notes<'a> {
    /// The project's definitions that a known framework has made registries.
    pub(crate) registries: Vec<(FileId, &'a Definition)>,
    /// Whether the project's own code may, as a metaclass does. A trace shows what that did.
    pub(crate) by_own_code: bool,
    /// Whether a base class of a library's may, and then hand the class to anyone.
    pub(crate) by_a_library: bool,
}

/// For the class whose header is `class`.
pub(crate) fn notes_of<'a>(graph: &Graph<'a>, file: FileId, class: &'a Definition) -> Notes<'a> {
    let mut notes = Notes::default();
    let mut pending = vec![(file, class)];
    let mut seen = HashSet::default();
    while let Some((file, class)) = pending.pop() {
        for effect in &class.effects {
            let Effect::Inherits(base) = effect else { continue };
            match base {
                Base::Named(name) => match graph.origin(file, name) {
                    Some(base) if seen.insert((base.file, base.name)) => {
                        pending.extend(notes.add_own(graph, base));
                    }
                    Some(_) => {}
                    None => notes.by_a_library = true,
                },
                Base::Metaclass => notes.by_own_code = true,
                Base::Plain(framework) | Base::Registry(framework) if !graph.knows(framework) => {
                    notes.by_a_library = true;
                }
                Base::Plain(_) => {}
                Base::Registry(_) => notes.registries.push((file, class)),
            }
        }
    }
    notes
}

impl<'a> Notes<'a> {
    /// Adds a base that the project defines. It gives its header, if it is a class at the top of a file.
    fn add_own(&mut self, graph: &Graph<'a>, base: Origin<'a>) -> Option<(FileId, &'a Definition)> {
        let name = base.name.spelling();
        let header = graph.definition(base.file, &header_key(name));
        let Some(header) = header.filter(|_| !base.has_attribute) else {
            if is_made_by(graph, base, &Effect::MakesRegistry) {
                let binders = graph.binders_of(base.file, base.name);
                self.registries.extend(binders.map(|binder| (base.file, binder)));
            } else {
                // Nothing is known of what a variable holds, as in `db.Model`.
                self.by_a_library = true;
            }
            return None;
        };
        let is_decorated = header.effects.iter().any(|it| matches!(it, Effect::Calls { .. }));
        self.by_own_code |= is_decorated && at_load(graph, base.file, header) != AtLoad::Binds
            || has_subclass_hook(graph, base.file, name);
        Some((base.file, header))
    }
}

/// The header of the class at the top of the file that `definition` is a member of, if to add, remove
/// or redeclare it alters that class.
pub(crate) fn class_altered_by<'a>(
    graph: &Graph<'a>,
    file: FileId,
    definition: &Definition,
) -> Option<&'a Definition> {
    let (class, _) = name_in(&definition.key).split_once('.')?;
    if !definition.effects.contains(&Effect::Binds(class.into())) {
        return None;
    }
    graph.definition(file, &header_key(class))
}

fn has_subclass_hook(graph: &Graph<'_>, file: FileId, class: &str) -> bool {
    let Some(hook) = conventions_of(graph.path(file)).subclass_hook else { return false };
    graph.definition(file, &format!("{class}.{hook}")).is_some()
}
