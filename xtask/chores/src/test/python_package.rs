//! The tests of the Python package, on the library that the workspace's own build makes.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use xtask::workspace;

const FOLDER: &str = "crates/prio-python";

/// The Python that has what those tests need.
pub fn install() -> Result<PathBuf> {
    let pins = fs::read_to_string(workspace::root().join(FOLDER).join("tests/requirements.txt"))?;
    let folder = workspace::target().join("runners/study");
    workspace::python_with("python3", &folder, &Vec::from_iter(pins.lines()))
}

/// maturin would build every crate again, for the features of this one alone.
pub fn test() -> Result<()> {
    let prio = workspace::prio()?;
    let build = ["build", "--quiet", "--workspace", "--lib", "--profile", workspace::PROFILE];
    workspace::run(workspace::cargo().args(build))?;
    let sources = workspace::root().join(FOLDER).join("python");
    let built = prio.with_file_name(format!("{DLL_PREFIX}prio_python{DLL_SUFFIX}"));
    fs::copy(built, sources.join("prio_study/_native.abi3.so"))?;

    let mut pytest = Command::new(install()?);
    pytest
        .args(["-m", "pytest", "-q", "--durations=3", "-p", "no:cacheprovider"])
        .env("PYTHONPATH", sources);
    workspace::run(pytest.env("PRIO", prio).current_dir(workspace::root().join(FOLDER)))
}
