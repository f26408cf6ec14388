//! Bytes as UTF-8, with the line that has been reached and the limits on size.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::file::{open, too_large};
use crate::limits::{FILE_BYTES, PIECE_BYTES};
use crate::{Error, Result};

pub(crate) const NOT_UTF8: &str = "the text is not UTF-8; save the file as UTF-8";

/// A whole file as text. It is UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let mut text = Text::new(path, open(path, PIECE_BYTES as u64)?, None);
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes).map_err(|cause| text.failure(&cause))?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::invalid(path, Some(1 + line_ends(valid)), NOT_UTF8)
    })
}

pub(crate) struct Text<'a> {
    name: PathBuf,
    reader: BufReader<Box<dyn Read + 'a>>,
    line: u64,
    consumed: u64,
    piece_start: u64,
}

impl<'a> Text<'a> {
    /// A byte-order mark overrides `encoding`. With neither, the bytes pass unchecked.
    pub(crate) fn new(
        name: &Path,
        bytes: impl Read + 'a,
        encoding: Option<&'static Encoding>,
    ) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        let reader = BufReader::with_capacity(32 << 10, Box::new(decoded) as Box<dyn Read>);
        Self { name: name.into(), reader, line: 1, consumed: 0, piece_start: 0 }
    }

    pub(crate) fn name(&self) -> &Path {
        &self.name
    }

    /// The line of the next byte.
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    /// Starts a row, tag or other piece, which may be [`PIECE_BYTES`] long.
    pub(crate) fn start_piece(&mut self) {
        self.piece_start = self.consumed;
    }

    /// Passes over everything before the byte that `find` finds, and returns that byte.
    pub(crate) fn skip_to(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> Result<Option<u8>> {
        let piece_length = self.consumed - self.piece_start;
        loop {
            let (found, length) = match self.fill_buf() {
                Ok(bytes) => (find(bytes).map(|at| (at, bytes[at])), bytes.len()),
                Err(cause) => return Err(self.failure(&cause)),
            };
            self.consume(found.map_or(length, |(at, _)| at));
            // What is passed over is not held, so it does not count towards the piece.
            self.piece_start = self.consumed - piece_length;
            if found.is_some() || length == 0 {
                return Ok(found.map(|(_, byte)| byte));
            }
        }
    }

    /// Passes over `prefix`, if the bytes that are at hand begin with it.
    pub(crate) fn take_prefix(&mut self, prefix: &[u8]) -> bool {
        let is_next = self.reader.buffer().starts_with(prefix);
        self.consume(if is_next { prefix.len() } else { 0 });
        is_next
    }

    /// Adds everything before the next `stop` to `held`.
    pub(crate) fn read_to(&mut self, stop: u8, held: &mut Vec<u8>) -> Result<()> {
        loop {
            let bytes = match self.fill_buf() {
                Ok(bytes) => bytes,
                Err(cause) => return Err(self.failure(&cause)),
            };
            let length = memchr::memchr(stop, bytes).unwrap_or(bytes.len());
            if length == 0 {
                return Ok(());
            }
            held.extend_from_slice(&bytes[..length]);
            self.consume(length);
        }
    }

    /// Calls `each` with the number and the text of every line that is not blank.
    pub(crate) fn each_line<E: Display>(
        &mut self,
        mut each: impl FnMut(u64, &str) -> Result<(), E>,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        loop {
            let number = self.line;
            bytes.clear();
            self.start_piece();
            if self.read_until(b'\n', &mut bytes).map_err(|cause| self.failure(&cause))? == 0 {
                return Ok(());
            }
            let text = str::from_utf8(&bytes).map_err(|_| self.invalid(number, NOT_UTF8))?;
            for line in text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()) {
                each(number, line).map_err(|cause| self.invalid(number, cause))?;
            }
        }
    }

    pub(crate) fn invalid(&self, line: u64, cause: impl Display) -> Error {
        Error::invalid(&self.name, Some(line), cause)
    }

    pub(crate) fn failure(&self, cause: &io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::InvalidData => self.invalid(self.line, cause),
            _ => Error::io(&self.name, cause),
        }
    }
}

impl BufRead for Text<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed - self.piece_start > PIECE_BYTES as u64 {
            return Err(too_large("a row, tag or string", PIECE_BYTES as u64));
        }
        if self.consumed > FILE_BYTES {
            return Err(too_large("the file", FILE_BYTES));
        }
        self.reader.fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.line += line_ends(&self.reader.buffer()[..amount]);
        self.consumed += amount as u64;
        self.reader.consume(amount);
    }
}

impl Read for Text<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(into)?;
        self.consume(amount);
        Ok(amount)
    }
}

#[inline]
fn line_ends(bytes: &[u8]) -> u64 {
    match bytes {
        [] => 0,
        [byte] => u64::from(*byte == b'\n'),
        _ => memchr::memchr_iter(b'\n', bytes).count() as u64,
    }
}
