//! Reads the GitLab pipeline that a project has already, so that prio's jobs fit into it.

use std::collections::BTreeSet;
use std::path::Path;

use prio_formats::Error;
use prio_runners::read_yaml;
use serde_json::{Map, Value};

use crate::ci::PipelineFile;

/// The top-level keys that are no jobs.
const KEYWORDS: [&str; 10] = [
    "after_script",
    "before_script",
    "cache",
    "default",
    "image",
    "include",
    "services",
    "stages",
    "variables",
    "workflow",
];
/// Words in the name of a stage for tests, the likeliest first.
const TESTING: [&str; 4] = ["unit", "test", "check", "verif"];
/// GitLab refuses deeper `extends` and `!reference`, and a circle must end.
const DEEPEST: u8 = 11;

/// A project's `.gitlab-ci.yml`, with the files of the repository that it includes.
#[derive(Debug, Default)]
pub struct GitlabHost {
    keys: Map<String, Value>,
    /// Those of the repository, from its root.
    files: BTreeSet<String>,
    /// Whether it includes one from elsewhere, or one of its own is unreadable.
    has_unread_file: bool,
    /// What is wrong with each file that could not be read.
    pub errors: Vec<Error>,
}

/// Which pipeline decides whether a request may be merged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MergeCheck {
    /// The one that the rules of `workflow` allow.
    AsWorkflowSays,
    /// The request's own, which some job's rules start.
    RequestPipeline,
    /// That of its branch. A job that started another would take the decision from it.
    BranchPipeline,
}

impl GitlabHost {
    /// That of the repository at `root`.
    pub fn read(root: &Path) -> Self {
        let mut host = Self::default();
        host.add_file(root, PipelineFile::GitlabMain.path());
        host
    }

    /// What the user must still do for prio's jobs to run.
    pub fn next_steps(&self) -> Vec<&'static str> {
        let mut steps = Vec::new();
        if !self.files.contains(PipelineFile::GitlabIncluded.path()) {
            steps.push("list `.gitlab/prio.yml` under `include` in .gitlab-ci.yml");
        }
        if self.has_unread_file && !self.keys.contains_key("stages") {
            steps.push("check that the pipeline has the stage `test`, or give prio's jobs another");
        }
        let is_split = self.jobs().any(|job| !self.runs_in_requests(job));
        if self.merge_check() == MergeCheck::RequestPipeline && is_split {
            steps.push(
                "add `workflow: rules` to .gitlab-ci.yml if every job is to guard a merge: \
                 only those in the merge request's own pipeline do, as prio's are",
            );
        }
        steps
    }

    /// A start for the names of prio's jobs. GitLab would merge two jobs of one name.
    pub(crate) fn free_prefix(&self) -> String {
        let mut prefix = "prio".to_string();
        let mut number = 1;
        while self
            .keys
            .keys()
            .any(|key| key.trim_start_matches('.').split('-').next() == Some(&prefix))
        {
            number += 1;
            prefix = format!("prio{number}");
        }
        prefix
    }

    /// Where no name tells, it is the first, so that the tests guard all that follows.
    pub(crate) fn stage_for_tests(&self) -> &str {
        let listed = self.items(self.keys.get("stages").unwrap_or(&Value::Null), DEEPEST);
        let mut stages: Vec<&str> = listed.into_iter().filter_map(Value::as_str).collect();
        stages.retain(|stage| ![".pre", ".post"].contains(stage));
        if stages.is_empty() || stages.contains(&"test") {
            return "test";
        }
        for word in TESTING {
            if let Some(stage) = stages.iter().find(|stage| stage.to_lowercase().contains(word)) {
                return stage;
            }
        }
        stages[0]
    }

    pub(crate) fn merge_check(&self) -> MergeCheck {
        if self.keys.get("workflow").is_some_and(|workflow| !workflow["rules"].is_null()) {
            MergeCheck::AsWorkflowSays
        } else if self.jobs().any(|job| self.runs_in_requests(job)) {
            MergeCheck::RequestPipeline
        } else {
            MergeCheck::BranchPipeline
        }
    }

    fn add_file(&mut self, root: &Path, name: &str) {
        let is_new = self.files.insert(name.into());
        if !is_new || name == PipelineFile::GitlabIncluded.path() {
            return;
        }
        let keys = match read_yaml(&root.join(name)) {
            Ok(Value::Object(keys)) => keys,
            Ok(_) => return,
            Err(error) => {
                self.has_unread_file = true;
                self.errors.push(error);
                return;
            }
        };
        for include in keys.get("include").map(one_or_more).unwrap_or_default() {
            match include.as_str().or(include["local"].as_str()) {
                Some(path) if !path.contains("://") && !path.contains('$') => {
                    self.add_files(root, path.trim_start_matches("./").trim_start_matches('/'));
                }
                _ => self.has_unread_file = true,
            }
        }
        // A file's own keys count for more than those that it includes.
        merge(&mut self.keys, keys);
    }

    fn add_files(&mut self, root: &Path, pattern: &str) {
        if !pattern.contains('*') {
            return self.add_file(root, pattern);
        }
        let folder = glob::Pattern::escape(&root.to_string_lossy());
        // To GitLab, `a/**.yml` is every such file below `a`.
        let pattern = pattern.replace("**.", "**/*.");
        for path in glob::glob(&format!("{folder}/{pattern}")).into_iter().flatten().flatten() {
            if let Some(name) = prio_runners::path_from(root, &path) {
                self.add_file(root, &name);
            }
        }
    }

    fn jobs(&self) -> impl Iterator<Item = &Value> {
        let named = self.keys.iter();
        named
            .filter(|(name, _)| !name.starts_with('.') && !KEYWORDS.contains(&name.as_str()))
            .map(|(_, job)| job)
    }

    fn runs_in_requests(&self, job: &Value) -> bool {
        if let Some(only) = self.setting(job, "only", DEEPEST) {
            let refs = self.items(only.get("refs").unwrap_or(only), DEEPEST);
            return refs.iter().any(|name| *name == "merge_requests");
        }
        let Some(rules) = self.setting(job, "rules", DEEPEST) else { return false };
        for rule in self.items(rules, DEEPEST) {
            if rule["if"].as_str().is_none_or(is_about_requests) {
                return rule["when"] != "never";
            }
        }
        false
    }

    /// The job's own, or else that of the last job that it extends which has one.
    fn setting<'a>(&'a self, job: &'a Value, key: &str, depth: u8) -> Option<&'a Value> {
        if let Some(value) = job.get(key) {
            return Some(value);
        }
        let depth = depth.checked_sub(1)?;
        let mut bases = one_or_more(&job["extends"]).iter().rev();
        bases.find_map(|base| self.setting(self.keys.get(base.as_str()?)?, key, depth))
    }

    /// Those of a list, in which GitLab flattens other lists and what `!reference` names.
    fn items<'a>(&'a self, list: &'a Value, depth: u8) -> Vec<&'a Value> {
        let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
        match (list, self.referred_to(list)) {
            (_, Some(target)) => self.items(target, depth),
            (Value::Array(list), _) => list.iter().flat_map(|it| self.items(it, depth)).collect(),
            (Value::Null, _) => Vec::new(),
            (item, _) => vec![item],
        }
    }

    /// The tag `!reference` is gone by now, so this goes by whether the list is a path of keys.
    fn referred_to(&self, list: &Value) -> Option<&Value> {
        let (first, rest) = list.as_array()?.split_first()?;
        let name = first.as_str()?;
        if rest.is_empty() && !name.starts_with('.') {
            return None;
        }
        let mut target = self.keys.get(name)?;
        for key in rest {
            target = target.get(key.as_str()?)?;
        }
        Some(target)
    }
}

fn one_or_more(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        one => std::slice::from_ref(one),
    }
}

/// Whether a rule's `if` can hold in a merge request's pipeline and names one, as far as its words tell.
fn is_about_requests(condition: &str) -> bool {
    let words: String = condition.chars().filter(|c| !" \"'{}".contains(*c)).collect();
    for alternative in words.split("||") {
        let names_one = alternative.contains("merge_request_event")
            || alternative.contains("$CI_MERGE_REQUEST_");
        let denials = ["!=merge_request_event", "_ID==null", "_IID==null"];
        if names_one && !denials.iter().any(|denial| alternative.contains(denial)) {
            return true;
        }
    }
    false
}

fn merge(keys: &mut Map<String, Value>, stronger: Map<String, Value>) {
    for (key, value) in stronger {
        match (keys.get_mut(&key), value) {
            (Some(Value::Object(known)), Value::Object(more)) => merge(known, more),
            (_, value) => _ = keys.insert(key, value),
        }
    }
}
