//! A chain of reasons, from a test to what has changed.

use std::fmt;
use std::sync::Arc;

use crate::input::Input;

/// The steps from a test to what has changed. The chains of one decision share their steps.
#[derive(Clone)]
pub struct Chain {
    links: Arc<Vec<Link>>,
    start: usize,
}

/// How one thing in a chain depends on the next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    /// It ran the function of this name.
    Enters(String),
    /// It rests on the definition of this name.
    DependsOn(String),
    /// It mentions this name.
    Uses(String),
    /// It may read any name of this file.
    ReadsNamesOf(String),
    /// All that this file does applies to it.
    DependsOnAllOf(String),
    /// It loaded this file.
    FirstToImport(String),
    /// It read something other than code.
    Reads(Input),
    /// It did what no trace shows, in a tracer's words.
    Unseen(String),
}

/// One thing that a change reaches.
pub(crate) struct Link {
    pub(crate) subject: Subject,
    pub(crate) cause: Cause,
}

pub(crate) enum Subject {
    /// A piece of work. It is no step itself.
    Work,
    /// A function, which work enters and other code depends on.
    Function(String),
    Other(Step),
}

pub(crate) enum Cause {
    /// The link at this position.
    Link(usize),
    /// It is a definition of this file that has changed.
    ChangedIn(String),
    /// It is anything else that differs itself.
    Itself,
}

impl Chain {
    pub(crate) fn new(links: &Arc<Vec<Link>>, start: usize) -> Self {
        Self { links: links.clone(), start }
    }

    /// The steps, from the test on.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        let mut follows_work = false;
        for link in self.links() {
            let step = match &link.subject {
                Subject::Work => {
                    follows_work = true;
                    continue;
                }
                Subject::Function(name) if follows_work => Step::Enters(name.clone()),
                Subject::Function(name) => Step::DependsOn(name.clone()),
                Subject::Other(step) => step.clone(),
            };
            follows_work = false;
            // A name and its definition are two links, and one thing to a reader.
            if steps.last().is_none_or(|last| last.object() != step.object()) {
                steps.push(step);
            }
        }
        steps
    }

    /// The file of the changed definition at the chain's end, if that is where it ends.
    pub fn changed_in(&self) -> Option<&str> {
        match &self.links().last()?.cause {
            Cause::ChangedIn(path) => Some(path),
            Cause::Link(_) | Cause::Itself => None,
        }
    }

    /// The code for which the changed work was done once, if it goes through such work.
    pub(crate) fn shared_work(&self) -> Option<&str> {
        let mut owner = None;
        for link in self.links() {
            match &link.subject {
                Subject::Work if owner.is_some() => return owner,
                Subject::Function(name) | Subject::Other(Step::DependsOn(name)) => {
                    owner = Some(name.as_str());
                }
                Subject::Work | Subject::Other(_) => {}
            }
        }
        None
    }

    fn links(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(Some(&self.links[self.start]), |link| match link.cause {
            Cause::Link(at) => Some(&self.links[at]),
            Cause::ChangedIn(_) | Cause::Itself => None,
        })
    }
}

/// What a step leads to.
#[derive(PartialEq)]
enum Object<'a> {
    /// A name or a path.
    Named(&'a str),
    Input(&'a Input),
    Unseen(&'a str),
}

impl Step {
    fn object(&self) -> Object<'_> {
        match self {
            Self::Enters(name) | Self::DependsOn(name) | Self::Uses(name) => Object::Named(name),
            Self::ReadsNamesOf(path)
            | Self::DependsOnAllOf(path)
            | Self::FirstToImport(path)
            | Self::Reads(Input::File(path)) => Object::Named(path),
            Self::Reads(input) => Object::Input(input),
            Self::Unseen(what) => Object::Unseen(what),
        }
    }
}

/// What it leads to.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.object() {
            Object::Named(name) => write!(f, "`{name}`"),
            Object::Input(input) => write!(f, "{input}"),
            Object::Unseen(what) => f.write_str(what),
        }
    }
}

/// What has changed, and where the test meets that. Of the steps between, it names at most one.
impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut steps = self.steps();
        match (steps.pop(), self.changed_in()) {
            (Some(Step::Unseen(what)), _) => match steps.pop() {
                Some(code) => write!(f, "{code} {what}")?,
                None => f.write_str(&what)?,
            },
            (Some(changed), Some(path)) => write!(f, "{changed} changed in `{path}`")?,
            (Some(changed), None) => write!(f, "{changed} changed")?,
            (None, _) => {}
        }
        let Some((first, between)) = steps.split_first() else { return Ok(()) };
        match first {
            Step::ReadsNamesOf(_) => write!(f, ", and reaches the readers of {first}")?,
            _ => write!(f, ", and reaches {first}")?,
        }
        let shared = self.shared_work().map(Object::Named);
        let hub = between.iter().find(|step| Some(step.object()) == shared);
        match hub.or(between.last()) {
            Some(step) => write!(f, " through {step}"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.steps()).finish()
    }
}
