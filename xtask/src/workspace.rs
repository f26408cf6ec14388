//! Paths in the checkout, and the programs that the tasks start.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The cargo profile that this program was built in.
pub const PROFILE: &str = if cfg!(debug_assertions) { "dev" } else { "release" };

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in a workspace")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command
}

/// Runs `command` with its output shown, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// The stdout of `command`, which must succeed.
pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}\n{stderr}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// The `prio` binary, freshly built in this program's own profile.
pub fn prio() -> Result<PathBuf> {
    let build = ["build", "--quiet", "--locked", "--workspace", "--bin", "prio"];
    run(cargo().args(build).args(["--profile", PROFILE]))?;
    let folder = if cfg!(debug_assertions) { "debug" } else { "release" };
    Ok(target().join(folder).join(format!("prio{}", env::consts::EXE_SUFFIX)))
}

/// The Python of a virtual environment at `folder`, made with `python` if it is not there yet, in
/// which `pip install` has been run with `requirements`.
pub fn python_with(python: &str, folder: &Path, requirements: &[&str]) -> Result<PathBuf> {
    let interpreter = folder.join("bin/python");
    let stamp = folder.join("installed.txt");
    let wanted = requirements.join("\n");
    if std::fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
        let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
        run(Command::new(&interpreter).args(pip).args(requirements))?;
        std::fs::write(stamp, wanted)?;
    }
    Ok(interpreter)
}
