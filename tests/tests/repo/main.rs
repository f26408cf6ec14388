//! `prio record`, and planning from `prio.toml`, git and coverage, in real git repositories.

mod change;
mod config;
mod first_release;
mod project;
mod record;
mod replay;
mod reports;
mod selection;
