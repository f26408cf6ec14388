//! Digests what the parser gives, whose types have no `Hash`.

use std::fmt::{self, Debug, Write};
use std::hash::Hasher;

use twox_hash::XxHash64;

#[derive(Default)]
pub(super) struct Digest(XxHash64);

impl Digest {
    pub(super) fn add(&mut self, value: impl Debug) {
        write!(self, "{value:?};").expect("a digest takes any text");
    }

    /// The same as [`Self::add`], without the time that escaping takes.
    pub(super) fn add_text(&mut self, text: &str) {
        self.0.write(text.as_bytes());
        self.0.write_u8(0);
    }

    pub(super) fn finish(&self) -> u64 {
        self.0.finish()
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

pub(super) fn digest_of(value: impl Debug) -> u64 {
    let mut digest = Digest::default();
    digest.add(value);
    digest.finish()
}
