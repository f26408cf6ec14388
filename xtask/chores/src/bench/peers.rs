//! The tools that prio is timed against.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask::workspace;

pub const SUBMODLIB: &str = "submodlib-py==0.0.3";
pub const TESTHUNCH: &str = "testhunch==0.6.0";

/// The Python of an environment in `folder` that has them.
pub fn install(python: &str, folder: &Path) -> Result<PathBuf> {
    // Only submodlib's compiled core is used, which needs none of its many dependencies.
    let requirements = ["--no-deps", SUBMODLIB, TESTHUNCH, "defusedxml==0.7.1"];
    workspace::python_with(python, &folder.join("venv"), &requirements)
}
