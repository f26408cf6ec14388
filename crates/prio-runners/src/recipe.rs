//! What a CI job needs in order to run a project's tests, as far as its files tell.

use std::fs;
use std::path::Path;

use prio_formats::Error;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

/// How a suite is installed and run on a fresh machine.
#[derive(Debug, Clone)]
pub struct Recipe {
    /// What the machine must have.
    pub toolchain: Toolchain,
    /// What installing downloads, and a later job can reuse.
    pub downloads: Downloads,
    /// The shell commands that install the project, in order.
    pub install: Vec<String>,
    /// The test command.
    pub command: String,
    /// The flags of `prio run` that run every test and leave traces. `None` if it cannot select.
    pub tracing_flags: Option<&'static str>,
    /// What one job runs after the tests.
    pub check: Option<Check>,
}

/// The dependencies that a project's tools keep from one install to the next.
#[derive(Debug, Clone, Default)]
pub struct Downloads {
    /// Where each tool keeps them.
    pub caches: Vec<ToolCache>,
    /// The project's file that says which they are.
    pub listed_in: Option<String>,
}

/// Where one tool keeps what it has downloaded.
#[derive(Debug, Clone, Copy)]
pub struct ToolCache {
    /// Its usual folders on Linux.
    pub folders: &'static [&'static str],
    /// The variable that names another folder.
    pub variable: &'static str,
    /// What goes before that folder in the variable's value, as a shell reads it.
    pub before_folder: &'static str,
}

impl ToolCache {
    pub(crate) const fn new(variable: &'static str, folders: &'static [&'static str]) -> Self {
        Self { folders, variable, before_folder: "" }
    }
}

/// A shell command that makes up for what the test command overlooks.
#[derive(Debug, Clone, Copy)]
pub struct Check {
    /// What it is for.
    pub title: &'static str,
    /// The command.
    pub command: &'static str,
    /// Whether it may fail after a selection that keeps no test.
    pub needs_whole_run: bool,
}

/// A language's tools, as each CI system provides them.
#[derive(Debug, Clone)]
pub struct Toolchain {
    /// A container image that has them.
    pub image: String,
    /// What that image lacks, and GitHub's machines have.
    pub missing_from_image: Option<&'static str>,
    /// The GitHub action that installs them, with the name and value of each input.
    pub action: Option<(&'static str, Vec<(&'static str, String)>)>,
}

impl Toolchain {
    /// One that GitHub's machines have already.
    pub(crate) fn image(image: &str) -> Self {
        Self { image: image.into(), missing_from_image: None, action: None }
    }
}

/// The text of a project's file, or none if it cannot be read.
pub(crate) fn text_of(folder: &Path, name: &str) -> String {
    prio_formats::read_text(folder.join(name)).unwrap_or_default()
}

/// The first of `names` that is a file in `folder`.
pub(crate) fn first_file(folder: &Path, names: &[&str]) -> Option<String> {
    names.iter().find(|name| folder.join(name).is_file()).map(|name| name.to_string())
}

/// The last document of a YAML file, with its aliases and merge keys resolved.
pub fn read_yaml(path: &Path) -> Result<Value, Error> {
    let text = prio_formats::read_text(path)?;
    // As GitLab reads it.
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    match serde_saphyr::from_multiple_with_options::<Value>(&text, options) {
        Ok(mut documents) => Ok(documents.pop().unwrap_or_default()),
        Err(error) => {
            let line = error.location().map(|location| location.line());
            Err(Error::invalid(path, line, "this is not valid YAML"))
        }
    }
}

/// What is wrong with each manifest in `folder` that a recipe would have to do without.
pub fn broken_manifests(folder: &Path) -> Vec<Error> {
    let checks = [
        check_toml(&folder.join("pyproject.toml")),
        check_toml(&folder.join("Cargo.toml")),
        check_json(&folder.join("package.json")),
        check_yaml(&folder.join("pnpm-workspace.yaml")),
    ];
    checks.into_iter().filter_map(Result::err).collect()
}

fn check_toml(path: &Path) -> Result<(), Error> {
    if !path.exists() {
        return Ok(());
    }
    let text = prio_formats::read_text(path)?;
    let Err(error) = text.parse::<toml::Table>() else { return Ok(()) };
    let line = error.span().map(|span| text[..span.start].matches('\n').count() as u64 + 1);
    Err(Error::invalid(path, line, error.message()))
}

fn check_json(path: &Path) -> Result<(), Error> {
    if !path.exists() {
        return Ok(());
    }
    let text = prio_formats::read_text(path)?;
    let Err(error) = serde_json::from_str::<Value>(&text) else { return Ok(()) };
    Err(Error::invalid(path, Some(error.line() as u64), "this is not valid JSON"))
}

fn check_yaml(path: &Path) -> Result<(), Error> {
    if path.exists() {
        read_yaml(path)?;
    }
    Ok(())
}

/// The names in `folder`, in order, that mean only themselves to a shell and in YAML.
pub fn plain_names_in(folder: &Path) -> Vec<String> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut names = Vec::new();
    for entry in entries.flatten() {
        if let Ok(name) = entry.file_name().into_string()
            && is_plain(&name)
        {
            names.push(name);
        }
    }
    names.sort();
    names
}

/// Whether `name` means only itself to a shell, in YAML and in a workflow's expressions.
pub(crate) fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

/// The first one or two numbers in a file such as `.python-version`.
pub(crate) fn version_in(folder: &Path, name: &str, numbers: usize) -> Option<String> {
    let text = text_of(folder, name);
    let version = text.split_whitespace().next()?.trim_start_matches('v');
    let parts: Vec<&str> = version.split('.').take(numbers).collect();
    if parts.iter().any(|part| part.parse::<u16>().is_err()) {
        return None;
    }
    Some(parts.join("."))
}
