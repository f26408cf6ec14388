//! Has each Node process of a command load `stub.cjs`.
//!
//! A daemon that the command starts keeps its environment after the run, and Node does not start if
//! a preload is missing. So the files that the environment names lie in the user's cache, and stay.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use prio_suite::hex_digest;

use crate::users_cache::{self, put};

const STUB: &str = include_str!("stub.cjs");
const SHIM: &str = include_str!("node.sh");

/// `exchange` is the folder that the stub goes on to, for as long as it is there.
pub(super) fn add_to(command: &mut Command, exchange: &Path) -> io::Result<()> {
    let name = format!("node-{}", hex_digest([STUB, SHIM]));
    let folder = users_cache::install(&name, exchange, install)?;

    let run = name_of_run(&folder, exchange);
    let mut options = env::var_os("NODE_OPTIONS").unwrap_or_default();
    options.push(format!(" {}", require_option(&run)));
    command.env("NODE_OPTIONS", options);

    // With no Node, a tool such as Bun must not be led to think that there is one.
    let folders: Vec<PathBuf> =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(unix) && folders.iter().any(|folder| folder.join("node").is_file()) {
        let path = env::join_paths([folder.join("bin"), run].into_iter().chain(folders));
        command.env("PATH", path.map_err(io::Error::other)?);
    }
    Ok(())
}

/// A path beside the stub that spells `exchange`, and leads to nothing. Task runners pass on
/// `NODE_OPTIONS` and `PATH`, and drop the variables that they do not know.
fn name_of_run(folder: &Path, exchange: &Path) -> PathBuf {
    let hex: String =
        exchange.to_string_lossy().bytes().map(|byte| format!("{byte:02x}")).collect();
    folder.join(format!("run-{hex}"))
}

/// `..` takes the name of the run back.
fn require_option(run: &Path) -> String {
    let stub = run.join("..").join("stub.cjs").display().to_string();
    format!("--require \"{}\"", stub.replace('\\', "\\\\").replace('"', "\\\""))
}

fn install(folder: &Path) -> io::Result<()> {
    put(folder, "stub.cjs", STUB.as_bytes())?;
    put(&folder.join("bin"), "node", SHIM.as_bytes())
}
