//! How much input the readers take. Each refuses more as soon as it sees it. A later release may
//! raise a limit.

/// The bytes of one file.
pub const FILE_BYTES: u64 = 4 << 30;

/// The bytes of what is held whole: a row, a line, an XML tag or CDATA section, a JSON string, or
/// `prio.toml`.
pub const PIECE_BYTES: usize = 64 << 20;

/// The bytes of a workbook: packed, unpacked, and one sheet's as a table.
pub const WORKBOOK_BYTES: usize = 64 << 20;

/// How deep XML and JSON nest.
pub const DEPTH: usize = 128;

/// The cells of a row.
pub const COLUMNS: usize = 1_000_000;

/// The tests of a subject, history or list, and the cases of a report.
pub const TESTS: usize = 500_000;

/// The tests of an LCOV file.
pub const COVERED_TESTS: usize = 100_000;

/// The bytes of a changed path, or of one that a report gives once for many tests or mutants.
pub const PATH_BYTES: usize = 4096;

/// The faults of a release, and likewise its functions.
pub const NAMES: usize = 500_000;

/// The statements of a release, and likewise its branches. No range is wider.
pub const ELEMENTS: usize = 10_000_000;

/// The ids that a subject's ranges stand for together, in coverage, detections and functions.
pub const RANGE_TOTAL: usize = 500_000_000;

/// The ids that a subject's ranges stand for together, in suites and versions.
pub const MEMBER_RANGE_TOTAL: usize = 1_000_000;

/// The versions of a release times its functions, where it has fault indexes or metrics.
pub const VERSIONS_BY_FUNCTIONS: usize = 10_000_000;

/// Passes a `count` of `what` that is within `limit`, or else says that it is not.
#[doc(hidden)]
#[inline]
pub fn check(count: usize, limit: usize, what: impl std::fmt::Display) -> Result<(), String> {
    if count > limit {
        return Err(OverLimit { limit, what }.to_string());
    }
    Ok(())
}

/// There are more of `what` than a reader takes.
#[derive(Debug, thiserror::Error)]
#[error("more than {limit} {what}, which is the limit")]
pub(crate) struct OverLimit<What = &'static str> {
    pub(crate) limit: usize,
    pub(crate) what: What,
}

/// Passes a `count` of `what` that is within `limit`.
#[inline]
pub(crate) fn ensure(count: usize, limit: usize, what: &'static str) -> Result<(), OverLimit> {
    if count > limit {
        return Err(OverLimit { limit, what });
    }
    Ok(())
}
