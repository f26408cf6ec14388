//! Finds the tests that get a result of changed code without running it.
//!
//! Coverage has no calls in it. One function is taken to call another if it mentions its name and
//! some test ran both.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::reach::Reach;
use crate::code::{Cache, Outline};

/// Where results of changed code may be kept.
#[derive(Default)]
pub(super) struct Kept {
    /// The functions that keep them, and that run whenever a test asks for one.
    pub(super) in_functions: BTreeSet<usize>,
    /// How one is kept where coverage does not see who gets it.
    pub(super) unseen: Option<String>,
}

pub(super) fn find(reach: &Reach<'_>, changed: &BTreeSet<usize>) -> Kept {
    let mut kept = Kept::default();
    // For each cache, all that ran in the tests that ran both it and changed code.
    let mut ran_with: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    let rows = reach.rows.iter().enumerate().take(if changed.is_empty() { 0 } else { usize::MAX });
    for (number, row) in rows {
        let ran = || reach.matrix.row(number);
        if !ran().any(|region| changed.contains(&region)) {
            continue;
        }
        for cache in ran().filter(|&region| cache_of(reach, region).is_some()) {
            ran_with.entry(cache).or_default().extend(ran());
        }
        let at_import = row.imported.iter().flat_map(|module| used_at_import(module)).collect();
        if let Some(region) = called(reach, at_import, ran(), changed) {
            kept.unseen = Some(format!("`{}` may run at import", &reach.ids[region]));
        }
    }
    for (cache, ran) in ran_with {
        let uses = reach.regions[cache].function().into_iter().flat_map(|function| &function.uses);
        let region = changed.get(&cache).copied();
        let Some(region) = region.or_else(|| called(reach, uses.collect(), ran, changed)) else {
            continue;
        };
        if cache_of(reach, cache) == Some(Cache::Inside) {
            kept.in_functions.insert(cache);
        } else if region == cache {
            kept.unseen = Some(format!("the results of `{}` are cached", &reach.ids[cache]));
        } else {
            let (region, cache) = (&reach.ids[region], &reach.ids[cache]);
            kept.unseen = Some(format!("`{cache}` may cache the results of `{region}`"));
        }
    }
    kept
}

fn cache_of(reach: &Reach<'_>, region: usize) -> Option<Cache> {
    reach.regions[region].function()?.cache
}

fn used_at_import(module: &Outline) -> impl Iterator<Item = &String> {
    let in_items = module
        .items
        .iter()
        .flat_map(|item| item.uses.iter().filter(|it| !item.defines.contains(it)));
    in_items.chain(module.functions.iter().flat_map(|function| &function.declared_with))
}

/// A changed function that `names` lead to, by way of the functions that `ran`.
fn called<'a>(
    reach: &'a Reach<'_>,
    mut names: Vec<&'a String>,
    ran: impl IntoIterator<Item = usize>,
    changed: &BTreeSet<usize>,
) -> Option<usize> {
    names.first()?;
    let mut by_name: HashMap<&String, Vec<usize>> = HashMap::new();
    for region in ran {
        let Some(function) = reach.regions[region].function() else { continue };
        for name in [&function.short_name, &function.called_as] {
            by_name.entry(name).or_default().push(region);
        }
    }
    while let Some(name) = names.pop() {
        for region in by_name.remove(name).into_iter().flatten() {
            if changed.contains(&region) {
                return Some(region);
            }
            names.extend(reach.regions[region].function().into_iter().flat_map(|it| &it.uses));
        }
    }
    None
}
