//! A file or stream whose beginning can be looked at before it is read.

use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::file::open;
use crate::limits::FILE_BYTES;
use crate::text::Text;
use crate::{Error, Result};

/// Enough for a table's title and header.
const HEAD_BYTES: u64 = 256 << 10;

/// What kind of file something is, by its first bytes and whatever its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// XML, such as a JUnit or PIT report.
    Xml,
    /// JSON, such as a Stryker report.
    Json,
    /// An LCOV tracefile.
    Lcov,
    /// An SQLite database, such as coverage.py's.
    Sqlite,
    /// A zip archive, which is taken for an `.xlsx` workbook.
    Workbook,
    /// A fault matrix of the Software-artifact Infrastructure Repository.
    FaultMatrix,
    /// Anything else, an empty file too.
    Table,
}

impl Syntax {
    /// The syntax of the file at `path`.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Input::open(path.as_ref())?.syntax())
    }
}

pub(crate) struct Input<'a> {
    pub(crate) name: PathBuf,
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Input<'a> {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(path, open(path, FILE_BYTES)?)
    }

    pub(crate) fn new(name: &Path, mut reader: impl Read + 'a) -> Result<Self> {
        let mut head = Vec::new();
        let read = reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|cause| Error::io(name, &cause))?;
        Ok(Self { name: name.into(), head, rest: Box::new(reader) })
    }

    pub(crate) fn head(&self) -> &[u8] {
        &self.head
    }

    /// The beginning as text, which may end in the middle of anything.
    pub(crate) fn preview(&self) -> Text<'_> {
        Text::new(&self.name, self.head(), None)
    }

    /// Whether it begins as a binary file does, or as UTF-16 with no byte-order mark.
    pub(crate) fn preview_holds_nul(&self) -> bool {
        self.preview().skip_to(|bytes| memchr::memchr(0, bytes)).is_ok_and(|nul| nul.is_some())
    }

    pub(crate) fn syntax(&self) -> Syntax {
        if self.head.starts_with(b"SQLite format 3\0") {
            return Syntax::Sqlite;
        }
        if self.head.starts_with(b"PK\x03\x04") {
            return Syntax::Workbook;
        }
        let lines = self.preview().split(b'\n').map_while(io::Result::ok);
        let mut lines = lines.filter(|line| !matches!(line.trim_ascii(), [] | [b'#', ..]));
        match lines.next().unwrap_or_default().trim_ascii() {
            [b'<', ..] => Syntax::Xml,
            [b'{', ..] | [b'['] | [b'[', b'{' | b'[' | b']' | b'"', ..] => Syntax::Json,
            [b'T', b'N', b':', ..] | [b'S', b'F', b':', ..] => Syntax::Lcov,
            line if line.to_ascii_lowercase().ends_with(b"listversions") => Syntax::FaultMatrix,
            _ => Syntax::Table,
        }
    }

    pub(crate) fn into_bytes(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    pub(crate) fn into_text(self, encoding: Option<&'static Encoding>) -> Text<'a> {
        Text::new(&self.name.clone(), self.into_bytes(), encoding)
    }
}
