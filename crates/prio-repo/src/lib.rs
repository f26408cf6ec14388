//! A repository as evidence for the prio command. Not a stable interface.

mod checkout;
pub mod code;
mod config;
mod digest;
mod error;
mod git;
mod repository;
pub mod session;

pub use checkout::Checkout;
pub use config::Config;
pub use error::Error;
pub use repository::Repository;
