//! What a branch or a commit has changed, by git.
//!
//! This change guides the order. Selection goes by traces, and takes it only as more to keep.

mod base;
mod contents;
mod files;
mod past;
mod unknown;

pub use base::Base;
pub(crate) use contents::{Newer, contents_of};
pub use files::{CodeChange, FileChange, differences_from};
pub use past::{CommitEdits, PastChanges, last_commits};
pub use unknown::UnknownChange;
