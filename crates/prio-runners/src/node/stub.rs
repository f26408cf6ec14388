//! Has each Node process of a command load `stub.cjs`.
//!
//! A daemon that the command starts keeps its environment after the run, and Node does not start if
//! a preload is missing. So the files that the environment names lie in the user's cache, and stay.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use prio_suite::hex_digest;
use tempfile::NamedTempFile;

const STUB: &str = include_str!("stub.cjs");
const SHIM: &str = include_str!("node.sh");

/// `exchange` is the folder that the stub goes on to, for as long as it is there.
pub(super) fn add_to(command: &mut Command, exchange: &Path) -> io::Result<()> {
    let name = format!("node-{}", hex_digest([STUB, SHIM]));
    let lasting = users_cache().map(|cache| cache.join("prio").join(&name));
    let folder = match lasting {
        Some(folder) if install(&folder).is_ok() => folder,
        _ => {
            let folder = exchange.join(&name);
            install(&folder)?;
            folder
        }
    };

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

fn users_cache() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let named = env::var_os(variable).map(PathBuf::from);
    let usual = env::home_dir().map(|home| home.join(".cache"));
    named.into_iter().chain(usual).find(|folder| folder.is_absolute())
}

fn install(folder: &Path) -> io::Result<()> {
    put(folder, "stub.cjs", STUB)?;
    put(&folder.join("bin"), "node", SHIM)
}

/// Another run may be reading the file, so it appears whole.
fn put(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    let file = folder.join(name);
    if fs::read_to_string(&file).is_ok_and(|present| present == text) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    // A script that is open for writing cannot be started.
    draft.into_temp_path().persist(file).map_err(|error| error.error)
}
