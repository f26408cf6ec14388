//! Installs the versions that `tests/runners/` pins into `target/runners/`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result, ensure};
use xtask::workspace;

/// The first release of nextest 0.9 that prio supports, and the first that it takes coverage from.
const OLDEST_NEXTEST: u32 = 91;
pub const NEXTEST_WITH_COVERAGE: u32 = 116;

pub fn pinned(file: &str) -> Result<String> {
    Ok(fs::read_to_string(workspace::root().join("tests/runners").join(file))?)
}

pub fn home(name: &str) -> PathBuf {
    workspace::target().join("runners").join(name)
}

/// The Python that has pytest and its plugins.
pub fn python() -> Result<PathBuf> {
    install_python("python3", "requirements.txt", &home("python"))
}

/// The Python that has the frameworks which prio knows. Their plugins would slow every other test.
pub fn frameworks() -> Result<PathBuf> {
    install_python("python3", "frameworks.txt", &home("frameworks"))
}

pub fn javascript() -> Result<()> {
    install_javascript(Command::new("npm"), ".", &home("node"))
}

/// Go and CMake.
pub fn programs() -> Result<()> {
    install_programs("conda.txt", &home("conda"))
}

/// conda-forge lacks it, so the Go of [`programs`] builds it.
pub fn gotestsum() -> Result<()> {
    let package = format!("gotest.tools/gotestsum@{}", pinned("gotestsum-version.txt")?.trim());
    let folder = home("gotestsum");
    let stamp = folder.join("installed.txt");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&package) {
        let mut go = Command::new(home("conda/bin/go"));
        workspace::run(go.args(["install", &package]).env("GOBIN", &folder))?;
        fs::write(stamp, package)?;
    }
    Ok(())
}

/// Installs the conda-forge packages that the file `pins` in `tests/runners/` names.
pub fn install_programs(pins: &str, folder: &Path) -> Result<()> {
    let packages = pinned(pins)?;
    let stamp = folder.join("installed.txt");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&packages) {
        install_from_conda_forge(&packages, folder)?;
        fs::write(stamp, packages)?;
    }
    Ok(())
}

/// `packages` has one on each line.
fn install_from_conda_forge(packages: &str, folder: &Path) -> Result<()> {
    let mut create = Command::new("micromamba");
    create.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]);
    workspace::run(create.arg(folder).args(packages.lines()))
}

/// Installs the pins of the file `pins` in `tests/runners/`.
pub fn install_python(python: &str, pins: &str, folder: &Path) -> Result<PathBuf> {
    workspace::python_with(python, folder, &pinned(pins)?.lines().collect::<Vec<_>>())
}

/// The same for the npm package in the folder `pins`.
pub fn install_javascript(mut npm: Command, pins: &str, folder: &Path) -> Result<()> {
    let lock = pinned(&format!("{pins}/package-lock.json"))?;
    let stamp = folder.join("installed.txt");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&lock) {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("package.json"), pinned(&format!("{pins}/package.json"))?)?;
        fs::write(folder.join("package-lock.json"), &lock)?;
        let install = ["ci", "--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"];
        workspace::run(npm.args(install).current_dir(folder))?;
        fs::write(stamp, lock)?;
    }
    Ok(())
}

/// Takes a recent nextest from the path, or else a built one from conda-forge, or else an older one
/// from the path. Only with none of those is it built here, which takes minutes.
pub fn nextest() -> Result<()> {
    if check_nextest(NEXTEST_WITH_COVERAGE).is_ok() {
        return Ok(());
    }
    let version = pinned("nextest-version.txt")?;
    let package = format!("cargo-nextest={}", version.trim());
    if install_from_conda_forge(&package, &home("nextest")).is_ok()
        || check_nextest(OLDEST_NEXTEST).is_ok()
    {
        return Ok(());
    }
    let install = ["install", "cargo-nextest", "--locked", "--version", version.trim(), "--root"];
    workspace::run(workspace::cargo().args(install).arg(home("nextest")))
}

/// Fails unless the nextest that the tests would use is at least version 0.9.`oldest`.
pub fn check_nextest(oldest: u32) -> Result<()> {
    let mut nextest = Command::new("cargo-nextest");
    let banner = workspace::stdout(nextest.env("PATH", path_with_nextest()?).arg("--version"))?;
    let version = banner.split_whitespace().nth(1).context("nextest names no version")?;
    let mut numbers = Vec::new();
    for number in version.split(['.', '-']).take(3) {
        numbers.push(number.parse::<u32>()?);
    }
    ensure!(numbers >= vec![0, 9, oldest], "nextest is {version} here");
    Ok(())
}

/// `PATH`, with the nextest that is installed here in front.
pub fn path_with_nextest() -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(iter::once(home("nextest/bin")).chain(env::split_paths(&path)))?)
}
