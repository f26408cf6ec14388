//! Which of the objects that some work has made can still be there afterwards, by the types of the
//! fields that might hold them.

use std::collections::BTreeSet;

use prio_impact::ClassPath;
use prio_source::class_file::Member;

/// The JDK's types, and starts of their names, that hold no object of the project's.
const LEAVES: [&str; 21] = [
    "java/io/File;",
    "java/lang/Boolean;",
    "java/lang/Byte;",
    "java/lang/Character;",
    "java/lang/Class;",
    "java/lang/Class<",
    "java/lang/Double;",
    "java/lang/Float;",
    "java/lang/Integer;",
    "java/lang/Long;",
    "java/lang/Short;",
    "java/lang/String;",
    "java/math/",
    "java/nio/ByteOrder;",
    "java/nio/charset/Charset;",
    "java/nio/file/Path;",
    "java/time/",
    "java/util/Locale;",
    "java/util/logging/Logger;",
    "java/util/regex/Pattern;",
    "org/slf4j/Logger;",
];
/// These hold only what their type arguments say.
const CONTAINERS: [&str; 8] = [
    "java/util/ArrayList<",
    "java/util/Collection<",
    "java/util/HashMap<",
    "java/util/List<",
    "java/util/Map<",
    "java/util/Set<",
    "java/util/concurrent/ConcurrentHashMap<",
    "java/util/concurrent/ConcurrentMap<",
];

/// Those of the classes `made` whose objects `fields` may hold, directly or through others.
pub(super) fn held_by<'a>(
    fields: impl IntoIterator<Item = &'a Member>,
    made: &BTreeSet<String>,
    classes: &ClassPath,
) -> BTreeSet<String> {
    let mut signatures = Vec::from_iter(fields.into_iter().filter_map(|it| it.signature.clone()));
    let mut types = BTreeSet::new();
    let mut held = BTreeSet::new();
    while let Some(signature) = signatures.pop() {
        let Some(named) = types_in(&signature, classes) else { return made.clone() };
        for name in named.into_iter().filter(|name| types.insert(name.clone())) {
            let lines = made.iter().map(|class| classes.line(class));
            for above in lines.filter(|line| line.contains(&name)).flatten() {
                if held.insert(above.clone()) {
                    let class = classes.class(&above);
                    let members = class.iter().flat_map(|class| class.members.values());
                    signatures.extend(
                        members.filter(|it| !it.is_static).filter_map(|it| it.signature.clone()),
                    );
                }
            }
        }
    }
    held
}

/// The types in a field's signature, any of which the project may extend. `None` if the field may
/// hold anything.
fn types_in(signature: &str, classes: &ClassPath) -> Option<Vec<String>> {
    let mut types = Vec::new();
    for part in signature.split_inclusive([';', '<']) {
        let part = part.trim_start_matches(['[', '+', '>']);
        if part.is_empty() || part == ";" || part.len() == 1 && "BCDFIJSZ".contains(part) {
            continue;
        }
        let name = part.strip_prefix('L')?;
        let is_closed =
            LEAVES.iter().any(|leaf| name.starts_with(leaf)) || CONTAINERS.contains(&name);
        let name = name.trim_end_matches([';', '<']);
        // A lambda may hold anything.
        if !is_closed && classes.class(name)?.is_interface {
            return None;
        }
        types.push(name.into());
    }
    Some(types)
}
