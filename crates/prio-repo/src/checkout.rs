//! Which commit and branch are checked out, and which branch is the default.

use std::{env, fs};

use crate::git::{Branch, Git, GitError, Heads};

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
    /// Where that stands, if this clone has it.
    pub(crate) default_commit: Option<String>,
    /// Why git has told none of this.
    pub(crate) failure: Option<GitError>,
}

impl Checkout {
    pub(crate) fn read(git: Git<'_>, configured_default: Option<String>) -> Self {
        let answer = git.heads();
        let failure = answer.as_ref().err().cloned();
        let Heads { branches, commit, branch } = answer.unwrap_or_default();
        let default_branch =
            configured_default.or_else(default_in_ci).or_else(|| default_among(&branches));
        let default = default_branch.as_deref().and_then(|name| most_public(&branches, name));
        Self {
            commit,
            branch: branch.or_else(branch_in_ci),
            default_commit: default.map(|branch| branch.commit.clone()),
            default_branch,
            failure,
        }
    }
}

fn variable(name: &str) -> Option<String> {
    let value = env::var(name).ok()?;
    if value.is_empty() { None } else { Some(value) }
}

fn branch_in_ci() -> Option<String> {
    BRANCH_VARIABLES.into_iter().find_map(variable)
}

fn default_in_ci() -> Option<String> {
    if let Some(name) = variable("CI_DEFAULT_BRANCH") {
        return Some(name);
    }
    let event = fs::read(variable("GITHUB_EVENT_PATH")?).ok()?;
    let event: serde_json::Value = serde_json::from_slice(&event).ok()?;
    event["repository"]["default_branch"].as_str().map(String::from)
}

fn default_among(branches: &[Branch]) -> Option<String> {
    if let Some(head) = most_public(branches, "HEAD")
        && head.target.is_some()
    {
        return head.target.clone();
    }
    if let [only] = branches
        && only.remote.is_none()
    {
        return Some(only.name.clone());
    }
    let usual = USUAL_DEFAULTS.into_iter().find(|name| most_public(branches, name).is_some())?;
    Some(usual.into())
}

/// The branch `name` as others see it, so that commits which are not yet pushed count as a change.
fn most_public<'a>(branches: &'a [Branch], name: &str) -> Option<&'a Branch> {
    let named = branches.iter().filter(|branch| branch.name == name);
    named.min_by_key(|branch| match branch.remote.as_deref() {
        Some("origin") => 0,
        Some(_) => 1,
        None => 2,
    })
}
