//! Why a test is kept or left out, and why every test is kept.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use crate::chain::Chain;
use crate::change::FileCause;
use crate::uses::TraceLevel;

/// How many changed functions a note names.
const MAX_NAMED: usize = 5;

/// Why a selection keeps a test or leaves it out. Where something has changed, its words start with that.
#[derive(Debug, Clone)]
pub enum Reason {
    /// Left out: it passed on code that is the same in everything that it depends on.
    Unreached,
    /// Left out on request: it is reached only through what nearly every test goes through.
    OnlyCore,
    /// Left out on request: it is only exposed.
    OnlyExposed,
    /// Left out: the runner would skip it.
    NeverRuns,
    /// `prio.toml` says that it always runs.
    AlwaysRuns,
    /// It failed the last time.
    FailedLastTime,
    /// It failed, and has since passed only in another order than the runner's own.
    UnclearedFailure,
    /// It has no trace.
    Untraced,
    /// The change reaches it.
    Reached(Chain),
    /// The same, and the change is to the test's own file.
    Edited(Chain),
    /// It inspects code, and a changed docstring or signature reaches it.
    ReadsDescriptions(Chain),
    /// The change is in something that it may share.
    Exposed(Chain),
    /// An earlier change was, and it has not run since.
    ExposedEarlier,
    /// It did what no trace shows, in a tracer's words.
    Unseen(Arc<str>),
    /// `prio.toml` says that it depends on this changed file.
    Declared(Arc<str>),
    /// It is the one test that shows that this edited module still loads.
    LoadsModule(Arc<str>),
    /// Nothing speaks for this test in particular, but all are kept. This is the first cause.
    Everything(Arc<KeepAll>),
}

impl Reason {
    /// Whether it is a reason to run the test.
    pub fn keeps(&self) -> bool {
        !matches!(self, Self::Unreached | Self::OnlyCore | Self::OnlyExposed | Self::NeverRuns)
    }

    /// Whether it keeps the test only for what that may share with the change.
    pub fn is_exposure(&self) -> bool {
        matches!(self, Self::Exposed(_) | Self::ExposedEarlier)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreached | Self::OnlyCore => f.write_str("not selected for this change"),
            Self::OnlyExposed => f.write_str("is exposed to this change, and not reached"),
            Self::Exposed(chain) => write!(f, "{chain} (exposed)"),
            Self::ExposedEarlier => f.write_str("has not run since an earlier change (exposed)"),
            Self::NeverRuns => f.write_str("is skipped by its runner"),
            Self::AlwaysRuns => f.write_str("always runs"),
            Self::FailedLastTime => f.write_str("failed last time"),
            Self::UnclearedFailure => {
                f.write_str("has not passed in the runner's own order since it failed")
            }
            Self::Untraced => f.write_str("has no trace of a pass on this code"),
            Self::Reached(chain) | Self::Edited(chain) => write!(f, "{chain}"),
            Self::ReadsDescriptions(chain) => write!(f, "the description of {chain}"),
            Self::Unseen(what) => f.write_str(what),
            Self::Declared(path) => write!(f, "`{path}` changed, and prio.toml names this test"),
            Self::LoadsModule(path) => {
                write!(f, "`{path}` changed, and this test shows that it loads")
            }
            Self::Everything(cause) => write!(f, "{cause} (all tests)"),
        }
    }
}

/// Why a selection keeps every test.
#[derive(Debug, Clone)]
pub enum KeepAll {
    /// A file changed that may matter, and it is not known to whom.
    UnreadFile {
        /// The file.
        path: String,
        /// How much the traces show.
        level: TraceLevel,
    },
    /// Something about a file may matter to any test.
    File(FileCause),
    /// Code changed that does more than bind names as its module loads.
    ActsOnLoad {
        /// The module.
        path: String,
        /// The definition, unless the module cannot be parsed.
        name: Option<String>,
    },
    /// The change reaches a statement that is there for its effect.
    LoadingReached {
        /// Its module.
        path: String,
        /// From the statement on.
        chain: Chain,
    },
    /// This file changed, and `prio.toml` says that it runs everything.
    Declared(String),
    /// This lock file changed.
    LockFile(String),
    /// The change reaches work that all tests share.
    SharedWorkReached(Chain),
    /// A setting that all tests share has changed.
    SettingReached(Chain),
    /// That work did what no trace shows, in a tracer's words.
    SharedWorkUnseen(String),
    /// There are no traces to go by, or the change is not known. The caller says which.
    NoEvidence(Arc<dyn Error + Send + Sync>),
}

impl KeepAll {
    pub(crate) fn is_about_shared_work(&self) -> bool {
        matches!(
            self,
            Self::SharedWorkReached(_) | Self::SettingReached(_) | Self::SharedWorkUnseen(_)
        )
    }

    /// Whether it only exposes the tests, so that `--select=direct` does not heed it.
    pub fn is_exposure(&self) -> bool {
        match self {
            // Without a trace of what was opened, nothing else tells of a file.
            Self::UnreadFile { level, .. } => *level == TraceLevel::Traced,
            Self::File(_) | Self::ActsOnLoad { .. } | Self::LoadingReached { .. } => true,
            Self::SharedWorkReached(_) => true,
            Self::SettingReached(_) | Self::SharedWorkUnseen(_) => false,
            Self::Declared(_) | Self::LockFile(_) | Self::NoEvidence(_) => false,
        }
    }
}

/// Sorts `causes` by their words, and keeps one of those that read the same.
pub(crate) fn sort_by_words(causes: &mut Vec<KeepAll>) {
    causes.sort_by_cached_key(KeepAll::to_string);
    causes.dedup_by_key(|cause| cause.to_string());
}

impl fmt::Display for KeepAll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnreadFile { path, level } => {
                let gap = match level {
                    TraceLevel::Traced => "no trace shows it",
                    TraceLevel::Functions | TraceLevel::Coverage => {
                        "coverage does not show who reads it"
                    }
                };
                write!(f, "`{path}` changed, and {gap}")
            }
            Self::Declared(path) => write!(f, "`{path}` changed, and prio.toml says so"),
            Self::LockFile(path) => write!(f, "`{path}` changed"),
            Self::File(cause) => write!(f, "{cause}"),
            Self::ActsOnLoad { path, name: Some(name) } => {
                write!(f, "`{name}` changed in `{path}`, and may act as the module loads")
            }
            Self::ActsOnLoad { path, name: None } => {
                write!(f, "`{path}` changed, and cannot be parsed")
            }
            Self::LoadingReached { path, chain } => write!(f, "{chain}, as `{path}` loads"),
            Self::SharedWorkReached(chain) => write!(f, "{chain}, in work for all tests"),
            Self::SettingReached(chain) => write!(f, "{chain}"),
            Self::SharedWorkUnseen(what) => write!(f, "the run as a whole {what}"),
            Self::NoEvidence(cause) => write!(f, "{cause}"),
        }
    }
}

/// The functions that changed and that no traced test runs, each as `path::name`.
#[derive(Debug, Clone, Copy)]
pub struct UntestedFunctions<'a>(pub &'a [String]);

impl fmt::Display for UntestedFunctions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<String> =
            self.0.iter().take(MAX_NAMED).map(|name| format!("`{name}`")).collect();
        if self.0.len() > MAX_NAMED {
            names.push(format!("and {} more", self.0.len() - MAX_NAMED));
        }
        write!(f, "changed, and run by no traced test: {}", names.join(", "))
    }
}
