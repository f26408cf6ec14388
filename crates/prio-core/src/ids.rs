use std::ops::Index;

use indexmap::IndexSet;

/// Distinct names, numbered in the order in which they were first seen.
#[derive(Debug, Clone, Default)]
pub struct Ids(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Ids {
    /// No names.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of `id`, which is added if it is new.
    pub fn intern(&mut self, id: &str) -> usize {
        self.position(id).unwrap_or_else(|| self.0.insert_full(id.into()).0)
    }

    /// The number of `id`, if it is known.
    pub fn position(&self, id: &str) -> Option<usize> {
        self.0.get_index_of(id)
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no name.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names, by number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(AsRef::as_ref)
    }
}

impl PartialEq for Ids {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Index<usize> for Ids {
    type Output = str;

    fn index(&self, position: usize) -> &str {
        &self.0[position]
    }
}

impl<S: AsRef<str>> FromIterator<S> for Ids {
    fn from_iter<I: IntoIterator<Item = S>>(ids: I) -> Self {
        Self(ids.into_iter().map(|id| id.as_ref().into()).collect())
    }
}
