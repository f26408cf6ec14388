//! The text of pages and tables.

use crate::words::printable;

/// Text in which `backticks` mark a name.
#[derive(Clone)]
pub(crate) struct Text(String);

impl Text {
    /// Each piece, and whether it is a name.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.split('`').zip([false, true].into_iter().cycle())
    }

    pub(crate) fn plain(&self) -> String {
        self.0.replace('`', "")
    }
}

impl<S: AsRef<str>> From<S> for Text {
    fn from(text: S) -> Self {
        Self(printable(text.as_ref()))
    }
}

pub(crate) fn texts(items: impl IntoIterator<Item = impl Into<Text>>) -> Vec<Text> {
    items.into_iter().map(Into::into).collect()
}
