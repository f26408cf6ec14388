//! What can be wrong in `prio.toml`.

use std::ops::Range;

#[derive(Debug, thiserror::Error)]
pub(super) enum ConfigError {
    #[error("{}", .0.message())]
    Toml(#[from] toml::de::Error),
    #[error("`{pattern}` is no pattern: {}", cause.kind())]
    BadPattern { pattern: String, span: Range<usize>, cause: globset::Error },
    #[error("{cause}")]
    BadRemote { span: Range<usize>, cause: prio_bucket::BadAddress },
    /// Each pattern is good, but together they cannot be compiled.
    #[error(transparent)]
    PatternSet(globset::Error),
}

impl ConfigError {
    /// The line of `text` that is to blame, counted from 1.
    pub(super) fn line_in(&self, text: &str) -> Option<u64> {
        let start = match self {
            Self::Toml(error) => error.span()?.start,
            Self::BadPattern { span, .. } | Self::BadRemote { span, .. } => span.start,
            Self::PatternSet(_) => return None,
        };
        Some(text[..start].matches('\n').count() as u64 + 1)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected a number of 0 or more, not {0}")]
pub(super) struct BadAmount(pub(super) f64);
