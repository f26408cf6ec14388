use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Function, Outline};

/// How two texts of a file differ. Comments and layout do not count.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The functions of both texts whose body or declaration differs.
    pub edited: Vec<String>,
    /// The functions that only the new text has.
    pub added: Vec<String>,
    /// The functions that only the old text has.
    pub removed: Vec<String>,
    /// Whether anything differs that takes effect without a call: a constant, an import, a
    /// decorator, a default argument, or which functions there are.
    pub outside: bool,
    /// The names outside functions whose definition differs, or is made from one that does.
    pub names: Vec<String>,
    /// The same as `outside`, but for the declarations of tests.
    pub(crate) outside_tests: bool,
}

/// How `new` differs from `old`.
pub fn difference(old: &Outline, new: &Outline) -> Difference {
    let (before, after) = (by_name(old), by_name(new));
    let mut difference = Difference::default();
    // The functions whose difference shows even where their old body never ran.
    let mut redeclared: Vec<&Function> = Vec::new();
    for function in &old.functions {
        match after.get(function.name.as_str()) {
            None => {
                difference.removed.push(function.name.clone());
                redeclared.push(function);
            }
            Some(now) if (now.header, now.body) != (function.header, function.body) => {
                difference.edited.push(function.name.clone());
                // A body with no statement leaves no trace in coverage.
                if now.header != function.header || function.statements.is_empty() {
                    redeclared.extend([function, now]);
                }
            }
            Some(_) => {}
        }
    }
    for function in new.functions.iter().filter(|it| !before.contains_key(it.name.as_str())) {
        difference.added.push(function.name.clone());
        if !function.private || mentions(old, &function.short_name) {
            redeclared.push(function);
        }
    }
    let items_differ =
        !digests(old).eq(digests(new)) || !places(old, &after).eq(places(new, &before));
    difference.outside = items_differ || !redeclared.is_empty();
    difference.outside_tests = items_differ || redeclared.iter().any(|it| !it.is_test);
    difference.names = changed_names(old, new);
    difference
}

fn by_name(outline: &Outline) -> HashMap<&str, &Function> {
    outline.functions.iter().map(|function| (function.name.as_str(), function)).collect()
}

fn digests(outline: &Outline) -> impl Iterator<Item = u64> {
    outline.items.iter().map(|item| item.digest)
}

/// Where the functions that `other` has too stand among each other and among the items.
fn places<'a>(
    outline: &'a Outline,
    other: &HashMap<&str, &Function>,
) -> impl Iterator<Item = (&'a str, usize)> {
    let places = outline.functions.iter().map(|it| (it.name.as_str(), it.items_before));
    places.filter(|(name, _)| other.contains_key(name))
}

fn mentions(outline: &Outline, name: &str) -> bool {
    outline.functions.iter().any(|function| function.mentions(name))
        || outline.items.iter().any(|item| item.uses.iter().any(|used| used == name))
}

fn changed_names(old: &Outline, new: &Outline) -> Vec<String> {
    let mut names = BTreeSet::new();
    for (one, other) in [(old, new), (new, old)] {
        let kept: HashSet<u64> = digests(other).collect();
        let changed = one.items.iter().filter(|item| !kept.contains(&item.digest));
        names.extend(changed.flat_map(|item| &item.defines));
    }
    for item in &new.items {
        if item.uses.iter().any(|used| names.contains(used) && !item.defines.contains(used)) {
            names.extend(&item.defines);
        }
    }
    names.into_iter().cloned().collect()
}
