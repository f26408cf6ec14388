//! Finds the methods that may keep a result in a field, for whoever reads that field later.
//!
//! It goes by the instructions and not by any name of the project's, and errs toward too many.

use std::collections::BTreeSet;

use foldhash::HashMap;
use prio_source::class_file::{MemberName, Reference};

use super::calls::{Calls, Method};

/// How the names of the JDK's methods start that put something into a collection or a holder.
const STORING: [&str; 13] = [
    "accumulate",
    "add",
    "compareAnd",
    "complete",
    "compute",
    "getAnd",
    "load",
    "merge",
    "offer",
    "push",
    "put",
    "set",
    "update",
];
/// What is given to these never comes back.
const LOGGERS: [&str; 5] = [
    "java/util/logging/",
    "org/apache/commons/logging/",
    "org/apache/log4j/",
    "org/apache/logging/log4j/",
    "org/slf4j/",
];

/// A field, by the class that declares it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Field {
    pub(super) name: MemberName,
    pub(super) is_static: bool,
}

pub(super) struct Stores {
    /// The project's fields that each method reads, by the number of its hit.
    pub(super) reads: Vec<Vec<Field>>,
    /// The methods beneath which a field's content may have been worked out.
    pub(super) fillers: HashMap<Field, BTreeSet<usize>>,
}

impl Stores {
    pub(super) fn find(calls: &Calls) -> Self {
        let count = calls.methods.len();
        let mut stores = Self { reads: vec![Vec::new(); count], fillers: HashMap::default() };
        let mut fills: Vec<Vec<Field>> = vec![Vec::new(); count];
        for (number, method) in calls.those(0..count) {
            for reference in method.references() {
                match reference {
                    Reference::Reads(name) => stores.reads[number].extend(field(name, calls)),
                    Reference::Writes(name) => fills[number].extend(field(name, calls)),
                    _ => {}
                }
            }
        }
        for (number, method) in calls.those(0..count) {
            for held in stores.held_by(number, calls) {
                if may_store_into(held, method, calls) {
                    fills[number].push(held.clone());
                }
            }
            // What an object is made with belongs to its making, and likewise for a class.
            fills[number].retain(|field| match field.is_static {
                true => !method.is_initializer() || field.name.class != method.class,
                false => !method.is_constructor(),
            });
        }
        for (number, method) in calls.those(0..count) {
            let mut filled = fills[number].clone();
            if !calls.is_of_a_test(method) {
                filled.extend(stores.filled_through_helpers(number, &fills, calls));
            }
            for field in filled {
                stores.fillers.entry(field).or_default().insert(number);
            }
        }
        stores
    }

    /// The fields that a method reads itself, or gets from a getter.
    fn held_by(&self, number: usize, calls: &Calls) -> Vec<&Field> {
        let mut held = Vec::from_iter(&self.reads[number]);
        for (callee, getter) in calls.those(calls.callees[number].iter().copied()) {
            if let Some((_, result)) = getter.key.split_once("()") {
                held.extend(self.reads[callee].iter().filter(|field| type_of(field) == result));
            }
        }
        held
    }

    /// A method that looks for a result with one helper and stores it with another has worked it out.
    fn filled_through_helpers(
        &self,
        number: usize,
        fills: &[Vec<Field>],
        calls: &Calls,
    ) -> Vec<Field> {
        let callees = &calls.callees[number];
        let mut filled = Vec::new();
        for (helper, method) in calls.those(callees.iter().copied()) {
            if method.key.contains("()") {
                continue;
            }
            for field in &fills[helper] {
                let mut others = callees.iter().chain([&number]).filter(|&&it| it != helper);
                if others.any(|&it| self.reads[it].contains(field) && !fills[it].contains(field)) {
                    filled.push(field.clone());
                }
            }
        }
        filled
    }
}

fn field(name: &MemberName, calls: &Calls) -> Option<Field> {
    let (class, is_static) = calls.classes.resolve(&name.class, &name.key, |it| it.is_static)?;
    Some(Field { name: MemberName { class, key: name.key.clone() }, is_static })
}

fn type_of(field: &Field) -> &str {
    field.name.key.rsplit(':').next().unwrap_or_default()
}

/// An object of the project's keeps things in fields of its own, which have their own fillers.
fn may_store_into(field: &Field, method: &Method, calls: &Calls) -> bool {
    if type_of(field).starts_with('[') {
        return method.member().is_some_and(|member| member.fills_array);
    }
    let Some(class) = type_of(field).strip_prefix('L').and_then(|it| it.strip_suffix(';')) else {
        return false;
    };
    if LOGGERS.iter().any(|start| class.starts_with(start)) {
        return false;
    }
    method.references().iter().any(|reference| match reference {
        Reference::Calls(call) => stores_into(call, class, calls),
        _ => false,
    })
}

fn stores_into(call: &MemberName, class: &str, calls: &Calls) -> bool {
    let is_on_it = call.class == class;
    let is_storing = STORING.iter().any(|start| call.key.starts_with(start));
    if class.starts_with("java/") {
        let are_collections =
            class.starts_with("java/util/") && call.class.starts_with("java/util/");
        return is_storing && (is_on_it || are_collections) && !class.starts_with("java/math/");
    }
    if calls.classes.class(class).is_none() {
        return is_on_it;
    }
    is_on_it && is_storing && calls.classes.resolve(class, &call.key, |_| ()).is_none()
}
