//! What a CI job needs in order to run a project's tests, as far as its files tell.

use std::fs;
use std::path::Path;

use prio_formats::Error;

/// How a suite is installed and run on a fresh machine.
#[derive(Debug, Clone)]
pub struct Recipe {
    /// What the machine must have.
    pub toolchain: Toolchain,
    /// The shell commands that install the project, in order.
    pub install: Vec<String>,
    /// The test command.
    pub command: String,
    /// The flags of `prio run` that run every test and leave traces. `None` if it cannot select.
    pub tracing_flags: Option<&'static str>,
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

/// What is wrong with each manifest in `folder` that a recipe would have to do without.
pub fn broken_manifests(folder: &Path) -> Vec<Error> {
    let checks =
        [check_toml(&folder.join("pyproject.toml")), check_json(&folder.join("package.json"))];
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
    let Err(error) = serde_json::from_str::<serde_json::Value>(&text) else { return Ok(()) };
    Err(Error::invalid(path, Some(error.line() as u64), "this is not valid JSON"))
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
