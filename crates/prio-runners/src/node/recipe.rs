//! Tells a package that a runner on Node tests, and how it is installed.

use std::path::Path;

use serde_json::Value;

use super::plugin::Plugin;
use crate::recipe::{is_plain, plain_names_in, text_of, version_in};
use crate::{Recipe, Toolchain};

const NODE: &str = "22";
const PNPM: &str = "10";

#[derive(Clone, Copy)]
enum PackageManager {
    Npm,
    Pnpm,
    Yarn,
}

pub(super) fn of(plugin: &Plugin, folder: &Path) -> Option<Recipe> {
    let own = manifest(folder);
    let is_in_packages = is_in_packages(plugin, folder, &own);
    if !is_in_packages && !is_dependency(plugin, &own) {
        return None;
    }

    let manager = PackageManager::of(folder);
    let mut install = manager.install_commands(folder, &own);
    // A package's tests load the others' builds.
    if is_in_packages && own["scripts"]["build"].is_string() {
        install.push(format!("{} run build", manager.name()));
    }
    if let Some(words) = plugin.more_to_install {
        install.push(format!("{} {words}", manager.exec()));
    }
    // The script may set what the tests need.
    let has_script =
        is_in_script(plugin, &own) || is_in_packages && own["scripts"]["test"].is_string();
    let command = if has_script {
        format!("{} test", manager.name())
    } else {
        format!("{} {}", manager.exec(), plugin.command)
    };
    let leaves_traces = plugin.description.advice.how_to_trace.is_some();
    let tracing_flags = if leaves_traces { Some("--shadow") } else { None };
    Some(Recipe { toolchain: toolchain(folder), install, command, tracing_flags })
}

fn toolchain(folder: &Path) -> Toolchain {
    let version = version_in(folder, ".nvmrc", 1)
        .or_else(|| version_in(folder, ".node-version", 1))
        .unwrap_or(NODE.into());
    let mut toolchain = Toolchain::image(&format!("node:{version}"));
    toolchain.action = Some(("actions/setup-node@v4", vec![("node-version", version)]));
    toolchain
}

fn manifest(folder: &Path) -> Value {
    serde_json::from_str(&text_of(folder, "package.json")).unwrap_or_default()
}

fn is_dependency(plugin: &Plugin, manifest: &Value) -> bool {
    ["dependencies", "devDependencies"].iter().any(|list| !manifest[list][plugin.package].is_null())
}

fn is_in_script(plugin: &Plugin, manifest: &Value) -> bool {
    let script = manifest["scripts"]["test"].as_str().unwrap_or_default();
    script.contains(plugin.description.name)
}

/// Whether `folder` is a workspace with a package whose tests this runner runs.
fn is_in_packages(plugin: &Plugin, folder: &Path, own: &Value) -> bool {
    if own["workspaces"].is_null() && !folder.join("pnpm-workspace.yaml").exists() {
        return false;
    }
    let packages = folder.join("packages");
    plain_names_in(&packages)
        .iter()
        .any(|name| is_in_script(plugin, &manifest(&packages.join(name))))
}

impl PackageManager {
    fn of(folder: &Path) -> Self {
        if folder.join("pnpm-lock.yaml").is_file() {
            Self::Pnpm
        } else if folder.join("yarn.lock").is_file() {
            Self::Yarn
        } else {
            Self::Npm
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm => "pnpm",
            Self::Yarn => "yarn",
        }
    }

    /// What runs a package's program.
    fn exec(self) -> &'static str {
        match self {
            Self::Npm => "npx",
            Self::Pnpm => "pnpm exec",
            Self::Yarn => "yarn",
        }
    }

    /// Those that install it, and then the packages.
    fn install_commands(self, folder: &Path, manifest: &Value) -> Vec<String> {
        match self {
            Self::Npm if folder.join("package-lock.json").is_file() => vec!["npm ci".into()],
            Self::Npm => vec!["npm install".into()],
            Self::Pnpm => vec![
                format!("npm install --global pnpm@{}", pinned_pnpm(manifest).unwrap_or(PNPM)),
                "pnpm install --frozen-lockfile".into(),
            ],
            Self::Yarn => vec!["corepack enable".into(), "yarn install --frozen-lockfile".into()],
        }
    }
}

fn pinned_pnpm(manifest: &Value) -> Option<&str> {
    let pinned = manifest["packageManager"].as_str()?.strip_prefix("pnpm@")?;
    // A digest may follow the version.
    let version = pinned.split('+').next()?;
    if is_plain(version) { Some(version) } else { None }
}
