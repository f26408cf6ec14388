//! What is particular to Maven and Gradle.

mod builds;
mod projects;
mod selection;
pub(crate) mod suite;
