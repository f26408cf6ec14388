//! Reads files that no process has left, for tests and for the fuzzer.

use std::path::Path;
use std::time::UNIX_EPOCH;

use super::listing::Listed;
use super::particulars::Particulars;
use super::reader::Reader;
use super::suite::{LISTING, SuiteFolder};
use crate::ran::{Ran, SuiteRun};
use crate::scratch::Scratch;

pub(super) const ROOT: &str = "/project";

pub(super) struct NoParticulars;

impl Particulars for NoParticulars {}

/// The run of a suite with one process. `None` if its listing is refused.
pub(crate) fn read_sample([listing, log, traces]: [&[u8]; 3]) -> Option<SuiteRun> {
    let folder = Scratch::new().ok()?;
    folder.write(LISTING, listing).ok()?;
    folder.write("1.jsonl", log).ok()?;
    folder.write("1.trace", traces).ok()?;
    read_folder(folder.folder())
}

pub(super) fn read_folder(path: &Path) -> Option<SuiteRun> {
    let root = Path::new(ROOT);
    let listed = Listed::read(&path.join(LISTING), root, &NoParticulars).ok()?;
    let suite = SuiteFolder { path: path.into(), listed: Some((listed, 0)) };
    let reader = Reader { root, particulars: &NoParticulars, started: UNIX_EPOCH };
    Some(reader.read(suite, false, &mut Ran::default()))
}
