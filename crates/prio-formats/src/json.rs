//! JSON as a stream, within the limits on depth and size.

use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::input::Input;
use crate::limits::{self, DEPTH};
use crate::text::Text;
use crate::{Error, Result};

/// Reads the file at `path` as a `T`, which is `kind` to the user.
pub fn read_json<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    read(Input::open(path)?, kind)
}

pub(crate) fn read<T: DeserializeOwned>(input: Input, kind: &str) -> Result<T> {
    let file = input.name.clone();
    let watched =
        Watched { text: input.into_text(None), depth: 0, in_string: false, escaped: false };
    serde_json::from_reader(BufReader::new(watched)).map_err(|cause| {
        // The parser gives line 0 where it knows none.
        let line = if cause.line() == 0 { None } else { Some(cause.line() as u64) };
        if cause.is_io() {
            Error::io(file, &cause.into())
        } else if cause.is_eof() {
            Error::invalid(file, line, "the file is cut short: it ends before its JSON does")
        } else {
            Error::invalid(file, line, format_args!("it cannot be read as {kind}: {cause}"))
        }
    })
}

/// Follows the nesting, which the parser does not bound in values that it passes over.
struct Watched<'a> {
    text: Text<'a>,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Read for Watched<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(into)?;
        for &byte in &into[..length] {
            let escaped = std::mem::take(&mut self.escaped);
            match byte {
                b'"' if !escaped => self.in_string = !self.in_string,
                b'\\' if !escaped => self.escaped = true,
                _ if self.in_string => {}
                b'[' | b'{' => {
                    self.depth += 1;
                    limits::ensure(self.depth, DEPTH, "levels of nesting")
                        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
                }
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                b',' => self.text.start_piece(),
                _ => {}
            }
        }
        Ok(length)
    }
}
