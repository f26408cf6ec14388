//! A blob is a value in postcard's wire format, followed by its CRC-32. SQLite checks the
//! structure of its pages but not their content, and a flipped bit must not pass for a result.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Cause;

pub(crate) fn seal<T: Serialize>(value: &T) -> Vec<u8> {
    seal_bytes(postcard::to_allocvec(value).expect("every sequence has a known length"))
}

pub(crate) fn seal_bytes(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn open<T: DeserializeOwned>(blob: &[u8]) -> Result<T, Cause> {
    checked(blob).and_then(|bytes| postcard::from_bytes(bytes).ok()).ok_or_else(bad_checksum)
}

pub(crate) fn open_bytes(mut blob: Vec<u8>) -> Option<Vec<u8>> {
    blob.truncate(checked(&blob)?.len());
    Some(blob)
}

fn checked(blob: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = blob.split_last_chunk()?;
    (crc32fast::hash(bytes).to_le_bytes() == *checksum).then_some(bytes)
}

pub(crate) fn bad_checksum() -> Cause {
    Cause::Damaged("a checksum does not match".into())
}
