//! What tells one content of a file from another.

use std::hash::Hasher;
use std::io::{self, Read};

use twox_hash::XxHash64;

/// The digest of a file's content.
pub fn content_digest(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

/// The same, read in pieces, since data may be far larger than memory.
pub fn content_digest_of_reader(mut reader: impl Read) -> io::Result<u64> {
    let mut hasher = XxHash64::with_seed(0);
    let mut piece = [0; 1 << 14];
    loop {
        let length = reader.read(&mut piece)?;
        if length == 0 {
            return Ok(hasher.finish());
        }
        hasher.write(&piece[..length]);
    }
}
