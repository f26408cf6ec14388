//! Where a bucket is.

use std::fmt;
use std::path::{Path, PathBuf};

/// A bucket and the prefix in it, or a folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address(pub(crate) Place);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Place {
    Cloud { cloud: Cloud, bucket: String, prefix: String },
    Folder(PathBuf),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cloud {
    Amazon,
    Google,
    Azure,
}

/// Why some text is no address. It does not repeat the text, which may hold a credential.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    /// It starts with another scheme, or is empty.
    #[error(
        "a remote is `s3://BUCKET/PREFIX`, `gs://BUCKET/PREFIX`, `az://CONTAINER/PREFIX` or a folder"
    )]
    UnknownKind,
    /// It has a user, a port or a query.
    #[error(
        "a remote names only a bucket and a prefix; give keys and endpoints in the cloud's own \
         variables, such as AWS_ACCESS_KEY_ID and AWS_ENDPOINT_URL"
    )]
    MoreThanNames,
}

impl Address {
    /// A relative folder starts from `root`.
    pub fn parse(text: &str, root: &Path) -> Result<Self, BadAddress> {
        let text = text.trim();
        let Some((scheme, rest)) = text.split_once("://") else {
            // `s3:/bucket` is a slip of the finger, and `C:\history` a folder.
            if text.is_empty() || text.split_once(':').is_some_and(|(start, _)| is_scheme(start)) {
                return Err(BadAddress::UnknownKind);
            }
            return Ok(Self(Place::Folder(root.join(text))));
        };
        let cloud = match scheme.to_ascii_lowercase().as_str() {
            "s3" => Cloud::Amazon,
            "gs" => Cloud::Google,
            "az" => Cloud::Azure,
            "file" => return Ok(Self(Place::Folder(root.join(rest)))),
            _ => return Err(BadAddress::UnknownKind),
        };
        if rest.contains(['@', ':', '?', '#']) {
            return Err(BadAddress::MoreThanNames);
        }
        let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
        if bucket.is_empty() {
            return Err(BadAddress::UnknownKind);
        }
        let prefix = prefix.trim_matches('/').into();
        Ok(Self(Place::Cloud { cloud, bucket: bucket.into(), prefix }))
    }
}

fn is_scheme(text: &str) -> bool {
    text.len() > 1 && text.chars().all(|letter| letter.is_ascii_alphanumeric())
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cloud, bucket, prefix) = match &self.0 {
            Place::Folder(path) => return write!(f, "{}", path.display()),
            Place::Cloud { cloud, bucket, prefix } => (cloud, bucket, prefix),
        };
        let scheme = match cloud {
            Cloud::Amazon => "s3",
            Cloud::Google => "gs",
            Cloud::Azure => "az",
        };
        let slash = if prefix.is_empty() { "" } else { "/" };
        write!(f, "{scheme}://{bucket}{slash}{prefix}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<String, BadAddress> {
        Address::parse(text, Path::new("/repo")).map(|address| address.to_string())
    }

    #[test]
    fn an_address_may_be_typed_in_several_ways() {
        for text in ["s3://ci/prio/app", " S3://ci/prio/app/ \n", "s3://ci//prio/app"] {
            assert_eq!(parse(text).unwrap(), "s3://ci/prio/app");
        }
        assert_eq!(parse("gs://ci/").unwrap(), "gs://ci");
        assert_eq!(parse("file:///mnt/prio").unwrap(), "/mnt/prio");
        assert_eq!(parse("shared").unwrap(), "/repo/shared");
    }

    #[test]
    fn a_credential_or_a_slip_is_refused_and_never_taken_for_a_folder() {
        for text in ["s3://key:secret@ci/prio", "az://ci/prio?sig=secret", "s3://host:9000/ci"] {
            assert_eq!(parse(text), Err(BadAddress::MoreThanNames));
        }
        for text in ["s3:/ci", "s3://", "https://example.com/ci", " "] {
            assert_eq!(parse(text), Err(BadAddress::UnknownKind));
        }
    }
}
