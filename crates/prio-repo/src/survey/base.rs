//! The commit that the change starts from, and the files that differ from it.

use crate::git::{Answer, Edit, Git};
use crate::{Checkout, Error};

pub(super) struct Base {
    pub(super) commit: String,
    pub(super) edits: Vec<Edit>,
}

impl Base {
    /// The base or why it is not known. Only a revision that the user mistyped is an error.
    pub(super) fn find(
        git: Git<'_>,
        checkout: &Checkout,
        since: Option<&str>,
    ) -> Result<Answer<Self>, Error> {
        let commit = match since.map(|since| (since, git.commit(since))) {
            None => checkout.base(git),
            Some((_, Ok(commit))) => Ok(commit),
            // In a whole clone, a revision that is not there is a slip of the user's.
            Some((since, Err(cause))) if checkout.commit.is_some() && !git.is_shallow() => {
                return Err(Error::Revision { revision: since.into(), cause });
            }
            Some((since, Err(_))) if checkout.commit.is_some() => {
                Err(format!("this shallow clone lacks `{since}`"))
            }
            Some((_, Err(cause))) => Err(cause),
        };
        Ok(commit.and_then(|commit| Ok(Self { edits: git.edits_since(&commit)?, commit })))
    }
}
