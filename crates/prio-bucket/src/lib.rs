//! Immutable objects in S3, GCS, Azure or a folder. Not a stable interface.
//!
//! Every call to a [`Bucket`] has a deadline, and no [`Error`] repeats what a server or a variable
//! said, since that may hold a credential. What cannot be sent now waits in an [`Outbox`].

mod address;
mod bucket;
mod connect;
mod error;
mod outbox;
mod packed;

pub use address::{Address, BadAddress};
pub use bucket::{Added, Bucket, Extent};
pub use error::Error;
pub use outbox::Outbox;
pub use packed::Packed;
