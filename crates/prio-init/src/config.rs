//! The `prio.toml` that a project is given, and the remote in it.

use std::path::Path;
use std::str::FromStr;

use prio_formats::Error;
use toml::{Table, Value};

/// It explains each setting, and sets none.
const EXAMPLES: &str = include_str!("../templates/prio.toml");
const SCHEMES: [&str; 3] = ["s3", "gs", "az"];

/// The bucket or folder that holds a team's history.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remote(String);

/// Why a text is no [`Remote`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidRemote {
    /// It is empty, or a URL of another kind.
    #[error("name a bucket as s3://BUCKET/PREFIX, or with gs:// or az://, or name a folder")]
    Unknown,
    /// It has a password or a query.
    #[error("the URL may hold a secret, which would be committed; give credentials in variables")]
    HoldsSecret,
}

impl FromStr for Remote {
    type Err = InvalidRemote;

    fn from_str(text: &str) -> Result<Self, InvalidRemote> {
        if text.trim().is_empty() {
            return Err(InvalidRemote::Unknown);
        }
        if let Some((scheme, address)) = text.split_once("://") {
            if !SCHEMES.contains(&scheme) || address.is_empty() || address.starts_with('/') {
                return Err(InvalidRemote::Unknown);
            }
            let has_password = address.split_once('@').is_some_and(|(user, _)| user.contains(':'));
            if has_password || address.contains('?') {
                return Err(InvalidRemote::HoldsSecret);
            }
        }
        Ok(Self(text.into()))
    }
}

/// What becomes of a project's `prio.toml`.
#[derive(Debug)]
pub struct ConfigFile {
    /// The text that is proposed.
    pub text: String,
    /// Whether that is the project's own file with the remote added.
    pub is_amended: bool,
    /// Whether the project then has a remote.
    pub has_remote: bool,
}

impl ConfigFile {
    /// From the repository's root.
    pub const PATH: &str = "prio.toml";

    /// For the repository at `root`. It fails if the project's own file cannot take the `remote`.
    pub fn propose(root: &Path, remote: Option<&Remote>) -> Result<Self, Error> {
        let path = root.join(Self::PATH);
        let Some(Remote(wanted)) = remote else {
            // Every other command says what is wrong with the file.
            let has_remote = matches!(remote_in(&path), Ok(Some(_)));
            return Ok(Self { text: EXAMPLES.into(), is_amended: false, has_remote });
        };
        let setting = format!(
            "# Where the team's history is kept.\nremote = {}\n\n",
            Value::from(wanted.as_str())
        );
        let mut file =
            Self { text: setting.clone() + EXAMPLES, is_amended: false, has_remote: true };
        if !path.exists() {
            return Ok(file);
        }
        match remote_in(&path)? {
            Some(known) if known.as_str() == Some(wanted) => {}
            Some(_) => {
                let advice = "it names another remote; change it there, and leave out `--remote`";
                return Err(Error::invalid(&path, None, advice));
            }
            None => {
                // At the end it would fall into the last table.
                file.text = setting + &prio_formats::read_text(&path)?;
                file.is_amended = true;
            }
        }
        Ok(file)
    }
}

fn remote_in(path: &Path) -> Result<Option<Value>, Error> {
    let text = prio_formats::read_text(path)?;
    match text.parse::<Table>() {
        Ok(mut settings) => Ok(settings.remove("remote")),
        Err(error) => Err(Error::invalid(path, None, error.message())),
    }
}
