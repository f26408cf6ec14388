//! An object's bytes. They are gzip, whose checksum and length show any damage.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::error::Error;

/// An object as it is stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packed(pub(crate) Vec<u8>);

impl Packed {
    /// The same content always gives the same bytes.
    pub fn new(content: &[u8]) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(content).expect("memory takes any write");
        Self(encoder.finish().expect("memory takes any write"))
    }

    /// An object of more than `most_bytes` counts as damaged.
    pub fn content(&self, most_bytes: u64) -> Result<Vec<u8>, Error> {
        let mut content = Vec::new();
        match GzDecoder::new(&*self.0).take(most_bytes + 1).read_to_end(&mut content) {
            Ok(length) if length as u64 <= most_bytes => Ok(content),
            _ => Err(Error::Damaged),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_that_is_cut_altered_or_too_large_is_damaged() {
        let packed = Packed::new(b"the results of one run");
        assert_eq!(packed.content(22).unwrap(), b"the results of one run");
        assert_eq!(packed.content(21), Err(Error::Damaged));
        for length in 0..packed.0.len() {
            assert_eq!(Packed(packed.0[..length].into()).content(99), Err(Error::Damaged));
        }
        let mut altered = packed.clone();
        altered.0[15] ^= 1;
        assert_eq!(altered.content(99), Err(Error::Damaged));
    }
}
