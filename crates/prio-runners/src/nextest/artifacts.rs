//! What cargo has built, as it tells when it is asked to build the same again.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;

/// It is empty where cargo cannot be asked, as for an archive or a script that starts nextest.
#[derive(Default)]
pub(super) struct Artifacts {
    pub(super) compiled: Vec<Artifact>,
    pub(super) script_runs: Vec<ScriptRun>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
    BuildScriptExecuted(ScriptRun),
}

/// One crate, compiled in one way.
#[derive(Deserialize)]
pub(super) struct Artifact {
    pub(super) package_id: String,
    pub(super) manifest_path: PathBuf,
    pub(super) target: Target,
    pub(super) profile: Profile,
    pub(super) features: BTreeSet<String>,
    pub(super) filenames: Vec<PathBuf>,
    pub(super) executable: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub(super) name: String,
    pub(super) kind: Vec<String>,
    pub(super) src_path: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Profile {
    pub(super) opt_level: String,
    pub(super) debug_assertions: bool,
    pub(super) overflow_checks: bool,
    test: bool,
}

/// One run of a build script.
#[derive(Deserialize)]
pub(super) struct ScriptRun {
    pub(super) package_id: String,
    pub(super) cfgs: BTreeSet<String>,
    pub(super) out_dir: PathBuf,
}

impl Artifacts {
    pub(super) fn parse(messages: &[u8]) -> Self {
        let mut artifacts = Self::default();
        for line in messages.split(|&byte| byte == b'\n') {
            match serde_json::from_slice(line) {
                Ok(Message::CompilerArtifact(artifact)) => artifacts.compiled.push(artifact),
                Ok(Message::BuildScriptExecuted(run)) => artifacts.script_runs.push(run),
                Err(_) => {}
            }
        }
        artifacts
    }

    /// Whether it has these test binaries, and so is the build that nextest has made.
    pub(super) fn has_all<'a>(&self, mut binaries: impl Iterator<Item = &'a PathBuf>) -> bool {
        let built: BTreeSet<&PathBuf> =
            self.compiled.iter().filter_map(|artifact| artifact.executable.as_ref()).collect();
        binaries.all(|binary| built.contains(binary))
    }

    /// The binaries and examples, which a test may start.
    pub(super) fn programs(&self) -> Vec<PathBuf> {
        let mut programs = Vec::new();
        for artifact in &self.compiled {
            if !artifact.profile.test {
                programs.extend(artifact.executable.clone());
            }
        }
        programs
    }
}

impl Artifact {
    /// Whether it comes from a folder, so that no version stands for its files.
    pub(super) fn is_local(&self) -> bool {
        self.package_id.contains("path+file:")
    }

    pub(super) fn is(&self, kind: &str) -> bool {
        self.target.kind.iter().any(|own| own == kind)
    }

    /// Whether other crates can be built with it.
    pub(super) fn is_library(&self) -> bool {
        !self.profile.test && self.executable.is_none() && !self.is("example")
    }
}
