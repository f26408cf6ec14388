//! One thing that has changed.

use std::fmt;
use std::sync::Arc;

use prio_source::{Difference, Module, conventions_of, difference, language_of};
use prio_techniques::names::is_named_as_tests;

use crate::content::Content;
use crate::input::Input;
use crate::insight::module_name;
use crate::rules::{Rules, is_declared};
use crate::sightings::Sighting;
use crate::source_file::SourceFile;
use crate::state::State;
use crate::tree::folder_of;
use crate::uses::TraceLevel;

/// One thing that has changed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    Code(Box<CodeChange>),
    Input(Input),
    /// A file that may matter, and that no trace shows.
    Unread(String),
    /// The same among examples or benchmarks. It matters only to code that names it.
    Aside(String),
    /// A file of which the [`Rules`] say whom it reaches.
    Declared(String),
    /// A place that names something which has changed.
    Sighted(Sighting),
    /// Something about a file that may matter to any test.
    Exposes(FileCause),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CodeChange {
    pub(crate) path: String,
    pub(crate) old: Arc<Module>,
    pub(crate) new: Arc<Module>,
    pub(crate) difference: Difference,
    pub(crate) fate: Fate,
}

/// Why a file may matter to any test.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileCause {
    /// This code is new. A framework may discover it, or an import may now find it.
    Added(String),
    /// This code is gone.
    Deleted(String),
    /// This data has changed, and no code names it, so a library may have read it once for all.
    FoundByALibrary(String),
    /// A file that no trace shows names a definition that is gone.
    NamesWhatIsGone {
        /// The file.
        path: String,
        /// The name.
        name: String,
    },
    /// More was removed or edited than is searched for.
    TooManyNames,
}

impl fmt::Display for FileCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(path) => write!(f, "`{path}` is new, and an import may find it"),
            Self::Deleted(path) => write!(f, "`{path}` is gone, and anything may have found it"),
            Self::FoundByALibrary(path) => {
                write!(f, "`{path}` changed, and a library may read it for all tests")
            }
            Self::NamesWhatIsGone { path, name } => {
                write!(f, "`{name}` is gone, and `{path}` names it")
            }
            Self::TooManyNames => {
                write!(f, "too many definitions and data files changed to look for each")
            }
        }
    }
}

/// What has become of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Added,
    Edited,
    Deleted,
}

impl Fate {
    pub(crate) fn of(was_there: bool, is_there: bool) -> Self {
        match (was_there, is_there) {
            (false, _) => Self::Added,
            (true, true) => Self::Edited,
            (true, false) => Self::Deleted,
        }
    }
}

impl Change {
    pub(crate) fn code(path: &str, old: &SourceFile, new: &SourceFile) -> Self {
        Self::Code(Box::new(CodeChange {
            path: path.into(),
            old: old.module.clone(),
            new: new.module.clone(),
            difference: difference(&old.module, &new.module),
            fate: Fate::of(old.content != Content::Absent, new.content != Content::Absent),
        }))
    }

    /// What it means that a file of code has come or gone. The runner itself finds a file of tests.
    pub(crate) fn of_presence(state: &State, path: &str, fate: Fate) -> Option<Self> {
        let is_helper = conventions_of(path).test_helper_modules.contains(&module_name(path));
        let is_aside = state.is_aside(path) && !is_helper;
        if state.level != TraceLevel::Traced || is_named_as_tests(path) || is_aside {
            return None;
        }
        match fate {
            Fate::Added if state.insight.might_find(path, |it| state.has_source_below(it)) => {
                Some(Self::Exposes(FileCause::Added(path.into())))
            }
            Fate::Deleted => Some(Self::Exposes(FileCause::Deleted(path.into()))),
            Fate::Added | Fate::Edited => None,
        }
    }

    /// What a change to a watched file means. `None` if it counts as an input already.
    pub(crate) fn watched(
        state: &State,
        path: &str,
        fate: Fate,
        rules: &dyn Rules,
    ) -> Option<Self> {
        if is_declared(path, rules) {
            return Some(Self::Declared(path.into()));
        }
        if state.level == TraceLevel::Traced {
            // No test has loaded this code, so what it says matters to none.
            if language_of(path).is_some() {
                return Self::of_presence(state, path, fate);
            }
            // A catalog of translations is read only once it is compiled.
            if let Some(stem) = path.strip_suffix(".po") {
                return Some(Self::Input(Input::File(format!("{stem}.mo"))));
            }
        }
        if fate == Fate::Added && language_of(path).is_some() {
            // New code matters only by what it defines.
            return None;
        }
        let was_read = state.inputs.contains_key(&Input::File(path.into()));
        let was_listed = state.inputs.contains_key(&Input::Folder(folder_of(path).into()));
        if was_read || fate != Fate::Edited && was_listed || state.insight.serves(path) {
            return None;
        }
        if state.level == TraceLevel::Traced && state.is_aside(path) {
            return Some(Self::Aside(path.into()));
        }
        Some(Self::Unread(path.into()))
    }

    pub(crate) fn log(&self) {
        match self {
            Self::Code(code) => tracing::debug!(path = code.path, "a source has changed"),
            Self::Input(input) => tracing::debug!(%input, "an input has changed"),
            Self::Unread(path) => tracing::debug!(path, "a file that no trace shows has changed"),
            Self::Aside(path) => tracing::debug!(path, "an example or a benchmark has changed"),
            Self::Declared(path) => tracing::debug!(path, "a file in prio.toml has changed"),
            Self::Sighted(sighting) => {
                tracing::debug!(?sighting, "something that changed is named")
            }
            Self::Exposes(cause) => tracing::debug!(%cause, "every test is exposed"),
        }
    }
}
