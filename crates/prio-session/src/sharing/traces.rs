//! Passing states as objects. Each is named `STEM.INTERPRETER.PLACE.traces`, by digests.

use prio_bucket::Packed;
use prio_repo::SavedTraces;
use prio_store::{PassingState, Store};
use prio_suite::hex_digest;
use serde::{Deserialize, Serialize};

use super::layout::{Kind, Side, time_of};
use super::remote::{MOST_BYTES, Remote};
use super::trouble::Trouble;

/// The jobs of a matrix leave a state each. Those within this time of the newest are still in use.
const IN_USE_MILLIS: i64 = 24 * 60 * 60 * 1000;
const DEFAULT_STATES: usize = 4;
/// So many of one interpreter and place stay, for the shards that have agreed on an earlier one.
const KEPT: usize = 4;

#[derive(Serialize, Deserialize)]
struct StateObject<'a> {
    interpreter: &'a str,
    place: &'a str,
    outline: &'a [u8],
    traces: &'a [u8],
}

/// The name and the object for the state that the run of this `stem` has led to.
pub(super) fn object_of(stem: &str, saved: &SavedTraces) -> (String, Packed) {
    let SavedTraces { interpreter, state } = saved;
    let PassingState { place, outline, traces, .. } = state;
    let name = format!("{stem}.{}.{}", hex_digest([interpreter]), hex_digest([place]));
    let object = StateObject { interpreter, place, outline, traces };
    let bytes = postcard::to_allocvec(&object).expect("a state is plain data");
    (Kind::Traces.name(&name), Packed::new(&bytes))
}

/// The digests of the interpreter and the place in the name of a state.
fn kind_of(name: &str) -> Option<(&str, &str)> {
    let mut parts = name.split('.').skip(1);
    Some((parts.next()?, parts.next()?))
}

/// The newest state of each place, among those of `interpreter` or else of the one that ran last.
pub(super) fn to_fetch<'a>(
    side: &Side,
    names: &'a [String],
    interpreter: Option<&str>,
) -> Vec<&'a String> {
    let most = if *side == Side::Default { DEFAULT_STATES } else { 1 };
    let mut wanted_interpreter = interpreter.map(|interpreter| hex_digest([interpreter]));
    let mut chosen: Vec<&String> = Vec::new();
    for name in Kind::Traces.among(names) {
        let Some((own_interpreter, _)) = kind_of(name) else { continue };
        if own_interpreter != wanted_interpreter.get_or_insert_with(|| own_interpreter.into()) {
            continue;
        }
        let newest = time_of(chosen.first().unwrap_or(&name)).unwrap_or_default();
        let is_in_use = time_of(name).is_some_and(|time| newest - time <= IN_USE_MILLIS);
        if !is_in_use || chosen.len() == most {
            break;
        }
        if !chosen.iter().any(|newer| kind_of(newer) == kind_of(name)) {
            chosen.push(name);
        }
    }
    chosen
}

/// The states among `names` that enough newer ones of the same kind as `sent` have replaced.
pub(super) fn replaced_by<'a>(sent: &'a str, names: &'a [String]) -> Vec<&'a String> {
    Kind::Traces.among(names).filter(|name| kind_of(name) == kind_of(sent)).skip(KEPT).collect()
}

/// Adds those of the states with these `names` that the store lacks. A branch's vouch only on it.
pub(super) fn fetch(
    remote: &Remote,
    store: &Store,
    side: &Side,
    scope: &str,
    names: &[&String],
) -> Result<(), Trouble> {
    let known = store.origins_of_traces(scope)?;
    let folder = side.history(scope);
    let mut lacking: Vec<String> = names.iter().map(|name| format!("{folder}/{name}")).collect();
    lacking.retain(|name| !known.contains(name));
    let only_on = match side {
        Side::Default => None,
        Side::Branch(name) => Some(name),
    };
    for (name, content) in remote.get_all(&lacking, MOST_BYTES).into_iter().rev() {
        let Ok(object) = postcard::from_bytes::<StateObject>(&content) else {
            remote.note_damaged(&name);
            continue;
        };
        let state = PassingState {
            place: format!("{folder} {}", object.place),
            only_on: only_on.cloned(),
            origin: Some(name),
            outline: object.outline.into(),
            traces: object.traces.into(),
        };
        store.add_traces(scope, object.interpreter, &state)?;
    }
    Ok(())
}
