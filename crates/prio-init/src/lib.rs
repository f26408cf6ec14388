//! Writes a first `prio.toml` and a CI pipeline for the prio command. Not a stable interface.
//!
//! [`find_suites`] asks each runner about a repository's files, and a [`Pipeline`] fills one of
//! `templates/` with what they say.

mod ci;
mod config;
mod gitlab_host;
mod install_source;
mod pipeline;
mod suites;

pub use ci::{Ci, PipelineFile, other_ci};
pub use config::{ConfigFile, InvalidRemote, Remote};
pub use gitlab_host::GitlabHost;
pub use install_source::{InstallSource, InvalidSource};
pub use pipeline::Pipeline;
pub use suites::{DetectedSuite, find_suites, unread_manifests};
