//! What a file or a setting held, as a digest.

use prio_source::content_digest;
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

    pub(crate) fn of_value(value: &impl Serialize) -> Self {
        Self::of(&postcard::to_allocvec(value).expect("it is plain data"))
    }

    pub(crate) fn differs_from(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unsettled, _) | (_, Self::Unsettled) => true,
            (Self::Output, _) | (_, Self::Output) => false,
            _ => self != other,
        }
    }
}
