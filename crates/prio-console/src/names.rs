//! Flags that take a name from one of the libraries' lists.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use prio_core::Level;
use prio_techniques::Contender;

/// Accepts one of `names`, which `--help` and the completions show, and looks it up with `find`.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    names: impl Iterator<Item = &'static str>,
    find: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(move |name| find(&name).ok_or("it is not listed"))
}

/// Accepts a level of coverage.
pub fn level_parser() -> impl TypedValueParser<Value = Level> {
    let find = |name: &str| Level::ALL.iter().copied().find(|level| level.name() == name);
    one_of(Level::ALL.iter().map(|level| level.name()), find)
}

/// Accepts a technique, or `optimal`.
pub fn contender_parser() -> impl TypedValueParser<Value = Contender<'static>> {
    one_of(Contender::all().map(|contender| contender.name()), Contender::named)
}
