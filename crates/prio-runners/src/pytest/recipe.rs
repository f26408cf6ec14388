//! Tells a project that pytest tests, and how it is installed.

use std::path::Path;

use toml::{Table, Value};

use crate::recipe::{first_file, is_plain, plain_names_in, text_of, version_in};
use crate::{Downloads, Recipe, ToolCache, Toolchain};

const PYTHON: &str = "3.13";
const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];
/// Files that are there only for pytest.
const OWN_FILES: [&str; 4] = ["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"];
const PIP: ToolCache = ToolCache::new("PIP_CACHE_DIR", &["~/.cache/pip"]);
const UV: ToolCache = ToolCache::new("UV_CACHE_DIR", &["~/.cache/uv"]);
const POETRY: ToolCache =
    ToolCache::new("POETRY_CACHE_DIR", &["~/.cache/pypoetry/artifacts", "~/.cache/pypoetry/cache"]);

/// The lists of requirements that have pytest.
struct Requirements {
    /// A dependency group of `pyproject.toml`.
    group: Option<String>,
    /// A list of its optional dependencies.
    extra: Option<String>,
    file: Option<String>,
}

pub(super) fn of(folder: &Path) -> Option<Recipe> {
    let requirements = Requirements::in_folder(folder);
    if requirements.file.is_none() && !has_any(folder, &OWN_FILES) && !is_mentioned(folder) {
        return None;
    }
    let mut downloads =
        Downloads { caches: vec![PIP], listed_in: first_file(folder, &["uv.lock", "poetry.lock"]) };
    let (install, command) = if folder.join("uv.lock").is_file() {
        downloads.caches.push(UV);
        (requirements.install_with_uv(), "uv run --no-sync pytest")
    } else if folder.join("poetry.lock").is_file() {
        downloads.caches.push(POETRY);
        (vec!["pip install poetry".into(), "poetry install".into()], "poetry run pytest")
    } else {
        downloads.listed_in = requirements.file.clone().or_else(|| first_file(folder, &MANIFESTS));
        (requirements.install_with_pip(folder), "python -m pytest")
    };
    let version = version_in(folder, ".python-version", 2).unwrap_or(PYTHON.into());
    let mut toolchain = Toolchain::image(&format!("python:{version}"));
    toolchain.action = Some(("actions/setup-python@v7", vec![("python-version", version)]));
    Some(Recipe {
        toolchain,
        downloads,
        install,
        command: command.into(),
        tracing_flags: Some("--shadow"),
        check: None,
    })
}

impl Requirements {
    fn in_folder(folder: &Path) -> Self {
        let manifest: Table = text_of(folder, "pyproject.toml").parse().unwrap_or_default();
        let extras = manifest.get("project").and_then(|table| table.get("optional-dependencies"));
        Self {
            group: manifest.get("dependency-groups").and_then(list_with_pytest),
            extra: extras.and_then(list_with_pytest),
            file: requirements_file(folder),
        }
    }

    fn install_with_uv(&self) -> Vec<String> {
        let sync = if let Some(group) = &self.group {
            format!("uv sync --frozen --group {group}")
        } else if let Some(extra) = &self.extra {
            format!("uv sync --frozen --extra {extra}")
        } else {
            "uv sync --frozen".into()
        };
        vec!["pip install uv".into(), sync]
    }

    fn install_with_pip(&self, folder: &Path) -> Vec<String> {
        if let Some(extra) = &self.extra {
            return vec![format!("pip install --editable '.[{extra}]'")];
        }
        let own = if has_any(folder, &MANIFESTS) { "--editable . " } else { "" };
        if let Some(group) = &self.group {
            // Groups take pip 25.1.
            let upgrade = "pip install --upgrade pip".into();
            return vec![upgrade, format!("pip install {own}--group {group}")];
        }
        match &self.file {
            Some(file) => vec![format!("pip install {own}--requirement {file}")],
            None => vec![format!("pip install {own}pytest")],
        }
    }
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

/// Whether the project's configuration speaks of pytest.
fn is_mentioned(folder: &Path) -> bool {
    let manifest = text_of(folder, "pyproject.toml");
    let is_in_manifest = match manifest.parse() {
        Ok(table) => mentions_pytest(&Value::Table(table)),
        // The user hears that it is broken, and still gets a pipeline.
        Err(_) => manifest.contains("pytest"),
    };
    let others = ["setup.py", "setup.cfg", "tox.ini"];
    is_in_manifest || others.iter().any(|name| text_of(folder, name).contains("pytest"))
}

fn mentions_pytest(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("pytest"),
        Value::Array(values) => values.iter().any(mentions_pytest),
        Value::Table(table) => {
            table.iter().any(|(key, value)| key.contains("pytest") || mentions_pytest(value))
        }
        _ => false,
    }
}

/// Of the named lists of requirements that have pytest, the one that is most likely for the tests.
fn list_with_pytest(lists: &Value) -> Option<String> {
    let mut names = Vec::new();
    for (name, list) in lists.as_table()? {
        let Some(requirements) = list.as_array() else { continue };
        if is_plain(name) && requirements.iter().filter_map(Value::as_str).any(is_pytest) {
            names.push(name.clone());
        }
    }
    likeliest(names)
}

fn requirements_file(folder: &Path) -> Option<String> {
    let mut files = plain_names_in(folder);
    files.retain(|name| name.contains("requirements"));
    for name in plain_names_in(&folder.join("requirements")) {
        files.push(format!("requirements/{name}"));
    }
    files.retain(|file| file.ends_with(".txt"));
    files.retain(|file| text_of(folder, file).split(['\n', '\r']).any(is_pytest));
    likeliest(files)
}

/// Or one of its plugins, which brings it along.
fn is_pytest(requirement: &str) -> bool {
    requirement.trim_start().to_lowercase().starts_with("pytest")
}

/// The name that most likely stands for what the tests need.
fn likeliest(names: Vec<String>) -> Option<String> {
    names.into_iter().min_by_key(|name| Unlikeliness {
        lacks_test: !name.contains("test"),
        lacks_dev: !name.contains("dev"),
        length: name.len(),
    })
}

/// It compares field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Unlikeliness {
    lacks_test: bool,
    lacks_dev: bool,
    length: usize,
}
