//! Git: the calls, what they print, and why one may fail.

mod error;
mod output;
mod program;

pub use error::GitError;
pub use output::Commit;
pub(crate) use output::{Branch, Edit, Heads, Status};
pub(crate) use program::Git;
