//! Tells a package that a runner on Node tests, and how it is installed.

use std::path::Path;

use serde_json::Value;

use super::plugin::Plugin;
use crate::recipe::{is_plain, plain_names_in, text_of, version_in};
use crate::{Recipe, Toolchain};

const NODE: &str = "22";

pub(super) fn of(plugin: &Plugin, folder: &Path) -> Option<Recipe> {
    let own = manifest(folder);
    let is_workspace = !own["workspaces"].is_null() || folder.join("pnpm-workspace.yaml").exists();
    let packages = plain_names_in(&folder.join("packages")).into_iter().filter(|_| is_workspace);
    let mut packages = packages.map(|name| manifest(&folder.join("packages").join(name)));
    let is_in_packages = packages.any(|package| is_in_script(plugin, &package));
    let lists = ["dependencies", "devDependencies"];
    if !(is_in_packages || lists.iter().any(|list| !own[list][plugin.package].is_null())) {
        return None;
    }

    let (manager, mut install, exec) = package_manager(folder, &own);
    // A package's tests load the others' builds.
    if is_in_packages && own["scripts"]["build"].is_string() {
        install.push(format!("{manager} run build"));
    }
    install.extend(plugin.more_to_install.map(|words| format!("{exec} {words}")));
    // The script may set what the tests need.
    let has_script =
        is_in_script(plugin, &own) || is_in_packages && own["scripts"]["test"].is_string();
    let command =
        if has_script { format!("{manager} test") } else { format!("{exec} {}", plugin.command) };

    let version = [".nvmrc", ".node-version"].iter().find_map(|name| version_in(folder, name, 1));
    let version = version.unwrap_or(NODE.into());
    let mut toolchain = Toolchain::image(&format!("node:{version}"));
    toolchain.action = Some(("actions/setup-node@v4", "node-version", version));
    let tracing_flags = plugin.description.advice.how_to_trace.map(|_| "--shadow");
    Some(Recipe { toolchain, install, command, tracing_flags })
}

fn manifest(folder: &Path) -> Value {
    serde_json::from_str(&text_of(folder, "package.json")).unwrap_or_default()
}

fn is_in_script(plugin: &Plugin, manifest: &Value) -> bool {
    manifest["scripts"]["test"]
        .as_str()
        .is_some_and(|script| script.contains(plugin.description.name))
}

/// Its name, the commands that install it and the packages, and what runs a package's program.
fn package_manager(folder: &Path, manifest: &Value) -> (&'static str, Vec<String>, &'static str) {
    let has = |name: &str| folder.join(name).is_file();
    if has("pnpm-lock.yaml") {
        let pinned = manifest["packageManager"].as_str().and_then(|it| it.strip_prefix("pnpm@"));
        let version = pinned.and_then(|it| it.split('+').next()).filter(|it| is_plain(it));
        let own = format!("npm install --global pnpm@{}", version.unwrap_or("10"));
        ("pnpm", vec![own, "pnpm install --frozen-lockfile".into()], "pnpm exec")
    } else if has("yarn.lock") {
        ("yarn", vec!["corepack enable".into(), "yarn install --frozen-lockfile".into()], "yarn")
    } else {
        let install = if has("package-lock.json") { "npm ci" } else { "npm install" };
        ("npm", vec![install.into()], "npx")
    }
}
