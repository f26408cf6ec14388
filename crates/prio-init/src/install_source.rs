//! Where a pipeline gets prio from.

use std::str::FromStr;

/// A git repository of prio, as `URL` or `URL#REF`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstallSource {
    pub(crate) url: String,
    pub(crate) revision: String,
}

impl InstallSource {
    /// One for the reader to fill in.
    pub fn placeholder() -> Self {
        Self { url: "https://github.com/OWNER/prio".into(), revision: "main".into() }
    }

    /// How a workflow names its action, if it lies on GitHub.
    pub(crate) fn action(&self) -> Option<String> {
        let path = self.url.strip_prefix("https://github.com/")?.trim_end_matches('/');
        Some(format!("{}@{}", path.strip_suffix(".git").unwrap_or(path), self.revision))
    }
}

/// Why a text is no [`InstallSource`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidSource {
    /// It is no URL, or a shell would read more into it.
    #[error("name a git URL, such as https://github.com/OWNER/prio, or URL#REF")]
    NotAUrl,
    /// It has a password before its host.
    #[error("the URL holds a password, which would be committed with the pipeline")]
    HoldsPassword,
}

impl FromStr for InstallSource {
    type Err = InvalidSource;

    fn from_str(text: &str) -> Result<Self, InvalidSource> {
        let (url, revision) = text.split_once('#').unwrap_or((text, "main"));
        let (_, address) = url.split_once("://").ok_or(InvalidSource::NotAUrl)?;
        // Both go into shell commands as they are.
        if address.is_empty() || !is_plain(url) || !is_plain(revision) {
            return Err(InvalidSource::NotAUrl);
        }
        if let Some((user, _)) = address.split_once('@')
            && user.contains(':')
        {
            return Err(InvalidSource::HoldsPassword);
        }
        Ok(Self { url: url.into(), revision: revision.into() })
    }
}

/// Whether `word` means only itself to a shell and in YAML.
fn is_plain(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-/:@".contains(c))
        && !word.ends_with(':')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_a_plain_url_without_a_password() {
        for (text, expected) in [
            ("https://github.com/o/prio.git#v1", Ok(Some("o/prio@v1"))),
            ("https://github.com/o/prio/", Ok(Some("o/prio@main"))),
            ("ssh://git@example.org/prio", Ok(None)),
            ("example.org/prio", Err(InvalidSource::NotAUrl)),
            ("https://example.org/prio#a b", Err(InvalidSource::NotAUrl)),
            ("https://me:word@example.org/prio", Err(InvalidSource::HoldsPassword)),
        ] {
            let action = text.parse().map(|source: InstallSource| source.action());
            assert_eq!(action, expected.map(|action| action.map(String::from)), "{text}");
        }
    }
}
