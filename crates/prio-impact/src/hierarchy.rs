//! Whether defining a class does more than bind its name, through its bases.

use foldhash::HashSet;
use prio_source::{AtLoad, Effect, FileId, Reference, conventions_of, header_key};

use crate::graph::Graph;

/// Whether `base`, which stands in `file`, or a class above it may keep a note of its subclasses, as a
/// registry or an ORM does. Only the project's own plain classes are known not to.
pub(crate) fn is_noted_by_a_base<'a>(graph: &Graph<'a>, file: FileId, base: &'a Reference) -> bool {
    let mut pending = vec![(file, base)];
    let mut seen = HashSet::default();
    while let Some((file, base)) = pending.pop() {
        let Some(origin) = graph.origin(file, base) else { return true };
        let name = origin.name.spelling();
        if !seen.insert((origin.file, name)) {
            continue;
        }
        // A variable, or a class within another, is not followed.
        let header = graph.definition(origin.file, &header_key(name));
        let Some(header) = header.filter(|header| header.at_load == AtLoad::Binds) else {
            return true;
        };
        if origin.has_attribute || has_subclass_hook(graph, origin.file, name) {
            return true;
        }
        for effect in &header.effects {
            if let Effect::Inherits(above) = effect {
                pending.push((origin.file, above));
            }
        }
    }
    false
}

fn has_subclass_hook(graph: &Graph<'_>, file: FileId, class: &str) -> bool {
    let Some(hook) = conventions_of(graph.path(file)).subclass_hook else { return false };
    graph.definition(file, &format!("{class}.{hook}")).is_some()
}
