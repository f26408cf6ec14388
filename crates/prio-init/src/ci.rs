//! Tells a repository's CI system.

use std::fs;
use std::path::Path;

use serde::Serialize;

const GITLAB_FILE: &str = ".gitlab-ci.yml";
/// The systems that have no template, each with the file or folder that shows it.
const OTHERS: [(&str, &str); 5] = [
    ("Azure Pipelines", "azure-pipelines.yml"),
    ("Bitbucket Pipelines", "bitbucket-pipelines.yml"),
    ("Buildkite", ".buildkite"),
    ("CircleCI", ".circleci"),
    ("Jenkins", "Jenkinsfile"),
];

/// A CI system that prio has a pipeline for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ci {
    /// GitHub Actions.
    Github,
    /// GitLab CI.
    Gitlab,
}

impl Ci {
    /// The one that has a pipeline in the repository at `root`, or else hosts its `remote`.
    pub fn find(root: &Path, remote: Option<&str>) -> Option<Self> {
        if root.join(GITLAB_FILE).exists() {
            return Some(Self::Gitlab);
        }
        if root.join(".github/workflows").exists() {
            return Some(Self::Github);
        }
        // A project that has chosen another system does not use its host's.
        if other_ci(root).is_some() {
            return None;
        }
        match remote? {
            url if url.contains("gitlab") => Some(Self::Gitlab),
            url if url.contains("github") => Some(Self::Github),
            _ => None,
        }
    }

    /// What its makers call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Github => "GitHub Actions",
            Self::Gitlab => "GitLab CI",
        }
    }

    /// Where the pipeline goes in the repository at `root`.
    pub fn pipeline_file(self, root: &Path) -> PipelineFile {
        match self {
            Self::Github => PipelineFile::GithubWorkflow,
            Self::Gitlab if is_free_or_ours(&root.join(GITLAB_FILE)) => PipelineFile::GitlabMain,
            Self::Gitlab => PipelineFile::GitlabIncluded,
        }
    }
}

/// A file that a pipeline may go to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PipelineFile {
    /// A workflow of its own.
    GithubWorkflow,
    /// The one file that GitLab reads.
    GitlabMain,
    /// Another, where the project has that one already.
    GitlabIncluded,
}

impl PipelineFile {
    /// From the repository's root.
    pub fn path(self) -> &'static str {
        match self {
            Self::GithubWorkflow => ".github/workflows/prio.yml",
            Self::GitlabMain => GITLAB_FILE,
            Self::GitlabIncluded => ".gitlab/prio.yml",
        }
    }
}

/// Whether there is no such file, or an earlier `prio init` wrote it.
fn is_free_or_ours(gitlab_file: &Path) -> bool {
    match fs::read_to_string(gitlab_file) {
        Ok(text) => text.lines().any(|line| line == "prio-install:"),
        Err(_) => !gitlab_file.exists(),
    }
}

/// The name of a CI system that the repository at `root` uses, and that has no template.
pub fn other_ci(root: &Path) -> Option<&'static str> {
    let (name, _) = OTHERS.into_iter().find(|(_, sign)| root.join(sign).exists())?;
    Some(name)
}
