use prio_core::Ids;
use prio_repo::Workspace;
use prio_store::Store;
use prio_suite::Listing;

/// One scope of a store, beside the files that its tests run on.
#[derive(Clone, Copy)]
pub struct StoredSuite<'a> {
    /// The files.
    pub workspace: &'a Workspace<'a>,
    /// The store.
    pub store: &'a Store,
    /// The scope.
    pub scope: &'a str,
}

/// Which of a suite's tests are asked about.
#[derive(Debug, Clone, Copy)]
pub enum Tests<'a> {
    /// Those that the store takes to be in the suite today.
    Stored,
    /// These, each by its own id or its JUnit id.
    Named(&'a Ids),
    /// Those that a runner has just listed.
    Listed(&'a Listing),
}

impl<'a> Tests<'a> {
    pub(crate) fn listing(self) -> Option<&'a Listing> {
        match self {
            Self::Listed(listing) => Some(listing),
            Self::Stored | Self::Named(_) => None,
        }
    }
}
