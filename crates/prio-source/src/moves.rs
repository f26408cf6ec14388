//! The definitions that run as a module loads, and that have changed places.

use foldhash::HashMap;

use crate::definition::{AtLoad, Definition, Effect, Role};
use crate::module::Module;

/// With more moves than this, each is taken to act, so that the time stays linear.
const MAX_EXAMINED: usize = 200;

/// A definition whose new place may matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moved {
    /// Its place among the new module's definitions.
    pub index: usize,
    /// Whether it, or something that it has passed, does more than bind names. If not, it has
    /// passed something with which it shares a name.
    pub acts: bool,
}

/// A definition that both modules have.
struct Kept<'a> {
    definition: &'a Definition,
    index: usize,
    old_index: usize,
}

pub(crate) fn find(old: &Module, new: &Module) -> Vec<Moved> {
    let old_places: HashMap<&str, usize> =
        old.definitions.iter().map(|definition| definition.key.as_str()).zip(0..).collect();
    let mut kept = Vec::new();
    for (index, definition) in new.definitions.iter().enumerate() {
        if matches!(definition.role, Role::Header | Role::Import | Role::Statement)
            && let Some(&old_index) = old_places.get(definition.key.as_str())
        {
            kept.push(Kept { definition, index, old_index });
        }
    }
    let displaced = out_of_order(&kept);
    let mut moves = Vec::new();
    for &moved in &displaced {
        if displaced.len() > MAX_EXAMINED {
            moves.push(Moved { index: moved.index, acts: true });
        } else {
            moves.extend(examine(moved, &kept));
        }
    }
    moves
}

/// All but a longest run of those that are still in their old order.
fn out_of_order<'k, 'a>(kept: &'k [Kept<'a>]) -> Vec<&'k Kept<'a>> {
    // For each length, the run of that length with the least end. Each member names the one before it.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = vec![None; kept.len()];
    for (position, one) in kept.iter().enumerate() {
        let length = ends.partition_point(|&end| kept[end].old_index < one.old_index);
        before[position] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = position,
            None => ends.push(position),
        }
    }
    let mut stays = vec![false; kept.len()];
    let mut member = ends.last().copied();
    while let Some(position) = member {
        stays[position] = true;
        member = before[position];
    }
    kept.iter().zip(stays).filter(|(_, stays)| !stays).map(|(one, _)| one).collect()
}

fn examine(moved: &Kept, all: &[Kept]) -> Option<Moved> {
    let mut shares_a_name = false;
    for other in all {
        let has_passed = (other.index < moved.index) != (other.old_index < moved.old_index);
        if !has_passed {
            continue;
        }
        if moved.definition.at_load != AtLoad::Binds || other.definition.at_load != AtLoad::Binds {
            return Some(Moved { index: moved.index, acts: true });
        }
        shares_a_name |= binds_a_name_of(moved.definition, other.definition)
            || binds_a_name_of(other.definition, moved.definition);
    }
    if shares_a_name { Some(Moved { index: moved.index, acts: false }) } else { None }
}

fn binds_a_name_of(one: &Definition, other: &Definition) -> bool {
    for effect in &one.effects {
        let shares = match effect {
            Effect::WholeModule => true,
            // What an import mentions are the names of other modules.
            Effect::Binds(_) if other.role == Role::Import => other.effects.contains(effect),
            Effect::Binds(name) => {
                other.effects.contains(effect) || other.mentioned_names().any(|used| used == name)
            }
            _ => false,
        };
        if shares {
            return true;
        }
    }
    false
}
