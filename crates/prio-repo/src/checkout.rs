//! Which commit and branch are checked out, and where the change begins.

use std::{env, fs};

use crate::git::{Answer, Branch, Git};

/// Where CI services name the branch of a detached checkout. A pull request's source comes first.
const BRANCH_VARIABLES: [&str; 7] = [
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_COMMIT_REF_NAME",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "CHANGE_BRANCH",
    "BRANCH_NAME",
];
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];
const DEEPEN: &str = "fetch the history (`fetch-depth: 0` or `GIT_DEPTH: 0`), or pass `--since`";

/// What git and the CI service say is checked out. Without either, nothing is known.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Checkout {
    /// The commit's full name.
    pub commit: Option<String>,
    /// The branch.
    pub branch: Option<String>,
    /// The branch that changes are merged into.
    pub default_branch: Option<String>,
    default_commit: Option<String>,
    failure: Option<String>,
}

impl Checkout {
    pub(crate) fn read(git: Git<'_>, configured_default: Option<String>) -> Self {
        let (branches, failure) = match git.branches() {
            Ok(branches) => (branches, None),
            Err(failure) => (Vec::new(), Some(failure)),
        };
        let current = branches.iter().find(|branch| branch.is_checked_out);
        let default_branch =
            configured_default.or_else(default_in_ci).or_else(|| default_among(&branches));
        let default = default_branch.as_deref().and_then(|name| most_public(&branches, name));
        Self {
            commit: current.map(|it| it.commit.clone()).or_else(|| git.commit("HEAD").ok()),
            branch: current
                .map(|it| it.name.clone())
                .or_else(|| BRANCH_VARIABLES.into_iter().find_map(variable)),
            default_commit: default.map(|branch| branch.commit.clone()),
            default_branch,
            failure,
        }
    }

    /// Where the default branch stands, if this clone has it.
    pub(crate) fn default_commit(&self) -> Option<&str> {
        self.default_commit.as_deref()
    }

    /// The merge base of the commit and the default branch.
    pub(crate) fn base(&self, git: Git<'_>) -> Answer<String> {
        let explain = |cause: String| match git.is_shallow() {
            true => format!("this is a shallow clone; {DEEPEN}"),
            false => cause,
        };
        let Some(commit) = &self.commit else {
            return Err(self.failure.clone().unwrap_or("there is no commit yet".into()));
        };
        let Some(name) = &self.default_branch else {
            let advice = "set `default-branch` in prio.toml, or pass `--since`";
            return Err(explain(format!("no branch is known as the default; {advice}")));
        };
        match &self.default_commit {
            None => Err(explain(format!("this clone lacks the branch `{name}`; {DEEPEN}"))),
            Some(default) if default == commit => Ok(commit.clone()),
            Some(default) => git.merge_base(commit, default).map_err(|_| {
                explain(format!("this commit shares no history with `{name}`; pass `--since`"))
            }),
        }
    }

    /// Why finding no change since `base` proves nothing: a shallow clone of one branch takes that
    /// branch for the default.
    pub(crate) fn doubt_no_change(&self, git: Git<'_>) -> Option<String> {
        git.is_shallow().then(|| format!("this is a shallow clone; {DEEPEN}"))
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn default_in_ci() -> Option<String> {
    variable("CI_DEFAULT_BRANCH").or_else(|| {
        let event = fs::read(variable("GITHUB_EVENT_PATH")?).ok()?;
        let event: serde_json::Value = serde_json::from_slice(&event).ok()?;
        event["repository"]["default_branch"].as_str().map(String::from)
    })
}

fn default_among(branches: &[Branch]) -> Option<String> {
    let usual = || USUAL_DEFAULTS.into_iter().find(|name| most_public(branches, name).is_some());
    match (most_public(branches, "HEAD").and_then(|head| head.target.clone()), branches) {
        (Some(target), _) => Some(target),
        (None, [only]) if only.remote.is_none() => Some(only.name.clone()),
        (None, _) => usual().map(String::from),
    }
}

/// The branch `name` as others see it, so that commits which are not yet pushed count as a change.
fn most_public<'a>(branches: &'a [Branch], name: &str) -> Option<&'a Branch> {
    let rank = |branch: &&Branch| match branch.remote.as_deref() {
        Some("origin") => 0,
        Some(_) => 1,
        None => 2,
    };
    branches.iter().filter(|branch| branch.name == name).min_by_key(rank)
}
