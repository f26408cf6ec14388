//! The causes of keeping tests, in groups that a team can do something about.

use std::fmt;

use crate::chain::Chain;
use crate::change::FileCause;
use crate::reason::{KeepAll, Reason};
use crate::selection::Selection;
use crate::tree::file_name;

/// How the files end that only people and tools run.
const SCRIPTS: [&str; 5] = [".bat", ".mk", ".nix", ".ps1", ".sh"];

/// What the tests that a selection keeps have in common, from one change to the next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The change reaches them.
    Reached,
    /// They have no trace of a pass.
    NoTrace,
    /// `prio.toml` asks for them.
    Declared,
    /// They do this, which no trace shows.
    Unseen(String),
    /// They may get a result that this code has worked out once.
    SharedWork(String),
    /// They may share the change in some other way.
    Exposed,
    /// This module may act as it loads.
    ActsOnLoad(String),
    /// No trace shows who reads this file.
    UnreadFile(String),
    /// Files of code have come or gone.
    FilesOfCode,
    /// The runner's settings or the installed packages differ.
    Environment,
}

impl Selection {
    /// Why `test` is kept. Where several causes keep every test, it has them all.
    pub fn causes_of(&self, test: usize) -> Vec<Cause> {
        let reason = self.reason(test);
        let is_only_exposed = reason.is_exposure() || matches!(reason, Reason::Everything(_));
        if is_only_exposed && !self.keeps_all().is_empty() {
            return self.keeps_all().iter().map(KeepAll::cause).collect();
        }
        Vec::from_iter(Cause::of(reason))
    }
}

impl KeepAll {
    /// Its group.
    pub fn cause(&self) -> Cause {
        match self {
            Self::UnreadFile { path, .. } => Cause::UnreadFile(path.clone()),
            Self::File(FileCause::Added(_) | FileCause::Deleted(_)) => Cause::FilesOfCode,
            Self::File(
                FileCause::FoundByALibrary(path) | FileCause::NamesWhatIsGone { path, .. },
            ) => Cause::UnreadFile(path.clone()),
            Self::File(FileCause::TooManyNames) => Cause::Exposed,
            Self::ActsOnLoad { path, .. } | Self::LoadingReached { path, .. } => {
                Cause::ActsOnLoad(path.clone())
            }
            Self::Declared(_) => Cause::Declared,
            Self::LockFile(_) | Self::SettingReached(_) => Cause::Environment,
            Self::SharedWorkReached(chain) => Cause::of_exposure(chain),
            Self::SharedWorkUnseen(what) => Cause::Unseen(what.clone()),
            Self::NoEvidence(_) => Cause::NoTrace,
        }
    }
}

impl Cause {
    fn of(reason: &Reason) -> Option<Self> {
        Some(match reason {
            Reason::Unreached | Reason::OnlyCore | Reason::OnlyExposed | Reason::NeverRuns => {
                return None;
            }
            Reason::Reached(_) | Reason::Edited(_) => Self::Reached,
            Reason::ReadsDescriptions(_) | Reason::LoadsModule(_) => Self::Reached,
            Reason::FailedLastTime | Reason::UnclearedFailure | Reason::Untraced => Self::NoTrace,
            Reason::AlwaysRuns | Reason::Declared(_) => Self::Declared,
            Reason::Exposed(chain) => Self::of_exposure(chain),
            Reason::ExposedEarlier => Self::Exposed,
            Reason::Unseen(what) => Self::Unseen(what.to_string()),
            Reason::Everything(cause) => cause.cause(),
        })
    }

    fn of_exposure(chain: &Chain) -> Self {
        chain.shared_work().map_or(Self::Exposed, |code| Self::SharedWork(code.into()))
    }

    /// What would keep fewer tests.
    pub fn remedy(&self) -> String {
        match self {
            Self::Reached => "none: these are the tests to run".into(),
            Self::NoTrace => "have them pass in a traced run".into(),
            Self::Declared => "narrow the patterns in prio.toml".into(),
            Self::Unseen(_) => {
                "in prio.toml, name the files that they need under `[depends]`".into()
            }
            Self::SharedWork(_) | Self::Exposed | Self::FilesOfCode => {
                "use `--select=direct` while you edit".into()
            }
            Self::ActsOnLoad(_) => "move its calls into a function or a fixture".into(),
            Self::UnreadFile(path) if is_plainly_no_data(path) => {
                format!("in prio.toml, add `ignore = [{path:?}]`")
            }
            Self::UnreadFile(path) => {
                format!(
                    "in prio.toml, name its tests under `[depends]`: `{path:?} = [\"tests/test_it*\"]`"
                )
            }
            Self::Environment => "make such changes in fewer commits".into(),
        }
    }
}

/// To ignore a file that a test does need would hide its faults for good.
fn is_plainly_no_data(path: &str) -> bool {
    let name = file_name(path);
    let is_a_tools = path.starts_with('.') && !name.starts_with(".env");
    is_a_tools || SCRIPTS.iter().any(|ending| name.ends_with(ending))
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reached => f.write_str("the edits reach the tests"),
            Self::NoTrace => f.write_str("tests have no trace of a pass"),
            Self::Declared => f.write_str("prio.toml asks for tests"),
            Self::Unseen(what) => write!(f, "a test {what}"),
            Self::SharedWork(code) => write!(f, "`{code}` does work once for many tests"),
            Self::Exposed => f.write_str("tests may share what changed"),
            Self::ActsOnLoad(path) => write!(f, "`{path}` may act as it loads"),
            Self::UnreadFile(path) => write!(f, "no trace shows who needs `{path}`"),
            Self::FilesOfCode => f.write_str("files of code come or go"),
            Self::Environment => f.write_str("settings or packages change"),
        }
    }
}
