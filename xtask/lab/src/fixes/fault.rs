//! Takes one fix back on a base, and finds the tests that then fail.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::base::{Base, Compiled, file_name, in_main_folder};
use super::baseline::Baseline;
use super::change::{Change, Edit};
use super::git::merge;
use super::methods::{classes_in, source_of};
use super::report::Report;
use super::run::{ClassRun, Request, Run, Verdict};

/// A run has hung after this many times its tests' cost, and these seconds more.
const PATIENCE_FACTOR: f64 = 10.0;
const PATIENCE_SECONDS: u64 = 40;
/// Tests that cost less than this in all are not worth choosing among.
const CHEAP_SECONDS: f64 = 2.0;

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Conflicts,
    DoesNotCompile,
    Hangs,
    Undetected,
    Detected(Fault),
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    /// Positions among the baseline's methods.
    pub changed: Vec<usize>,
    pub failing: BTreeSet<String>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflicts => write!(f, "conflicts"),
            Self::DoesNotCompile => write!(f, "does not compile"),
            Self::Hangs => write!(f, "hangs or exits"),
            Self::Undetected => write!(f, "no test fails"),
            Self::Detected(Fault { changed, failing }) => {
                write!(f, "{} changed methods, {} failing tests", changed.len(), failing.len())
            }
        }
    }
}

pub fn seed(report: &Report, base: &Base, baseline: &Baseline) -> Result<Outcome> {
    let Some(edits) = taken_back(report, base)? else { return Ok(Outcome::Conflicts) };
    let folder = base.folder.join(report.short_commit());
    let overlay = folder.join("classes");
    let Some(changed) = compile(&edits, base, baseline, &folder, &overlay)? else {
        return Ok(Outcome::DoesNotCompile);
    };
    let mut classes = reaching(&edits, &changed, baseline);
    let Some(mut failing) = failing_tests(&classes, base, &overlay)? else {
        return Ok(Outcome::Hangs);
    };
    // A failure counts only if it comes again.
    classes.retain(|class| class.tests.iter().any(|test| failing.contains(&test.name)));
    let Some(again) = failing_tests(&classes, base, &overlay)? else { return Ok(Outcome::Hangs) };
    failing.retain(|test| again.contains(test));
    if failing.is_empty() {
        return Ok(Outcome::Undetected);
    }
    Ok(Outcome::Detected(Fault { changed, failing }))
}

/// `None` if the base has lost one of the fix's files, or has rewritten its lines.
fn taken_back(report: &Report, base: &Base) -> Result<Option<Vec<Edit>>> {
    let mut edits = Vec::new();
    for file in &report.files {
        let Some(path) = moved_to(file, &base.build.main_files) else { return Ok(None) };
        let before = fs::read(base.tree().join(path))?;
        let fixed = base.repository.file_at(&report.commit, file)?;
        let faulty = base.repository.file_at(&format!("{}^", report.commit), file)?;
        let Some(after) = merge(&before, &fixed, &faulty)? else { return Ok(None) };
        edits.push(Edit { path: path.clone(), before, after });
    }
    Ok(Some(edits))
}

/// The file of the same name whose folders differ least from those of `old`.
fn moved_to<'a>(old: &str, files: &'a [String]) -> Option<&'a String> {
    let parts: HashSet<&str> = old.split('/').collect();
    let namesakes = files.iter().filter(|file| file_name(file) == file_name(old));
    namesakes.min_by_key(|file| parts.symmetric_difference(&file.split('/').collect()).count())
}

/// Fills `overlay`, and gives the changed methods. `None` if the code or the tests do not compile.
fn compile(
    edits: &[Edit],
    base: &Base,
    baseline: &Baseline,
    folder: &Path,
    overlay: &Path,
) -> Result<Option<Vec<usize>>> {
    let mut sources = Vec::new();
    for Edit { path, after, .. } in edits {
        if path.ends_with(".java") {
            sources.push(write(folder.join(path), after)?);
        } else if let Some(resource) = in_main_folder(path) {
            write(overlay.join(resource), after)?;
        }
    }
    if sources.is_empty() {
        return Ok(Some(Vec::new()));
    }
    if let Compiled::Refused(_) = base.compile(&sources, overlay)? {
        return Ok(None);
    }
    let change = Change { before: &classes_in(&base.classes())?, after: &classes_in(overlay)? };
    let users = users_of_altered_classes(edits, &change, base)?;
    if !users.is_empty() {
        sources.extend(users);
        if let Compiled::Refused(_) = base.compile(&sources, overlay)? {
            return Ok(None);
        }
    }
    Ok(Some(edits.iter().flat_map(|edit| change.methods(edit, &baseline.methods)).collect()))
}

fn write(path: PathBuf, bytes: &[u8]) -> Result<PathBuf> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(&path, bytes)?;
    Ok(path)
}

/// The other sources that name a class whose members or constants are no longer the same.
fn users_of_altered_classes(edits: &[Edit], change: &Change, base: &Base) -> Result<Vec<PathBuf>> {
    let edited: Vec<String> = edits.iter().map(|edit| edit.path.clone()).collect();
    let mut altered = Vec::new();
    for (name, class) in change.before {
        if source_of(name, class, &edited).is_some() && change.alters_interface_of(name) {
            altered.extend(file_name(name).split('$').next());
        }
    }
    let mut users = Vec::new();
    for path in base.build.main_files.iter().chain(&base.build.test_sources) {
        if path.ends_with(".java") && !edited.contains(path) {
            let source = fs::read(base.tree().join(path))?;
            let text = String::from_utf8_lossy(&source);
            if altered.iter().any(|name| text.contains(name)) {
                users.push(path.into());
            }
        }
    }
    Ok(users)
}

/// The test classes that enter an edited file, or all of them where coverage cannot tell.
fn reaching<'a>(edits: &[Edit], changed: &[usize], baseline: &'a Baseline) -> Vec<&'a ClassRun> {
    let mut classes: Vec<&ClassRun> = baseline.run.classes.iter().collect();
    let is_hidden = changed.is_empty()
        || changed.iter().any(|method| baseline.run.initializing.contains(method))
        || edits.iter().any(|edit| !edit.path.ends_with(".java"));
    if is_hidden || cost_of(&classes) < CHEAP_SECONDS {
        return classes;
    }
    classes.retain(|class| {
        let mut files = class.entered.iter().map(|&method| &baseline.methods[method].file);
        files.any(|file| edits.iter().any(|edit| edit.path == *file))
    });
    classes
}

fn cost_of(classes: &[&ClassRun]) -> f64 {
    classes.iter().flat_map(|class| &class.tests).map(|test| test.seconds).sum()
}

/// With the tests that never start, as when their class's set-up fails. `None` if the run hangs.
fn failing_tests(
    classes: &[&ClassRun],
    base: &Base,
    overlay: &Path,
) -> Result<Option<BTreeSet<String>>> {
    if classes.is_empty() {
        return Ok(Some(BTreeSet::new()));
    }
    let names: Vec<&str> = classes.iter().map(|class| class.name.as_str()).collect();
    let seconds = (PATIENCE_FACTOR * cost_of(classes)) as u64 + PATIENCE_SECONDS;
    let request = Request { classes: &names, overlay: Some(overlay), probes: 0, seconds };
    let Some(run) = Run::of(base, &request)? else { return Ok(None) };
    let tests = classes.iter().flat_map(|class| &class.tests);
    let mut failing: BTreeSet<String> = tests.map(|test| test.name.clone()).collect();
    for test in run.tests() {
        if test.verdict != Verdict::Failed {
            failing.remove(&test.name);
        }
    }
    Ok(Some(failing))
}

#[cfg(test)]
mod tests {
    use super::moved_to;

    #[test]
    fn a_moved_file_is_found_among_its_namesakes() {
        let files = ["src/main/java/b2/Range.java", "src/main/java/b2/math/Range.java"];
        let files = files.map(String::from);
        assert_eq!(moved_to("src/java/b/Range.java", &files), Some(&files[0]));
        assert_eq!(moved_to("src/java/b/math/Range.java", &files), Some(&files[1]));
        assert_eq!(moved_to("src/java/b/Gone.java", &files), None);
    }
}
