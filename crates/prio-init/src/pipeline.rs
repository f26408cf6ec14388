//! Fills in a CI system's template.

use askama::Template;
use prio_runners::Check;
use serde_json::Value;

use crate::gitlab_host::{GitlabHost, MergeCheck};
use crate::install_source::InstallSource;
use crate::suites::DetectedSuite;

/// GitLab lets a job need 50 others, and a join needs two beside the shards.
const MOST_SHARDS_TO_NEED: u8 = 48;

/// The jobs that run a repository's suites with prio.
pub struct Pipeline<'a> {
    /// The suites.
    pub suites: &'a [DetectedSuite],
    /// Where prio comes from.
    pub source: &'a InstallSource,
    /// Into how many jobs each suite is divided.
    pub shards: u8,
    /// The branch whose runs are kept.
    pub default_branch: &'a str,
    /// Whether the history is in a bucket, so that no job hands on the store.
    pub has_remote: bool,
}

#[derive(Template)]
#[template(path = "github.yml", escape = "none", syntax = "brackets")]
struct Github<'a> {
    pipeline: &'a Pipeline<'a>,
    /// The first lines of a step that uses prio's action.
    uses_prio: String,
}

#[derive(Template)]
#[template(path = "gitlab.yml", escape = "none", syntax = "brackets")]
struct Gitlab<'a> {
    pipeline: &'a Pipeline<'a>,
    host: Option<&'a GitlabHost>,
    /// How the name of each job starts.
    prefix: String,
    /// As YAML.
    stage: String,
}

impl Pipeline<'_> {
    /// The text of a GitHub workflow.
    pub fn for_github(&self) -> String {
        text_of(&Github { pipeline: self, uses_prio: self.uses_prio() })
    }

    /// The text of a GitLab pipeline, or with a `host`, of a file for that to include.
    pub fn for_gitlab(&self, host: Option<&GitlabHost>) -> String {
        let prefix = host.map_or("prio".into(), GitlabHost::free_prefix);
        let stage = Value::from(host.map_or("test", GitlabHost::stage_for_tests)).to_string();
        text_of(&Gitlab { pipeline: self, host, prefix, stage })
    }

    fn joins_reports(&self) -> bool {
        self.shards > 1 && !self.has_remote
    }

    fn saves_without_join(&self) -> bool {
        self.shards == 1 && !self.has_remote
    }

    /// GitHub fetches an action only from its own repositories. Any other goes where no linter looks.
    fn uses_prio(&self) -> String {
        if let Some(action) = self.source.action() {
            return format!("- uses: {action}");
        }
        let InstallSource { url, revision } = self.source;
        let fetch = [
            "- run: |".to_string(),
            "    git init --quiet .git/prio-action && cd .git/prio-action".into(),
            format!("    git fetch --depth 1 {url} {revision} && git checkout --quiet FETCH_HEAD"),
            "- uses: ./.git/prio-action".into(),
        ];
        // The template has indented the first line.
        fetch.join("\n      ")
    }

    fn shard_list(&self) -> String {
        Vec::from_iter((1..=self.shards).map(|shard| shard.to_string())).join(", ")
    }

    /// The default branch as a pattern in YAML that matches only itself.
    fn branch_pattern(&self) -> String {
        let pattern = self.default_branch.replace('+', "\\+").replace('!', "\\!");
        Value::from(pattern).to_string()
    }
}

impl Github<'_> {
    /// When `check` runs, if not always. Of all shards, the first is the last to be left empty.
    fn condition_of(&self, check: &Check) -> Option<String> {
        let mut conditions = Vec::new();
        if self.pipeline.shards > 1 {
            conditions.push("matrix.shard == 1");
        }
        if check.needs_whole_run {
            conditions.push("github.event_name != 'pull_request'");
        }
        if conditions.is_empty() { None } else { Some(conditions.join(" && ")) }
    }
}

impl Gitlab<'_> {
    fn job_of(&self, suite: &DetectedSuite) -> String {
        format!("{}-{}", self.prefix, suite.name)
    }

    /// A job without rules is in every pipeline that `workflow` allows, or else in every branch's.
    fn needs_rules(&self) -> bool {
        self.host.is_some_and(|host| host.merge_check() == MergeCheck::RequestPipeline)
    }

    fn has_too_many_shards_to_need(&self) -> bool {
        self.pipeline.shards > MOST_SHARDS_TO_NEED
    }
}

fn text_of(template: &impl Template) -> String {
    template.render().expect("the templates hold only text").trim_end().to_string() + "\n"
}
