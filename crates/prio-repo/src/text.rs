//! The text of source files.

use std::fs;
use std::path::Path;

/// A larger file is taken to be generated, and is not read.
const MAX_BYTES: u64 = 4 << 20;

/// `bytes` as text with Unix line ends, since git may keep other ones than the work tree has.
pub(crate) fn decode(bytes: Vec<u8>) -> Option<String> {
    if bytes.len() as u64 > MAX_BYTES {
        return None;
    }
    let text = String::from_utf8(bytes).ok()?;
    Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}

pub(crate) fn read_bytes(path: &Path) -> Option<Vec<u8>> {
    let metadata = fs::metadata(path).ok()?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return None;
    }
    fs::read(path).ok()
}

pub(crate) fn read(path: &Path) -> Option<String> {
    decode(read_bytes(path)?)
}
