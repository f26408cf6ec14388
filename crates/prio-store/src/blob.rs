//! A blob is a value in postcard's wire format, followed by its CRC-32. SQLite checks the
//! structure of its pages but not their content, and a flipped bit must not pass for a result.
//!
//! Postcard writes the fields of a struct in order and without their names. So in a type that is
//! stored, a field may be renamed, but none may be added or moved.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Damage;

pub(crate) fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    with_checksum(postcard::to_allocvec(value).expect("every sequence has a known length"))
}

pub(crate) fn decode<T: DeserializeOwned>(blob: &[u8]) -> Result<T, Damage> {
    postcard::from_bytes(verify(blob)?).map_err(|_| Damage::BadChecksum)
}

pub(crate) fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn without_checksum(mut blob: Vec<u8>) -> Result<Vec<u8>, Damage> {
    let length = verify(&blob)?.len();
    blob.truncate(length);
    Ok(blob)
}

/// The bytes before the checksum, if that matches them.
fn verify(blob: &[u8]) -> Result<&[u8], Damage> {
    match blob.split_last_chunk() {
        Some((bytes, checksum)) if crc32fast::hash(bytes).to_le_bytes() == *checksum => Ok(bytes),
        _ => Err(Damage::BadChecksum),
    }
}
