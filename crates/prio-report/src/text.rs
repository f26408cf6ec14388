//! The text of pages and tables.

use crate::words::printable;

/// Text, some pieces of which are names.
#[derive(Clone)]
pub(crate) struct Text {
    /// Every second one is a name.
    pieces: Vec<String>,
}

impl Text {
    /// One name, which may hold any character.
    pub(crate) fn name(name: &str) -> Self {
        Self { pieces: vec![String::new(), printable(name)] }
    }

    /// Each piece, and whether it is a name.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (&str, bool)> {
        self.pieces.iter().map(String::as_str).zip([false, true].into_iter().cycle())
    }

    /// Whether it holds a name that would push a table's other columns out of sight.
    pub(crate) fn has_long_name(&self) -> bool {
        self.pieces().any(|(piece, is_name)| is_name && piece.len() > 40)
    }

    pub(crate) fn plain(&self) -> String {
        self.pieces.concat()
    }
}

/// In the given text, `backticks` mark a name.
impl<S: AsRef<str>> From<S> for Text {
    fn from(text: S) -> Self {
        Self { pieces: printable(text.as_ref()).split('`').map(String::from).collect() }
    }
}

pub(crate) fn texts(items: impl IntoIterator<Item = impl Into<Text>>) -> Vec<Text> {
    items.into_iter().map(Into::into).collect()
}
