//! What prio must know of the user's own config.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::Table;

use super::arguments::Arguments;
use super::workspace::Workspace;

/// Where it has nextest write its report, if it does. A tool cannot overrule that.
pub(super) fn report_path(arguments: &Arguments, workspace: &Workspace) -> Option<PathBuf> {
    let file = match arguments.value(&["--config-file"]) {
        Some(file) => PathBuf::from(file),
        None => workspace.workspace_root.join(".config/nextest.toml"),
    };
    let config: Table = fs::read_to_string(file).ok()?.parse().ok()?;
    let variable = env::var("NEXTEST_PROFILE").ok();
    let profile = arguments.value(&["-P", "--profile"]).or(variable.as_deref());
    let path = report_of_profile(&config, profile.unwrap_or("default"))?;
    Some(workspace.workspace_root.join(path))
}

/// From the workspace's root.
fn report_of_profile(config: &Table, profile: &str) -> Option<PathBuf> {
    let name = inherited_report(config.get("profile")?.as_table()?, profile)?;
    let store = config.get("store").and_then(|store| store.get("dir")?.as_str());
    Some(Path::new(store.unwrap_or("target/nextest")).join(profile).join(name))
}

/// What the profile `name` calls its report, or else the nearest of its ancestors that has one.
fn inherited_report<'a>(profiles: &'a Table, mut name: &'a str) -> Option<&'a str> {
    // Profiles may inherit in a circle.
    for _ in 0..profiles.len() {
        let Some(profile) = profiles.get(name) else { break };
        if let Some(report) = own_report(profile) {
            return Some(report);
        }
        let Some(parent) = profile.get("inherits").and_then(toml::Value::as_str) else { break };
        name = parent;
    }
    own_report(profiles.get("default")?)
}

fn own_report(profile: &toml::Value) -> Option<&str> {
    profile.get("junit")?.get("path")?.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_has_the_nearest_name_and_lies_in_the_folder_of_the_profile_in_use() {
        let config = toml::toml! {
            store = { dir = "out" }

            [profile]
            default = { junit = { path = "plain.xml" } }
            ci = { junit = { path = "ci.xml" } }
            nightly = { inherits = "ci" }
            circle = { inherits = "circle" }
        };
        for (profile, path) in [
            ("ci", "out/ci/ci.xml"),
            ("nightly", "out/nightly/ci.xml"),
            ("circle", "out/circle/plain.xml"),
        ] {
            assert_eq!(report_of_profile(&config, profile), Some(path.into()));
        }
    }
}
