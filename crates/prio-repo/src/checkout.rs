//! Which commit and branch are checked out, and which branch is the default.

use std::{env, fs};

use crate::git::{Branch, Git, GitError, Heads};

/// Where CI services name the branch of a detached checkout. A pull request's source comes first.
const BRANCH_VARIABLES: [&str; 8] = [
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_COMMIT_REF_NAME",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "CHANGE_BRANCH",
    "BRANCH_NAME",
    "BITBUCKET_BRANCH",
];
/// Those that they set only for a pull request.
const PULL_REQUEST_VARIABLES: [&str; 7] = [
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_IID",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CIRCLE_PULL_REQUEST",
    "CHANGE_ID",
    "SYSTEM_PULLREQUEST_PULLREQUESTID",
    "BITBUCKET_PR_ID",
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

    /// What to call this checkout, unless it is known to be of the default branch itself.
    pub fn side_branch(&self) -> Option<String> {
        let Some(branch) = &self.branch else {
            // A CI system that prio does not know may check out the default branch's commit.
            if self.commit.is_some() && self.commit == self.default_commit && !is_pull_request() {
                return None;
            }
            return Some(self.commit.clone().unwrap_or_else(|| "no branch".into()));
        };
        if self.branch != self.default_branch {
            return Some(branch.clone());
        }
        // A fork's branch may have the default one's name.
        if is_pull_request() { Some(format!("{branch} of a pull request")) } else { None }
    }
}

fn is_pull_request() -> bool {
    PULL_REQUEST_VARIABLES.into_iter().any(|name| variable(name).is_some())
}

/// The value of a variable, unless it is empty. CI systems set one that has no value to that.
pub fn variable(name: &str) -> Option<String> {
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
