//! What can be told of a `make` without running it.

mod arguments;
mod rules;

pub(crate) use arguments::MakeCommand;
pub(crate) use rules::recipes_of_goals;
