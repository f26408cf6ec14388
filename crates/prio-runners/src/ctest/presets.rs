//! What a test preset asks for that prio must know of, and that no listing shows.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::CannotControl;

#[derive(Default)]
pub(super) struct Preset {
    pub(super) build_folder: Option<String>,
    pub(super) log: Option<String>,
    pub(super) junit: Option<String>,
    pub(super) resource_spec: Option<String>,
    pub(super) repeat: Option<String>,
    pub(super) jobs: Option<String>,
}

impl Preset {
    pub(super) fn named(name: &str) -> Result<Self, CannotControl> {
        let files = files();
        let setting = |pointer| inherited(&files, "testPresets", name, pointer);
        let path = |pointer| match setting(pointer) {
            None => Ok(None),
            Some(text) => expanded(&text, name).map(Some).ok_or_else(|| {
                CannotControl::particular(format!(
                    "prio cannot expand a path in the preset `{name}`"
                ))
            }),
        };
        let build_folder = setting("/configurePreset").and_then(|configure| {
            expanded(&inherited(&files, "configurePresets", &configure, "/binaryDir")?, &configure)
        });
        Ok(Self {
            build_folder,
            log: path("/output/outputLogFile")?,
            junit: path("/output/outputJUnitFile")?,
            resource_spec: path("/execution/resourceSpecFile")?,
            repeat: setting("/execution/repeat/mode"),
            jobs: setting("/execution/jobs"),
        })
    }
}

/// The files of presets in the current folder, and those that they include.
fn files() -> Vec<Value> {
    let mut pending = vec![PathBuf::from("CMakePresets.json"), "CMakeUserPresets.json".into()];
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        let Ok(path) = dunce::canonicalize(path) else { continue };
        if !seen.insert(path.clone()) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap_or_default();
        let file: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        for included in texts(&file["include"]) {
            pending.extend(expanded(included, "").map(|it| path.with_file_name("").join(it)));
        }
        files.push(file);
    }
    files
}

/// What the preset `name` of this `kind` sets, or else the first of its ancestors that does.
fn inherited(files: &[Value], kind: &str, name: &str, pointer: &str) -> Option<String> {
    let mut pending = vec![name];
    let mut seen = HashSet::new();
    while let Some(name) = pending.pop() {
        if !seen.insert(name) {
            continue;
        }
        let mut presets = files.iter().filter_map(|file| file[kind].as_array()).flatten();
        let preset = presets.find(|preset| preset["name"] == name)?;
        match preset.pointer(pointer) {
            Some(Value::String(text)) if !text.is_empty() => return Some(text.clone()),
            Some(Value::Number(number)) => return Some(number.to_string()),
            _ => pending.extend(texts(&preset["inherits"]).into_iter().rev()),
        }
    }
    None
}

/// A text, or those of a list.
fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(values) => values.iter().filter_map(Value::as_str).collect(),
        _ => Vec::from_iter(value.as_str()),
    }
}

/// `None` if it has a macro that only CMake can expand.
fn expanded(text: &str, preset: &str) -> Option<String> {
    let source = env::current_dir().ok()?;
    let text = text.replace("${sourceDir}", source.to_str()?).replace("${presetName}", preset);
    (!text.contains('$')).then_some(text)
}
