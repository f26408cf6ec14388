//! What a file or a setting held, as a digest.

use std::io::Read;

use prio_source::{content_digest, content_digest_of_reader};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Content {
    Absent,
    Digest(u64),
    /// It changed during the run, so what the tests saw is not known.
    Unsettled,
    /// The run itself writes it.
    Output,
}

impl Content {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self::Digest(content_digest(bytes))
    }

    /// Reads in pieces, since data may be far larger than memory.
    pub(crate) fn of_stream(stream: impl Read) -> Self {
        content_digest_of_reader(stream).map_or(Self::Unsettled, Self::Digest)
    }

    pub(crate) fn differs_from(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unsettled, _) | (_, Self::Unsettled) => true,
            (Self::Output, _) | (_, Self::Output) => false,
            _ => self != other,
        }
    }
}
