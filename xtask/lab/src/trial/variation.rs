//! How one run differs from the user's command.

use std::collections::{BTreeMap, BTreeSet};

/// How much of a run is needed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Until {
    #[default]
    End,
    /// It may stop once a part of the suite does not load.
    Unloadable,
    /// It may stop at that, or at the first failure.
    Red,
}

#[derive(Debug, Clone, Default)]
pub struct Variation {
    /// For the runner.
    pub flags: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub until: Until,
    /// Once one of these tests has failed, pytest only names the tests that are still to run.
    pub broken: BTreeSet<String>,
}

impl Variation {
    pub fn add_flags<'a>(&mut self, flags: impl IntoIterator<Item = &'a str>) {
        self.flags.extend(flags.into_iter().map(String::from));
    }
}
