//! Why a call to a bucket failed, in prio's own words.

use std::error::Error as AnyError;
use std::io;
use std::iter;

use object_store::client::{HttpError, HttpErrorKind};

/// Why a call failed. A server's answer may repeat a key or a token, so only its code is kept.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The deadline passed.
    #[error("it does not answer in time")]
    Slow,
    /// No connection came about, with the bucket or with the service that hands out credentials.
    #[error("it cannot be reached, or no credentials were found")]
    Unreachable,
    /// The credentials or the policy do not allow the call.
    #[error("it refuses these credentials{}", in_brackets(.0))]
    Refused(Option<String>),
    /// The object, the bucket or the folder is not there.
    #[error("it does not exist{}", in_brackets(.0))]
    Missing(Option<String>),
    /// An object fails its checksum, or is not what its name says.
    #[error("it is damaged")]
    Damaged,
    /// The cloud's variables are incomplete or malformed.
    #[error("the cloud's variables do not describe a connection to it")]
    BadSettings,
    /// It took an object under a name that was in use.
    #[error("it overwrites objects even when asked not to")]
    Overwrites,
    /// The file system failed.
    #[error("{0}")]
    Io(io::ErrorKind),
    /// Any other answer.
    #[error("it answers with an error{}", in_brackets(.0))]
    Other(Option<String>),
}

fn in_brackets(code: &Option<String>) -> String {
    code.as_ref().map(|code| format!(" ({code})")).unwrap_or_default()
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error.kind())
    }
}

impl From<object_store::Error> for Error {
    fn from(error: object_store::Error) -> Self {
        let text = error.to_string();
        let code = code_in(&text);
        match error {
            object_store::Error::NotFound { .. } => Self::Missing(code),
            object_store::Error::PermissionDenied { .. }
            | object_store::Error::Unauthenticated { .. } => Self::Refused(code),
            _ if code.is_none()
                && let Some(cause) = of_the_connection(&error) =>
            {
                cause
            }
            // A listing gives every status as one kind of error.
            _ if text.contains("403 Forbidden") || text.contains("401 Unauthorized") => {
                Self::Refused(code)
            }
            _ if text.contains("404 Not Found") => Self::Missing(code),
            _ => Self::Other(code),
        }
    }
}

fn of_the_connection(error: &object_store::Error) -> Option<Error> {
    for cause in iter::successors(error.source(), |&cause| cause.source()) {
        if let Some(http) = cause.downcast_ref::<HttpError>() {
            let is_slow = http.kind() == HttpErrorKind::Timeout;
            return Some(if is_slow { Error::Slow } else { Error::Unreachable });
        }
        if let Some(io) = cause.downcast_ref::<io::Error>() {
            return Some(Error::Io(io.kind()));
        }
    }
    None
}

/// All three clouds name the kind of an error with one word in `<Code>`.
fn code_in(answer: &str) -> Option<String> {
    let (_, rest) = answer.split_once("<Code>")?;
    let (code, _) = rest.split_once("</Code>")?;
    code.chars().all(|letter| letter.is_ascii_alphabetic()).then(|| code.into())
}
