//! The tool config that carries the order, and what prio must know of the user's own config.

use std::path::{Path, PathBuf};
use std::{env, fs, io, iter};

use super::arguments::Arguments;
use super::filters;
use super::listing::{Case, Workspace};
use crate::scratch::Scratch;

/// nextest's priorities go from this down to its negative.
const HIGHEST: i32 = 100;

/// Writes `text` as a tool config, and gives the flag that has nextest read it.
pub(super) fn flag(scratch: &Scratch, name: &str, text: &str) -> io::Result<String> {
    let path = scratch.file(&format!("{name}.toml"));
    fs::write(&path, text)?;
    Ok(format!("--tool-config-file=prio-{name}:{}", path.display()))
}

/// Overrides that run the tests in `order`. The first hundred have a priority each, and the rest
/// share those that are left. The user's own overrides take precedence.
pub(super) fn priorities(order: &[&Case]) -> String {
    let (head, tail) = order.split_at(order.len().min(HIGHEST as usize));
    let buckets = head.chunks(1).chain(tail.chunks(tail.len().div_ceil(HIGHEST as usize).max(1)));
    let overrides = buckets.zip((-HIGHEST..=HIGHEST).rev()).flat_map(|(bucket, priority)| {
        filters::naming(bucket).into_iter().map(move |filter| (filter, priority))
    });
    let table = |(filter, priority)| {
        format!("[[profile.default.overrides]]\nfilter = '{filter}'\npriority = {priority}\n")
    };
    overrides.chain([("all()".into(), -HIGHEST)]).map(table).collect()
}

/// Asks for a report at `path`, which holds for every profile that names no report of its own.
pub(super) fn junit_table(path: &Path) -> String {
    let path = toml::Value::from(path.to_string_lossy().as_ref());
    format!("[profile.default.junit]\npath = {path}\nstore-failure-output = false\n")
}

/// Where the user's config has nextest write its report, if it does. A tool cannot overrule that.
pub(super) fn report_path(arguments: &Arguments, workspace: &Workspace) -> Option<PathBuf> {
    let root = &workspace.workspace_root;
    let file = arguments.value(&["--config-file"]);
    let file = file.map_or_else(|| root.join(".config/nextest.toml"), PathBuf::from);
    let config: toml::Table = fs::read_to_string(file).ok()?.parse().ok()?;

    let variable = env::var("NEXTEST_PROFILE").ok();
    let name = arguments.value(&["-P", "--profile"]).or(variable.as_deref()).unwrap_or("default");
    let profiles = config.get("profile")?.as_table()?;
    let parent = |name: &&str| profiles.get(*name)?.get("inherits")?.as_str();
    let mut lineage = iter::successors(Some(name), parent).take(profiles.len()).chain(["default"]);
    let path = lineage.find_map(|name| profiles.get(name)?.get("junit")?.get("path")?.as_str())?;
    let store = config.get("store").and_then(|store| store.get("dir")?.as_str());
    Some(root.join(store.unwrap_or("target/nextest")).join(name).join(path))
}
