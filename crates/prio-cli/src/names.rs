//! Flags that take a name from one of the libraries' lists.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Accepts one of `names`, which `--help` and the completions show, and looks it up with `find`.
pub(crate) fn one_of<T: Clone + Send + Sync + 'static>(
    names: impl Iterator<Item = &'static str>,
    find: fn(&str) -> Option<T>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(move |name| find(&name).ok_or("it is not listed"))
}
