//! Finds the methods that may keep a result in a field, for whoever reads that field later.
//!
//! It goes by the instructions and not by any name of the project's, and errs toward too many.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use prio_source::class_file::{Handling, MemberName, Origin, Reference};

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
/// The JDK's methods that fill an argument, each with its number.
const FILLING: [(&str, usize); 6] = [
    ("addAll(Ljava/util/Collection;[", 0),
    ("arraycopy(", 2),
    ("fill(", 0),
    ("read", 0),
    ("setAll(", 0),
    ("sort(", 0),
];
const IMMUTABLE: [&str; 2] = ["java/math/", "java/time/"];
/// What is given to these never comes back.
const LOGGERS: [&str; 5] = [
    "java/util/logging/",
    "org/apache/commons/logging/",
    "org/apache/log4j/",
    "org/apache/logging/log4j/",
    "org/slf4j/",
];
const HOLDING_NOTHING: [&str; 6] = [
    "java/io/Serializable",
    "java/lang/Cloneable",
    "java/lang/Comparable",
    "java/lang/Enum",
    "java/lang/Object",
    "java/lang/Record",
];

/// Each method that may put something into a parameter, with that one's number.
type Altered = HashSet<(usize, usize)>;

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
        let altered = altered_parameters(calls);
        for (number, method) in calls.those(0..count) {
            for (origin, handling) in handlings_of(method) {
                if !matches!(origin, Origin::Parameter(_)) && alters(handling, &altered, calls) {
                    let held = stores.fields_behind(origin, calls).into_iter();
                    fills[number].extend(held.filter(|field| may_hold_anything(field, calls)));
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

    /// The fields whose content an object may be.
    fn fields_behind(&self, origin: &Origin, calls: &Calls) -> Vec<Field> {
        match origin {
            Origin::Parameter(_) => Vec::new(),
            Origin::Field(name) => Vec::from_iter(field(name, calls)),
            Origin::Getter(name) => {
                let read = calls.targets_of(name).into_iter().flat_map(|it| &self.reads[it]);
                read.cloned().collect()
            }
        }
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

fn handlings_of<'a>(method: &'a Method) -> &'a [(Origin, Handling)] {
    method.member().map_or(&[], |member| &member.handlings)
}

fn altered_parameters(calls: &Calls) -> Altered {
    let mut altered = Altered::default();
    loop {
        let before = altered.len();
        for (number, method) in calls.those(0..calls.methods.len()) {
            for (origin, handling) in handlings_of(method) {
                if let Origin::Parameter(parameter) = *origin
                    && !altered.contains(&(number, parameter))
                    && alters(handling, &altered, calls)
                {
                    altered.insert((number, parameter));
                }
            }
        }
        if altered.len() == before {
            return altered;
        }
    }
}

/// An object of the project's keeps things in fields of its own, which have their own fillers.
fn may_hold_anything(field: &Field, calls: &Calls) -> bool {
    let Some(class) = type_of(field).strip_prefix('L') else {
        return type_of(field).starts_with('[');
    };
    let class = class.trim_end_matches(';');
    if calls.classes.class(class).is_none() {
        return true;
    }
    let mut above = calls.classes.line(class).into_iter();
    above.any(|it| calls.classes.class(&it).is_none() && !HOLDING_NOTHING.contains(&it.as_str()))
}

fn alters(handling: &Handling, altered: &Altered, calls: &Calls) -> bool {
    let is_in = |name: &str, starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let is_projects =
        |call: &MemberName| calls.classes.resolve(&call.class, &call.key, |_| ()).is_some();
    match handling {
        Handling::Filled => true,
        Handling::Receives(call) if call.class.starts_with("java/") => {
            is_in(&call.key, &STORING) && !is_in(&call.class, &IMMUTABLE)
        }
        Handling::Receives(call) if calls.classes.class(&call.class).is_some() => {
            is_in(&call.key, &STORING) && !is_projects(call)
        }
        Handling::Receives(call) => !call.class.starts_with('[') && !is_in(&call.class, &LOGGERS),
        Handling::Given(call, number) if call.class.starts_with("java/") => {
            FILLING.iter().any(|(name, filled)| call.key.starts_with(name) && filled == number)
        }
        Handling::Given(call, number) => {
            calls.targets_of(call).into_iter().any(|target| altered.contains(&(target, *number)))
        }
    }
}
