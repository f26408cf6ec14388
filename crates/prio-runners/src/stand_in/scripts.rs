//! The scripts that stand in for programs, and the variables by which a command finds them.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io, iter};

use prio_suite::hex_digest;
use serde::{Deserialize, Serialize};

use crate::process::faithful_shell;
use crate::users_cache::{self, put};

const SCRIPT: &str = include_str!("stand-in.sh");
const LAUNCHER: &str = "prio-stand-in";
const USUAL_SHELL: &str = "/bin/sh";

#[derive(Serialize, Deserialize)]
pub(super) struct Scripts {
    folder: PathBuf,
    host: PathBuf,
    /// prio's own binary.
    guest: PathBuf,
}

impl Scripts {
    /// They lie in the user's cache and stay there, since a build may remember a program's path.
    pub(super) fn install(programs: &[&str], host: &Path) -> io::Result<Self> {
        // The first line of a script takes one argument at most, which is all that this has.
        let text = SCRIPT.replacen(USUAL_SHELL, faithful_shell().unwrap_or(USUAL_SHELL), 1);
        let name = format!("stand-ins-{}", hex_digest([&text, &programs.join(" ")]));
        let folder = users_cache::install(&name, host, |folder| {
            for name in programs.iter().chain([&LAUNCHER]) {
                put(folder, name, text.as_bytes())?;
            }
            io::Result::Ok(())
        })?;
        Ok(Self { folder, host: host.into(), guest: env::current_exe()? })
    }

    pub(super) fn launcher(&self) -> PathBuf {
        self.folder.join(LAUNCHER)
    }

    /// Has `command`, and whatever it starts, find the stand-ins first.
    pub(super) fn add_to(&self, command: &mut Command) -> io::Result<()> {
        let own = command.get_envs().find(|(name, _)| *name == "PATH");
        let path = own.and_then(|(_, path)| path).map_or_else(search_path, OsString::from);
        let folders = iter::once(self.folder.clone()).chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
        command.env("PRIO_HOST", &self.host).env("PRIO_GUEST", &self.guest);
        Ok(())
    }
}

/// The file that a shell would start for `program`.
pub(super) fn find_program(program: &OsStr) -> Option<PathBuf> {
    if program.as_encoded_bytes().contains(&b'/') {
        return Some(PathBuf::from(program)).filter(|file| is_executable(file));
    }
    // An empty entry stands for the current folder, and a bare name would be looked up again.
    let search_path = search_path();
    let folders = env::split_paths(&search_path).map(|folder| Path::new(".").join(folder));
    folders.map(|folder| folder.join(program)).find(|file| is_executable(file))
}

fn search_path() -> OsString {
    env::var_os("PATH").unwrap_or_default()
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}
