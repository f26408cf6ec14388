//! What can go wrong with the shared history. The tests run all the same.

use prio_bucket::Address;

use crate::words::some_names;

/// Some trouble with the shared history.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    /// The plan rests on what the store had, and on what arrived in time.
    #[error("cannot read {address}, as {cause}; going by what is known here")]
    CannotRead {
        /// The bucket.
        address: Address,
        /// Why not.
        cause: prio_bucket::Error,
    },
    /// The results wait in the outbox.
    #[error(
        "cannot write to {address}, as {cause}; a later run in this checkout sends the results"
    )]
    CannotSend {
        /// The bucket.
        address: Address,
        /// Why not.
        cause: prio_bucket::Error,
    },
    /// The outbox cannot be written.
    #[error("this run is not shared, as its outbox cannot be written: {0}")]
    NoOutbox(std::io::Error),
    /// The object of this full name fails its checksum, or holds something else.
    #[error("{0} is damaged, and is passed over")]
    Damaged(String),
    /// A later release wrote it.
    #[error("{0} is from a newer prio, and is passed over")]
    Newer(String),
    /// Without an agreement, a shard takes no test for another's.
    #[error("cannot agree with the other shards through {address}, as {cause}")]
    NoAgreement {
        /// The bucket.
        address: Address,
        /// Why not.
        cause: prio_bucket::Error,
    },
    /// Some machine listed these tests, and the shard that they fell to did not.
    #[error("no shard has run {}, which only some of the machines list", some_names(.0))]
    RunByNoShard(Vec<String>),
    /// The store could not take what was fetched, or give what was to be sent.
    #[error("the shared history is not up to date: {0}")]
    Store(#[from] prio_repo::Error),
}

impl From<prio_store::Error> for Trouble {
    fn from(error: prio_store::Error) -> Self {
        Self::Store(error.into())
    }
}
