//! What a test preset asks for that prio must know of, and that no listing shows.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use super::error::CTestError;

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
    pub(super) fn named(name: &str) -> Result<Self, CTestError> {
        let files = PresetFiles::read();
        Ok(Self {
            build_folder: files.build_folder(name),
            log: files.test_path(name, "/output/outputLogFile")?,
            junit: files.test_path(name, "/output/outputJUnitFile")?,
            resource_spec: files.test_path(name, "/execution/resourceSpecFile")?,
            repeat: files.test_setting(name, "/execution/repeat/mode"),
            jobs: files.test_setting(name, "/execution/jobs"),
        })
    }
}

/// A setting in them is named by a JSON pointer into its preset.
struct PresetFiles(Vec<Value>);

impl PresetFiles {
    /// Those in the current folder, and those that they include.
    fn read() -> Self {
        let mut pending = vec![PathBuf::from("CMakePresets.json"), "CMakeUserPresets.json".into()];
        let mut seen = HashSet::new();
        let mut files = Vec::new();
        while let Some(path) = pending.pop() {
            let Ok(path) = dunce::canonicalize(path) else { continue };
            if !seen.insert(path.clone()) {
                continue;
            }
            // CTest itself tells of a file that is broken.
            let text = fs::read_to_string(&path).unwrap_or_default();
            let file: Value =
                serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
            for included in texts(&file["include"]) {
                if let Some(included) = expand(included, "") {
                    pending.push(path.with_file_name("").join(included));
                }
            }
            files.push(file);
        }
        Self(files)
    }

    fn build_folder(&self, test_preset: &str) -> Option<String> {
        let configure_preset = self.test_setting(test_preset, "/configurePreset")?;
        let folder = self.setting("configurePresets", &configure_preset, "/binaryDir")?;
        expand(&folder, &configure_preset)
    }

    fn test_path(&self, preset: &str, pointer: &str) -> Result<Option<String>, CTestError> {
        let Some(text) = self.test_setting(preset, pointer) else { return Ok(None) };
        match expand(&text, preset) {
            Some(path) => Ok(Some(path)),
            None => Err(CTestError::UnknownMacro { preset: preset.into() }),
        }
    }

    fn test_setting(&self, preset: &str, pointer: &str) -> Option<String> {
        self.setting("testPresets", preset, pointer)
    }

    /// What the preset `name` of this `kind` sets, or else the first of its ancestors that does.
    fn setting(&self, kind: &str, name: &str, pointer: &str) -> Option<String> {
        let mut pending = vec![name];
        let mut seen = HashSet::new();
        while let Some(name) = pending.pop() {
            if !seen.insert(name) {
                continue;
            }
            let preset = self.preset(kind, name)?;
            match preset.pointer(pointer) {
                Some(Value::String(text)) if !text.is_empty() => return Some(text.clone()),
                Some(Value::Number(number)) => return Some(number.to_string()),
                _ => pending.extend(texts(&preset["inherits"]).into_iter().rev()),
            }
        }
        None
    }

    fn preset(&self, kind: &str, name: &str) -> Option<&Value> {
        let mut presets = self.0.iter().filter_map(|file| file[kind].as_array()).flatten();
        presets.find(|preset| preset["name"] == name)
    }
}

/// A text, or those of a list.
fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(values) => values.iter().filter_map(Value::as_str).collect(),
        Value::String(text) => vec![text],
        _ => Vec::new(),
    }
}

/// `None` if it has a macro that only CMake can expand.
fn expand(text: &str, preset: &str) -> Option<String> {
    let source = env::current_dir().ok()?;
    let text = text.replace("${sourceDir}", source.to_str()?).replace("${presetName}", preset);
    if text.contains('$') { None } else { Some(text) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_preset_inherits_from_its_first_ancestor_with_the_setting() {
        let files = PresetFiles(vec![json!({"testPresets": [
            {"name": "ci", "inherits": ["circle", "first", "second"]},
            {"name": "circle", "inherits": "ci"},
            {"name": "first", "log": "${presetName}.log"},
            {"name": "second", "log": "$env{LOG}"},
        ]})]);
        assert_eq!(files.test_path("ci", "/log"), Ok(Some("ci.log".into())));
        assert_eq!(files.test_path("ci", "/other"), Ok(None));
        let unknown = CTestError::UnknownMacro { preset: "second".into() };
        assert_eq!(files.test_path("second", "/log"), Err(unknown));
    }
}
