//! A release of a package on PyPI, with its tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace;

/// The source package of a release, fetched into `folder`, which is that release's own.
pub fn download(python: &str, package: &str, version: &str, folder: &Path) -> Result<PathBuf> {
    let archives = folder.join("download");
    let mut pip = Command::new(python);
    pip.args(["-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]);
    pip.args(["--no-binary", package, "--dest"]).arg(&archives);
    workspace::stdout(pip.arg(format!("{package}=={version}")))?;
    Ok(fs::read_dir(archives)?.next().context("pip downloaded nothing")??.path())
}

/// Puts what lies in the top folder of `archive` in place of `folder`.
pub fn unpack(archive: &Path, folder: &Path) -> Result<()> {
    let draft = folder.with_extension("draft");
    fs::create_dir_all(&draft)?;
    let mut tar = Command::new("tar");
    workspace::run(tar.arg("-xf").arg(archive).arg("--strip-components=1").arg("-C").arg(&draft))?;
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::rename(draft, folder)?)
}
