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

    let option = require_option(&folder, exchange);
    let mut options = env::var_os("NODE_OPTIONS").unwrap_or_default();
    options.push(format!(" {option}"));
    command.env("NODE_OPTIONS", options).env("PRIO_NODE_OPTION", option);

    // With no Node, a tool such as Bun must not be led to think that there is one.
    let folders: Vec<PathBuf> =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(unix) && folders.iter().any(|folder| folder.join("node").is_file()) {
        let path = env::join_paths([folder.join("bin")].into_iter().chain(folders));
        command.env("PATH", path.map_err(io::Error::other)?);
    }
    Ok(())
}

/// It names `exchange` in a part of the stub's path that `..` takes back, since task runners pass on
/// `NODE_OPTIONS` and drop the variables that they do not know.
fn require_option(folder: &Path, exchange: &Path) -> String {
    let hex: String =
        exchange.to_string_lossy().bytes().map(|byte| format!("{byte:02x}")).collect();
    let stub = folder.join(format!("run-{hex}")).join("..").join("stub.cjs").display().to_string();
    format!("--require \"{}\"", stub.replace('\\', "\\\\").replace('"', "\\\""))
}

fn install(folder: &Path) -> io::Result<()> {
    put(folder, "stub.cjs", STUB.as_bytes())?;
    put(&folder.join("bin"), "node", SHIM.as_bytes())
}
