//! Tells a package that a runner on Node tests, and how it is installed.

use std::path::Path;

use serde_json::Value;

use super::plugin::Plugin;
use crate::members::{members, texts_in};
use crate::recipe::{first_file, is_plain, read_yaml, text_of, version_in};
use crate::{Downloads, Recipe, ToolCache, Toolchain};

const NODE: u16 = 24;
const PNPM: &str = "10";
/// Node 25 dropped Corepack. One that is installed apart needs a recent Node.
const OLDEST_NODE_FOR_NEW_COREPACK: u16 = 22;
/// The words by which a workspace's script hands the tests on to its packages.
const DELEGATING: &str = "--filter --recursive --workspace --workspaces --ws -F -r -w -ws lerna nx \
    recursive turbo workspace workspaces";

const NPM_CACHE: ToolCache = ToolCache::new("npm_config_cache", &["~/.npm"]);
const PNPM_STORE: ToolCache = ToolCache::new("PNPM_HOME", &["~/.local/share/pnpm/store"]);
const YARN_CLASSIC_CACHE: ToolCache = ToolCache::new("YARN_CACHE_FOLDER", &["~/.cache/yarn"]);
const YARN_CACHE: ToolCache = ToolCache::new("YARN_GLOBAL_FOLDER", &["~/.yarn/berry/cache"]);

#[derive(Clone, Copy)]
enum PackageManager {
    Npm,
    Pnpm,
    /// Version 1.
    YarnClassic,
    Yarn,
}

pub(super) fn of(plugin: &Plugin, folder: &Path) -> Option<Recipe> {
    let own = manifest(folder);
    let is_in_packages = is_in_packages(plugin, folder, &own);
    if !is_in_packages && !is_dependency(plugin, &own) {
        return None;
    }

    let node = node_version(folder);
    let manager = PackageManager::of(folder, &own);
    let mut install = manager.install_commands(folder, &own, node);
    // A package's tests load the others' builds.
    if is_in_packages && own["scripts"]["build"].is_string() {
        install.push(format!("{} run build", manager.name()));
    }
    if let Some(words) = plugin.more_to_install {
        install.push(format!("{} {words}", manager.exec()));
    }
    // The script may set what the tests need. One that starts no runner would pass without a test.
    let command = if is_in_script(plugin, &own) || is_in_packages && delegates(&own) {
        format!("{} test", manager.name())
    } else if is_in_packages {
        manager.test_each_package().into()
    } else {
        format!("{} {}", manager.exec(), plugin.command)
    };
    let leaves_traces = plugin.description.advice.how_to_trace.is_some();
    Some(Recipe {
        toolchain: toolchain(node),
        downloads: manager.downloads(folder),
        install,
        command,
        tracing_flags: if leaves_traces { Some("--shadow") } else { None },
        check: None,
    })
}

fn node_version(folder: &Path) -> u16 {
    let named = version_in(folder, ".nvmrc", 1).or_else(|| version_in(folder, ".node-version", 1));
    named.and_then(|version| version.parse().ok()).unwrap_or(NODE)
}

fn toolchain(node: u16) -> Toolchain {
    let mut toolchain = Toolchain::image(&format!("node:{node}"));
    toolchain.action = Some(("actions/setup-node@v7", vec![("node-version", node.to_string())]));
    toolchain
}

fn manifest(folder: &Path) -> Value {
    serde_json::from_str(&text_of(folder, "package.json")).unwrap_or_default()
}

fn is_dependency(plugin: &Plugin, manifest: &Value) -> bool {
    ["dependencies", "devDependencies"].iter().any(|list| !manifest[list][plugin.package].is_null())
}

/// The text of the script `test`, and of each script that it names.
fn test_scripts(manifest: &Value) -> String {
    let test = manifest["scripts"]["test"].as_str().unwrap_or_default();
    let mut scripts = vec![test];
    for word in test.split_whitespace() {
        scripts.extend(manifest["scripts"][word].as_str());
    }
    scripts.join("\n")
}

fn is_in_script(plugin: &Plugin, manifest: &Value) -> bool {
    test_scripts(manifest).contains(plugin.description.name)
}

fn delegates(manifest: &Value) -> bool {
    let scripts = test_scripts(manifest);
    scripts.split([' ', '\n', '=']).any(|word| DELEGATING.split_whitespace().any(|it| it == word))
}

/// Whether `folder` is a workspace with a package whose tests this runner runs.
fn is_in_packages(plugin: &Plugin, folder: &Path, own: &Value) -> bool {
    let packages = members(folder, &workspace_globs(folder, own), "package.json");
    packages.iter().any(|package| is_in_script(plugin, &manifest(package)))
}

fn workspace_globs(folder: &Path, own: &Value) -> Vec<String> {
    if let Ok(settings) = read_yaml(&folder.join("pnpm-workspace.yaml")) {
        return texts_in(&settings["packages"]);
    }
    match &own["workspaces"] {
        Value::Object(_) => texts_in(&own["workspaces"]["packages"]),
        list => texts_in(list),
    }
}

impl PackageManager {
    fn of(folder: &Path, manifest: &Value) -> Self {
        let pinned = manifest["packageManager"].as_str().unwrap_or_default();
        if folder.join("pnpm-lock.yaml").is_file() {
            Self::Pnpm
        } else if folder.join("yarn.lock").is_file() {
            Self::yarn(folder, pinned)
        } else if folder.join("package-lock.json").is_file() {
            Self::Npm
        } else if pinned.starts_with("pnpm@") || folder.join("pnpm-workspace.yaml").is_file() {
            Self::Pnpm
        } else if pinned.starts_with("yarn@") {
            Self::yarn(folder, pinned)
        } else {
            Self::Npm
        }
    }

    fn yarn(folder: &Path, pinned: &str) -> Self {
        match pinned.strip_prefix("yarn@") {
            Some(version) if version.starts_with("1.") => Self::YarnClassic,
            None if !folder.join(".yarnrc.yml").is_file() => Self::YarnClassic,
            _ => Self::Yarn,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm => "pnpm",
            Self::YarnClassic | Self::Yarn => "yarn",
        }
    }

    /// What runs a package's program.
    fn exec(self) -> &'static str {
        match self {
            Self::Npm => "npx",
            Self::Pnpm => "pnpm exec",
            Self::YarnClassic | Self::Yarn => "yarn",
        }
    }

    /// What runs the script `test` in each package that has one.
    fn test_each_package(self) -> &'static str {
        match self {
            // Yarn 1's own command fails on a package without the script.
            Self::Npm | Self::YarnClassic => "npm test --workspaces --if-present",
            Self::Pnpm => "pnpm --recursive test",
            Self::Yarn => "yarn workspaces foreach --all run test",
        }
    }

    fn lock_file(self) -> &'static str {
        match self {
            Self::Npm => "package-lock.json",
            Self::Pnpm => "pnpm-lock.yaml",
            Self::YarnClassic | Self::Yarn => "yarn.lock",
        }
    }

    fn downloads(self, folder: &Path) -> Downloads {
        let cache = match self {
            Self::Npm => NPM_CACHE,
            Self::Pnpm => PNPM_STORE,
            Self::YarnClassic => YARN_CLASSIC_CACHE,
            Self::Yarn => YARN_CACHE,
        };
        let listed_in = first_file(folder, &[self.lock_file(), "package.json"]);
        Downloads { caches: vec![cache], listed_in }
    }

    /// Those that install it, and then the packages.
    fn install_commands(self, folder: &Path, manifest: &Value, node: u16) -> Vec<String> {
        let mut commands = Vec::new();
        match self {
            Self::Npm => {}
            Self::Pnpm => {
                let version = pinned_pnpm(manifest).unwrap_or(PNPM);
                commands.push(format!("npm install --global pnpm@{version}"));
            }
            Self::YarnClassic | Self::Yarn => {
                if node >= OLDEST_NODE_FOR_NEW_COREPACK {
                    // Its `yarn` must replace the one that the machine may have.
                    commands.push("npm install --global --force corepack".into());
                }
                commands.push("corepack enable".into());
            }
        }
        let is_locked = folder.join(self.lock_file()).is_file();
        let words = match (self, is_locked) {
            (Self::Npm, true) => "ci",
            (Self::Pnpm | Self::YarnClassic, true) => "install --frozen-lockfile",
            (Self::Yarn, true) => "install --immutable",
            // In CI it would refuse to make a lock file.
            (Self::Yarn, false) => "install --no-immutable",
            (_, false) => "install",
        };
        commands.push(format!("{} {words}", self.name()));
        commands
    }
}

fn pinned_pnpm(manifest: &Value) -> Option<&str> {
    let pinned = manifest["packageManager"].as_str()?.strip_prefix("pnpm@")?;
    // A digest may follow the version.
    let version = pinned.split('+').next()?;
    if is_plain(version) { Some(version) } else { None }
}
