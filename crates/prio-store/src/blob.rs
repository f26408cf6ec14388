//! A blob is a value in postcard's wire format, followed by its CRC-32. SQLite checks the
//! structure of its pages but not their content, and a flipped bit must not pass for a result.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Cause;

pub(crate) fn seal<T: Serialize>(value: &T) -> Vec<u8> {
    let mut bytes = postcard::to_allocvec(value).expect("every sequence has a known length");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn open<T: DeserializeOwned>(blob: &[u8]) -> Result<T, Cause> {
    blob.split_last_chunk()
        .filter(|(bytes, checksum)| crc32fast::hash(bytes).to_le_bytes() == **checksum)
        .and_then(|(bytes, _)| postcard::from_bytes(bytes).ok())
        .ok_or_else(bad_checksum)
}

pub(crate) fn bad_checksum() -> Cause {
    Cause::Damaged("a checksum does not match".into())
}
