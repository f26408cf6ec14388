//! Has cargo instrument the workspace's crates, and gives each test a folder for its profiles.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::tool_config::toml_path;
use super::workspace::Workspace;
use crate::process::install_script;
use crate::scratch::Scratch;

/// As a workspace wrapper, this leaves the user's RUSTFLAGS and the built dependencies alone, and
/// cargo keeps what it builds apart from the plain build.
const COMPILER: &str = "#!/bin/sh\nexec \"$@\" -C instrument-coverage\n";
const TARGET_RUNNER: &str = include_str!("target-runner.sh");

pub(super) struct Instruments {
    compiler: PathBuf,
    target_runner: PathBuf,
    /// Holds a folder for each test process, with the file `test` that names it.
    pub(super) profiles: PathBuf,
}

impl Instruments {
    pub(super) fn new(scratch: &Scratch, workspace: &Workspace) -> io::Result<Self> {
        let instruments = Self {
            // Cargo builds anew when this path changes.
            compiler: workspace.target_directory.join("prio/instrument-coverage"),
            target_runner: scratch.file("profiles/target-runner"),
            profiles: scratch.file("profiles"),
        };
        install_script(&instruments.compiler, COMPILER)?;
        install_script(&instruments.target_runner, TARGET_RUNNER)?;
        Ok(instruments)
    }

    /// Flags, unlike variables, do not reach a cargo that a test starts.
    pub(super) fn flags(&self) -> Vec<String> {
        let compiler = toml_path(&self.compiler);
        let runner = toml::Value::Array(vec![toml_path(&self.target_runner)]);
        vec![
            format!("--config=build.rustc-workspace-wrapper={compiler}"),
            format!("--config=target.'cfg(all())'.runner={runner}"),
        ]
    }

    /// Keeps the profiles of build scripts and macros out of the user's folders.
    pub(super) fn catch_strays(&self, command: &mut Command) {
        command.env("LLVM_PROFILE_FILE", self.profiles.join("stray-%m.profraw"));
    }
}
