//! The names of the objects. Each is gzip, and is written once.
//!
//! | Under `default/` | Under `branches/` | Holds |
//! |---|---|---|
//! | `history/SCOPE/STEM.run` | `history/BRANCH/SCOPE/STEM.run` | One run |
//! | `history/SCOPE/STEM.snapshot` | | The last 200 runs |
//! | `history/SCOPE/STEM.….traces` | `history/BRANCH/SCOPE/STEM.….traces` | One passing state |
//! | `accounts/STEM.account` | The same | A job's account, as JSON |
//! | `left-out/STEM.left-out` | The same | The tests that it left out, as JSON |
//! | `shards/` | `shards/BRANCH/` | What shards agree on, and their parts |
//!
//! `STEM` is 9999999999999 less the start in Unix milliseconds, a dash and a digest of the run's id.
//! A run and a snapshot are a format number, which is 1, and then a `Pack` in postcard's format.

use std::path::Path;

use prio_suite::hex_digest;

/// A name starts with this less its time, so that a listing has the newest first.
const END_OF_TIME: i64 = 9_999_999_999_999;
const TIME_DIGITS: usize = 13;
/// A folder's name shows so much of a scope or a branch.
const LETTERS_SHOWN: usize = 40;

/// Whose objects some are. A bucket's policy can tell the two apart by their prefix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Side {
    Default,
    Branch(String),
}

/// What an object holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Run,
    Snapshot,
    Traces,
    Account,
    LeftOut,
}

pub(super) const ROOTS: [&str; 2] = ["default", "branches"];

impl Side {
    pub(super) fn root(&self) -> &'static str {
        match self {
            Self::Default => ROOTS[0],
            Self::Branch(_) => ROOTS[1],
        }
    }

    /// The folder that has one for each scope.
    pub(super) fn histories(&self) -> String {
        self.own("history")
    }

    /// The runs, snapshots and traces of `scope`.
    pub(super) fn history(&self, scope: &str) -> String {
        format!("{}/{}", self.histories(), folder_name(scope))
    }

    /// What shards agree on and hand to each other.
    pub(super) fn shards(&self) -> String {
        self.own("shards")
    }

    fn own(&self, kind: &str) -> String {
        match self {
            Self::Default => format!("{}/{kind}", self.root()),
            Self::Branch(name) => format!("{}/{kind}/{}", self.root(), folder_name(name)),
        }
    }
}

impl Kind {
    fn extension(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Snapshot => "snapshot",
            Self::Traces => "traces",
            Self::Account => "account",
            Self::LeftOut => "left-out",
        }
    }

    pub(super) fn name(self, stem: &str) -> String {
        format!("{stem}.{}", self.extension())
    }

    /// Those of `names` that are of this kind, in their order.
    pub(super) fn among(self, names: &[String]) -> impl Iterator<Item = &String> {
        names.iter().filter(move |name| {
            Path::new(name).extension().is_some_and(|extension| extension == self.extension())
        })
    }
}

/// The accounts of all branches lie in one folder, so that one listing has those of a period.
pub(super) fn accounts(root: &str) -> String {
    format!("{root}/accounts")
}

pub(super) fn left_out(root: &str) -> String {
    format!("{root}/left-out")
}

/// The start of the names of a run or a job. To send one twice thus adds nothing.
pub(super) fn stem(time: i64, id: &str) -> String {
    format!("{}-{}", time_text(time), hex_digest([id]))
}

pub(super) fn stem_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(stem, _)| stem)
}

/// The names of all that is newer than `time` sort before this.
pub(super) fn time_text(time: i64) -> String {
    format!("{:0TIME_DIGITS$}", END_OF_TIME - time.clamp(0, END_OF_TIME))
}

pub(super) fn time_of(name: &str) -> Option<i64> {
    Some(END_OF_TIME - name.get(..TIME_DIGITS)?.parse::<i64>().ok()?)
}

/// Any text as a name that every store and file system takes, and that no other text has.
fn folder_name(text: &str) -> String {
    let mut name = String::new();
    for letter in text.chars().take(LETTERS_SHOWN) {
        name.push(if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' });
    }
    format!("{name}-{}", hex_digest([text]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_branch_or_scope_leads_out_of_its_folder() {
        let folder = Side::Branch("../../default".into()).history("a/../b");
        let parts: Vec<&str> = folder.split('/').collect();
        assert_eq!(parts[..2], ["branches", "history"]);
        assert_eq!(parts.len(), 4);
        assert!(!folder.contains('.'));
    }

    #[test]
    fn newer_names_sort_first_and_tell_their_time() {
        assert!(stem(2_000, "a") < stem(1_999, "b"));
        assert!(stem(2_000, "a") < time_text(1_999));
        assert_eq!(time_of(&stem(2_000, "a")), Some(2_000));
    }
}
