/// Why git gave no answer. None of these is fatal: prio then knows less, and keeps more tests.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GitError {
    /// The root has no `.git`.
    #[error("this is not a git repository")]
    NotARepository,
    /// The program did not start, for this reason of the system's.
    #[error("git cannot be run ({0})")]
    CannotRun(String),
    /// It failed, and this is the first line that it wrote.
    #[error("git says \"{0}\"")]
    Complaint(String),
    /// It failed silently, which it does on a revision that is not there.
    #[error("git knows no such commit")]
    NoSuchCommit,
}

impl GitError {
    pub(super) fn from_stderr(stderr: &[u8]) -> Self {
        match String::from_utf8_lossy(stderr).lines().next() {
            Some(line) => Self::Complaint(without_credentials(line)),
            None => Self::NoSuchCommit,
        }
    }
}

/// A partial clone fetches while it answers, and git then names the remote's URL if that fails.
fn without_credentials(complaint: &str) -> String {
    let mut pieces = complaint.split("://");
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let address = piece.split(['/', ' ']).next().unwrap_or_default();
        let host_start = address.rfind('@').map_or(0, |at| at + 1);
        text.push_str("://");
        text.push_str(&piece[host_start..]);
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_complaint_names_a_remote_without_its_user_and_password() {
        let said = super::without_credentials("no 'https://me:p@ss@example.com/a@b.git' or git@x");
        assert_eq!(said, "no 'https://example.com/a@b.git' or git@x");
    }
}
