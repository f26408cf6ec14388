//! Fills in a CI system's template.

use askama::Template;

use crate::ci::Ci;
use crate::install_source::InstallSource;
use crate::suites::DetectedSuite;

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
}

impl Pipeline<'_> {
    /// The text of its file.
    pub fn text(&self, ci: Ci) -> String {
        let rendered = match ci {
            Ci::Github => Github { pipeline: self, uses_prio: self.uses_prio() }.render(),
            Ci::Gitlab => Gitlab { pipeline: self }.render(),
        };
        rendered.expect("the templates hold only text").trim_end().to_string() + "\n"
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
        serde_json::Value::from(pattern).to_string()
    }
}
