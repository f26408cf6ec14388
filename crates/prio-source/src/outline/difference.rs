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
    /// The names outside functions whose definition differs, or is made from one that does.
    pub names: Vec<String>,
}

/// How `new` differs from `old`.
pub fn difference(old: &Outline, new: &Outline) -> Difference {
    let (before, after) = (by_name(old), by_name(new));
    let mut difference = Difference::default();
    for function in &old.functions {
        match after.get(function.name.as_str()) {
            None => difference.removed.push(function.name.clone()),
            Some(now) if (now.header, now.body) != (function.header, function.body) => {
                difference.edited.push(function.name.clone());
            }
            Some(_) => {}
        }
    }
    let added = new.functions.iter().filter(|it| !before.contains_key(it.name.as_str()));
    difference.added = added.map(|function| function.name.clone()).collect();
    difference.names = changed_names(old, new);
    difference
}

fn by_name(outline: &Outline) -> HashMap<&str, &Function> {
    outline.functions.iter().map(|function| (function.name.as_str(), function)).collect()
}

fn digests(outline: &Outline) -> impl Iterator<Item = u64> {
    outline.items.iter().map(|item| item.digest)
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
