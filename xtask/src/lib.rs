//! What `cargo xtask`, the chores and the laboratory share.

mod median;
pub mod source_package;
pub mod workspace;

pub use self::median::median;
