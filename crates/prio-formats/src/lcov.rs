//! LCOV tracefiles, in which `TN:` names a test.

use std::io::Read;
use std::path::Path;

use crate::error::{Warnings, quoted};
use crate::input::Input;
use crate::limits::{self, COVERED_TESTS, OverLimit};
use crate::{Branch, CoverageReport, Error, Hits, Parsed, Result};

/// Reads an LCOV tracefile. Records under no test's name count as outside any test.
pub fn read_lcov(path: impl AsRef<Path>) -> Result<Parsed<CoverageReport>> {
    lcov(Input::open(path.as_ref())?)
}

/// The same from a stream. `name` stands for its file in messages.
pub fn parse_lcov(name: impl AsRef<Path>, bytes: impl Read) -> Result<Parsed<CoverageReport>> {
    lcov(Input::new(name.as_ref(), bytes)?)
}

fn lcov(input: Input) -> Result<Parsed<CoverageReport>> {
    let mut text = input.into_text(None);
    let mut reader = Reader::default();
    text.each_line(|number, line| reader.add_line(number, line.trim()))?;
    if let Some((path, _)) = reader.record {
        let cause = format!("the file is cut short: {} has no `end_of_record`", quoted(&path));
        return Err(text.invalid(text.line(), cause));
    }
    if reader.report == CoverageReport::default() {
        return Err(Error::invalid(text.name(), None, "this is not LCOV: it has no `SF:` record"));
    }
    Ok(Parsed::new(reader.report, reader.warnings.about(text.name())))
}

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
enum LineError {
    #[error("the record of {} has no `end_of_record`", quoted(.path))]
    Unclosed { path: String },
    #[error("{} stands outside any `SF:` record", quoted(.0))]
    OutsideRecord(String),
    #[error("{} lacks a line, a count or a name", quoted(.0))]
    Malformed(String),
    #[error("this is not LCOV: {} is no record of it", quoted(.0))]
    NotLcov(String),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

#[derive(Default)]
struct Reader {
    report: CoverageReport,
    test: Option<String>,
    /// The source file whose record is open, and its hits so far.
    record: Option<(String, Hits)>,
    warnings: Warnings,
}

impl Reader {
    fn add_line(&mut self, number: u64, line: &str) -> Result<(), LineError> {
        let (kind, rest) = line.split_once(':').unwrap_or((line, ""));
        match (kind, &mut self.record) {
            ("TN", _) if rest.trim().is_empty() => self.test = None,
            ("TN", _) => self.test = Some(rest.trim().into()),
            ("SF" | "KF", None) => self.record = Some((rest.trim().into(), Hits::default())),
            ("SF" | "KF", Some((path, _))) => {
                return Err(LineError::Unclosed { path: path.clone() });
            }
            ("end_of_record", record) => {
                if let Some((path, hits)) = record.take() {
                    self.report.hits_mut(self.test.as_deref(), &path).merge(hits);
                }
            }
            ("DA" | "BRDA" | "FNDA" | "FNA", None) => {
                return Err(LineError::OutsideRecord(line.into()));
            }
            ("DA" | "BRDA" | "FNDA" | "FNA", Some((_, hits))) => {
                let Some(is_real_line) = add_hit(hits, kind, rest) else {
                    return Err(LineError::Malformed(line.into()));
                };
                if !is_real_line {
                    let message =
                        format_args!("{} names no real line, and is left out", quoted(line));
                    self.warnings.add("line", Some(number), message);
                }
            }
            _ if line.starts_with('#') => {}
            // Totals, declarations, and whatever later versions add.
            _ if line.contains(':') && kind.bytes().all(|byte| byte.is_ascii_uppercase()) => {}
            _ => return Err(LineError::NotLcov(line.into())),
        }
        Ok(limits::ensure(self.report.tests.len(), COVERED_TESTS, "tests")?)
    }
}

/// Adds one entry if it was hit. Gives `None` if it is malformed, and `false` if no file can have
/// its line.
fn add_hit(hits: &mut Hits, kind: &str, fields: &str) -> Option<bool> {
    let (first, rest) = fields.split_once(',')?;
    if let "FNDA" | "FNA" = kind {
        // The name comes last, because it may hold commas.
        let (count, name) = if kind == "FNA" { rest.split_once(',')? } else { (first, rest) };
        if was_hit(count)? {
            hits.functions.insert(name.trim().to_owned());
        }
        return Some(true);
    }
    let Ok(line @ 1..) = u32::try_from(first.trim().parse::<i64>().ok()?) else {
        return Some(false);
    };
    if kind == "DA" {
        let count = rest.split(',').next()?;
        if was_hit(count)? {
            hits.lines.insert(line);
        }
    } else {
        let (label, count) = rest.rsplit_once(',')?;
        if was_hit(count)? {
            hits.branches.insert(Branch { line, arm: arm(label) });
        }
    }
    Some(true)
}

/// Counts may be `-`, have an exponent, or overflow into the negative.
fn was_hit(count: &str) -> Option<bool> {
    match count.trim() {
        "-" => Some(false),
        count => {
            count.parse::<f64>().ok().filter(|count| count.is_finite()).map(|count| count != 0.0)
        }
    }
}

/// A branch's label may be any text. Its FNV-1a hash is the same in every file and every release.
fn arm(label: &str) -> i64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in label.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash.cast_signed()
}
