//! LLVM's raw profiles as the lines that each test ran.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io, mem};

use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::coverage::{Counter, CounterType, ExprKind, FunctionRecordV3, RegionKind};
use llvm_profparser::instrumentation_profile::types::InstrumentationProfile;
use prio_formats::CoverageReport;
use tracing::debug;

use super::error::CoverageError;

/// A function as profiles name it.
#[derive(PartialEq, Eq, Hash)]
struct FunctionKey {
    name_hash: u64,
    structure_hash: u64,
}

type Functions = HashMap<FunctionKey, Function>;

pub(super) struct Measured {
    pub(super) report: CoverageReport,
    /// The tests for which another program left a profile too.
    pub(super) with_children: HashSet<String>,
}

/// The coverage in the tests' folders under `profiles`, of the files below `root`.
pub(super) fn read(
    profiles: &Path,
    programs: &[PathBuf],
    root: &Path,
) -> Result<Measured, CoverageError> {
    let started = Instant::now();
    let mut report = CoverageReport::default();
    let mut with_children = HashSet::new();
    // The programs can be read only once a profile has told the format's version.
    let mut functions = None;
    for folder in fs::read_dir(profiles)? {
        let folder = folder?.path();
        let Ok(test) = fs::read_to_string(folder.join("test")) else { continue };
        let profiles = whole_profiles(&folder)?;
        if profiles.len() > 1 {
            with_children.insert(test.clone());
        }
        for profile in profiles {
            let functions = functions.get_or_insert_with(|| {
                read_functions(programs, root, profile.version_unchecked(), &mut report)
            });
            add_profile(&profile, functions, &test, &mut report);
        }
    }
    debug!(
        programs = programs.len(),
        functions = functions.map_or(0, |functions| functions.len()),
        tests = report.tests.len(),
        elapsed = ?started.elapsed(),
        "read LLVM's profiles"
    );
    if profiles.join("unnamed").exists() {
        return Err(CoverageError::NextestTooOld);
    }
    if report.tests.is_empty() {
        return Err(CoverageError::NoProfiles);
    }
    Ok(Measured { report, with_children })
}

/// All the profiles in one test's `folder`, or none. A process that was killed leaves an empty one.
/// Its test then has no coverage at all, which is safe, and a part of it is not.
fn whole_profiles(folder: &Path) -> io::Result<Vec<InstrumentationProfile>> {
    let mut profiles = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let file = entry.path();
        if file.extension().is_none_or(|extension| extension != "profraw") {
            continue;
        }
        match llvm_profparser::parse(file) {
            Ok(profile) if !profile.is_empty() => profiles.push(profile),
            _ => {
                debug!("a test left a broken profile, and gets no coverage");
                return Ok(Vec::new());
            }
        }
    }
    Ok(profiles)
}

fn add_profile(
    profile: &InstrumentationProfile,
    functions: &Functions,
    test: &str,
    report: &mut CoverageReport,
) {
    for record in profile.records() {
        if record.counts().iter().all(|&count| count == 0) {
            continue;
        }
        let key = FunctionKey {
            name_hash: record.name_hash.unwrap_or_default(),
            structure_hash: record.hash_unchecked(),
        };
        if let Some(function) = functions.get(&key) {
            function.add_lines(record.counts(), test, report);
        }
    }
}

/// Also notes in `report` each file that is measured, whether or not a test reaches it.
fn read_functions(
    programs: &[PathBuf],
    root: &Path,
    version: u64,
    report: &mut CoverageReport,
) -> Functions {
    let mut functions = Functions::new();
    for program in programs {
        // A program with no code of the workspace has no mapping.
        let Ok(mut mapping) = read_object_file(program, version) else { continue };
        for record in mem::take(&mut mapping.cov_fun) {
            let header = &record.header;
            let key = FunctionKey { name_hash: header.name_hash, structure_hash: header.fn_hash };
            if functions.contains_key(&key) {
                continue;
            }
            let paths = mapping.get_files_from_id(header.filenames_ref);
            let files = paths.iter().map(|path| own_file(path, root)).collect();
            let function = Function { record, files };
            for region in &function.record.regions {
                if let Some(file) = function.file(region.file_id) {
                    report.hits_mut(None, file);
                }
            }
            functions.insert(key, function);
        }
    }
    functions
}

fn own_file(path: &Path, root: &Path) -> Option<String> {
    if !path.starts_with(root) {
        return None;
    }
    path.to_str().map(String::from)
}

/// Where a function's counters lie in the source.
struct Function {
    record: FunctionRecordV3,
    /// By the number that regions give them. `None` for a file outside the repository.
    files: Vec<Option<String>>,
}

impl Function {
    fn file(&self, number: usize) -> Option<&str> {
        self.files.get(number)?.as_deref()
    }

    /// Adds the lines that `test` ran, by the `counts` of its profile.
    fn add_lines(&self, counts: &[u64], test: &str, report: &mut CoverageReport) {
        let mut known = vec![None; self.record.expressions.len()];
        for region in &self.record.regions {
            if region.kind == RegionKind::Code
                && self.count(region.count, counts, &mut known) > 0
                && let Some(file) = self.file(region.file_id)
            {
                let lines = region.loc.line_start as u32..=region.loc.line_end as u32;
                report.hits_mut(Some(test), file).lines.extend(lines);
            }
        }
    }

    /// LLVM counts only some regions, and gives the others as sums and differences of those.
    /// `known` has the value of each such expression that was needed before.
    fn count(&self, counter: Counter, counts: &[u64], known: &mut [Option<u64>]) -> u64 {
        let number = counter.id as usize;
        let operation = match counter.kind {
            CounterType::Zero => return 0,
            CounterType::ProfileInstrumentation => return counts.get(number).copied().unwrap_or(0),
            CounterType::Expression(operation) => operation,
        };
        let Some(expression) = self.record.expressions.get(number) else { return 0 };
        if let Some(value) = known[number] {
            return value;
        }
        let left = self.count(expression.lhs, counts, known);
        let right = self.count(expression.rhs, counts, known);
        let value = match operation {
            ExprKind::Add => left.saturating_add(right),
            ExprKind::Subtract => left.saturating_sub(right),
        };
        known[number] = Some(value);
        value
    }
}
