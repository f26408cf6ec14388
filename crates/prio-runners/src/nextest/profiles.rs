//! LLVM's raw profiles as the lines that each test ran.

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::coverage::{Counter, CounterType, ExprKind, FunctionRecordV3, RegionKind};
use prio_formats::CoverageReport;

/// Where a function's counters lie in the source.
struct Function {
    record: FunctionRecordV3,
    /// By the number that regions give them. `None` for a file outside the repository.
    files: Vec<Option<String>>,
}

/// By the hashes of a function's name and of its structure, as profiles name it.
type Functions = HashMap<(u64, u64), Function>;

/// The coverage in the tests' folders under `profiles`, of the files below `root`.
pub(super) fn read(
    profiles: &Path,
    binaries: &[PathBuf],
    root: &Path,
) -> Result<CoverageReport, Box<dyn Error>> {
    let mut report = CoverageReport::default();
    let mut functions = None;
    for folder in fs::read_dir(profiles)? {
        let folder = folder?.path();
        let Ok(test) = fs::read_to_string(folder.join("test")) else { continue };
        let files = fs::read_dir(&folder)?.flatten().map(|file| file.path());
        let raw = files.filter(|file| file.extension().is_some_and(|it| it == "profraw"));
        // A process that was killed leaves an empty profile. Its test then has no coverage at all,
        // which is safe, and a part of it is not.
        let parsed: Result<Vec<_>, _> = raw.map(llvm_profparser::parse).collect();
        let parsed = parsed.ok().filter(|all| all.iter().all(|profile| !profile.is_empty()));
        for profile in parsed.unwrap_or_default() {
            let functions = functions.get_or_insert_with(|| {
                read_functions(binaries, root, profile.version_unchecked(), &mut report)
            });
            for record in profile.records() {
                let key = (record.name_hash.unwrap_or_default(), record.hash_unchecked());
                if record.counts().iter().any(|&count| count > 0)
                    && let Some(function) = functions.get(&key)
                {
                    function.mark(record.counts(), &test, &mut report);
                }
            }
        }
    }
    if profiles.join("unnamed").exists() {
        return Err("that takes cargo-nextest 0.9.116 or later".into());
    }
    if report.tests.is_empty() {
        return Err(
            "no test left a profile; a target runner of the project's own displaces prio's".into(),
        );
    }
    Ok(report)
}

/// Also notes in `report` each file that is measured, whether or not a test reaches it.
fn read_functions(
    binaries: &[PathBuf],
    root: &Path,
    version: u64,
    report: &mut CoverageReport,
) -> Functions {
    let own = |path: PathBuf| path.to_str().filter(|_| path.starts_with(root)).map(String::from);
    let mut functions = Functions::new();
    // A binary with no code of the workspace has no mapping.
    for mut mapping in binaries.iter().filter_map(|path| read_object_file(path, version).ok()) {
        for record in std::mem::take(&mut mapping.cov_fun) {
            let key = (record.header.name_hash, record.header.fn_hash);
            functions.entry(key).or_insert_with(|| {
                let files = mapping.get_files_from_id(record.header.filenames_ref);
                let function = Function { record, files: files.into_iter().map(own).collect() };
                if let Some(file) =
                    function.record.regions.first().and_then(|it| function.file(it.file_id))
                {
                    report.hits_mut(None, file);
                }
                function
            });
        }
    }
    functions
}

impl Function {
    fn file(&self, number: usize) -> Option<&str> {
        self.files.get(number)?.as_deref()
    }

    fn mark(&self, counts: &[u64], test: &str, report: &mut CoverageReport) {
        let mut known = vec![None; self.record.expressions.len()];
        for region in self.record.regions.iter().filter(|it| it.kind == RegionKind::Code) {
            if self.count(region.count, counts, &mut known) > 0
                && let Some(file) = self.file(region.file_id)
            {
                let lines = region.loc.line_start as u32..=region.loc.line_end as u32;
                report.hits_mut(Some(test), file).lines.extend(lines);
            }
        }
    }

    /// LLVM counts only some regions, and gives the others as sums and differences of those.
    fn count(&self, counter: Counter, counts: &[u64], known: &mut [Option<u64>]) -> u64 {
        let at = counter.id as usize;
        match (counter.kind, self.record.expressions.get(at)) {
            (CounterType::ProfileInstrumentation, _) => counts.get(at).copied().unwrap_or(0),
            (CounterType::Expression(kind), Some(expression)) => known[at].unwrap_or_else(|| {
                let left = self.count(expression.lhs, counts, known);
                let right = self.count(expression.rhs, counts, known);
                *known[at].insert(match kind {
                    ExprKind::Add => left.saturating_add(right),
                    ExprKind::Subtract => left.saturating_sub(right),
                })
            }),
            _ => 0,
        }
    }
}
