//! The files and folders that a command is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_core::{History, Subject};
use prio_formats::Parsed;
use prio_study::replay::add_changes;

use crate::failure::{bad_input, explain_format};
use crate::output;

/// What a comparison writes beside its inputs' folders.
const RESERVED: [&str; 7] =
    ["figures", "tables", "report.html", "index.html", "summary.json", "versions.csv", "runs.csv"];

/// The subject at `path`, after any warnings about it.
pub fn read_subject(path: &Path) -> Result<Subject> {
    Ok(prio_formats::read_subject(path).map_err(explain_format)?.warn(output::warn))
}

/// The history in the file or folder at `path`, with what its runs changed.
pub fn read_history(path: &Path, changes: Option<&Path>) -> prio_formats::Result<Parsed<History>> {
    let file = if path.is_dir() { path.join("history.csv") } else { path.into() };
    let mut history = prio_formats::read_history(file)?;
    let beside = Some(path.join("changes.csv")).filter(|file| file.exists());
    if let Some(file) = changes.or(beside.as_deref()) {
        let changes = prio_formats::read_changes(file, &history.value)?;
        add_changes(&mut history.value, &changes.warn(|it| history.warnings.push(it)));
    }
    Ok(history)
}

/// A name for each input that can serve as its folder in the output. Inputs of one name, such as
/// several `history.csv`, go by the folders that they lie in.
pub fn distinct_names(paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut full: Vec<PathBuf> = Vec::new();
    for path in paths {
        let found = path.canonicalize();
        let found = found.map_err(|cause| explain_format(prio_formats::Error::io(path, &cause)))?;
        if full.contains(&found) {
            return Err(bad_input(format!(
                "{} is named twice, and would count twice",
                path.display()
            )));
        }
        full.push(found);
    }
    let own: Vec<String> = paths.iter().zip(&full).map(|(path, full)| name(path, full)).collect();
    let mut taken: HashSet<String> = RESERVED.map(String::from).into();
    let distinct = |(own_name, full): (&String, &PathBuf)| {
        let is_shared = own.iter().filter(|it| it.eq_ignore_ascii_case(own_name)).count() > 1;
        let folder = full.parent().filter(|_| is_shared).map(|parent| name(parent, parent));
        let wanted = folder.unwrap_or_else(|| own_name.clone());
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let mut choices = [wanted.clone()].into_iter().chain(numbered);
        choices.find(|it| taken.insert(it.to_lowercase())).expect("the numbers never end")
    };
    Ok(own.iter().zip(&full).map(distinct).collect())
}

/// A path such as `.` has a name only in its `full` form.
fn name(path: &Path, full: &Path) -> String {
    let name = if full.is_dir() { path.file_name().or(full.file_name()) } else { path.file_stem() };
    let name = name.unwrap_or_default().to_string_lossy();
    let name = name.trim_start_matches('.');
    if name.is_empty() { "unnamed".into() } else { name.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_distinct_and_leave_the_reports_own_free() {
        let home = tempfile::TempDir::new().unwrap();
        let files = ["a/history.csv", "b/history.csv", "b/A.csv", "b/figures.csv", "b/...csv"];
        let paths = files.map(|file| home.path().join(file));
        for path in &paths {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        assert_eq!(distinct_names(&paths).unwrap(), ["a", "b", "A-2", "figures-2", "unnamed"]);
        let twice = distinct_names(&[paths[0].clone(), home.path().join("b/../a/history.csv")]);
        assert!(twice.unwrap_err().to_string().contains("named twice"));
    }
}
