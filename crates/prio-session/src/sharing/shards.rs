//! What the shards of one run settle through the bucket: the state that they plan from, who runs
//! what, and who joins their results.

use std::collections::HashSet;
use std::time::Duration;

use prio_bucket::Error;
use prio_repo::{Repository, RunReport, variable};
use prio_suite::{Agreement, Homes, hex_digest};
use prio_techniques::Shard;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fetch::Listed;
use super::remote::{MOST_BYTES, Remote};
use super::trouble::Trouble;

/// Of the time that tests may wait, this is kept for agreeing on who runs what.
pub(super) const TO_AGREE: Duration = Duration::from_millis(1250);

/// What names a pipeline's run, and stays the same when one of its jobs runs again.
const RUN_VARIABLES: [&str; 9] = [
    "PRIO_RUN_ID",
    "GITHUB_RUN_ID",
    "CI_PIPELINE_ID",
    "BUILDKITE_BUILD_ID",
    "CIRCLE_WORKFLOW_WORKSPACE_ID",
    "BUILD_BUILDID",
    "BITBUCKET_BUILD_NUMBER",
    "TRAVIS_BUILD_ID",
    "BUILD_TAG",
];

/// The run that this shard is a part of.
pub(crate) struct ShardedRun {
    shard: Shard,
    /// Who runs what is settled for a commit, and not for a run. Shards that disagree on their run's
    /// id then still run every test between them.
    commit_key: String,
    /// The same for all its shards.
    pub(crate) key: String,
}

impl ShardedRun {
    pub(crate) fn new(repo: &Repository, shard: Shard) -> Self {
        let commit = repo.checkout().commit.as_deref().unwrap_or_default();
        let commit_key = hex_digest([commit, &shard.count().to_string()]);
        let run = RUN_VARIABLES.into_iter().find_map(variable).unwrap_or_default();
        Self { shard, key: hex_digest([&commit_key, &run]), commit_key }
    }

    /// The objects that the first shard saw.
    pub(super) fn agree_on_state(&self, remote: &Remote, scope: &str, own: Listed) -> Listed {
        let name = format!("{}/{}/{}.state", remote.side.shards(), self.key, hex_digest([scope]));
        agree(remote, &name, &own).unwrap_or(own)
    }

    pub(crate) fn agreement<'a>(
        &self,
        remote: &'a Remote,
        scope: &str,
    ) -> impl Agreement + use<'a> {
        let start = format!("{}/{}/{}", remote.side.shards(), self.commit_key, hex_digest([scope]));
        Division { remote, start }
    }

    /// Where this shard's part of a suite goes. `suite` tells it from the run's other suites.
    pub(super) fn part_name(&self, remote: &Remote, suite: &str) -> String {
        let folder = format!("{}/{}/{}", remote.side.shards(), self.key, hex_digest([suite]));
        format!("{folder}/{}-of-{}.part", self.shard.index(), self.shard.count())
    }
}

struct Division<'a> {
    remote: &'a Remote,
    /// That of its objects' names.
    start: String,
}

impl Agreement for Division<'_> {
    fn agree(&self, round: usize, proposal: &Homes) -> Option<Homes> {
        agree(self.remote, &format!("{}.{round}.division", self.start), proposal)
    }
}

fn agree<T: Serialize + DeserializeOwned>(remote: &Remote, name: &str, proposal: &T) -> Option<T> {
    let proposal = serde_json::to_vec(proposal).expect("a proposal is plain data");
    let agreed = remote.call(|bucket, deadline| {
        let agreed = bucket.agree(name, &proposal, MOST_BYTES, deadline)?;
        serde_json::from_slice(&agreed).or(Err(Error::Damaged))
    });
    match agreed {
        Ok(agreed) => return Some(agreed),
        Err(Error::Damaged) => remote.note_damaged(name),
        Err(cause) => remote.note(Trouble::NoAgreement { address: remote.address.clone(), cause }),
    }
    None
}

/// The tests that some of `parts` list and that none has run or left out, if all ran to their end.
pub(super) fn run_by_no_shard(parts: &[RunReport]) -> Vec<String> {
    let mut listed_by_all: Option<HashSet<&str>> = None;
    let mut listed_by_any = Vec::new();
    let mut ran = HashSet::new();
    for part in parts {
        let ids = part.batch.listing.iter().flat_map(|listing| listing.ids());
        let listed: HashSet<&str> = ids.map(|id| id.text.as_str()).collect();
        listed_by_any.extend(listed.iter().copied());
        listed_by_all.get_or_insert_with(|| listed.clone()).retain(|test| listed.contains(test));
        ran.extend(part.batch.history.tests.iter());
    }
    // Under a limit, a test that did not run may have been left out.
    if parts.iter().any(|part| part.batch.partial) {
        return Vec::new();
    }
    let listed_by_all = listed_by_all.unwrap_or_default();
    listed_by_any.retain(|test| !listed_by_all.contains(test) && !ran.contains(test));
    listed_by_any.sort_unstable();
    listed_by_any.dedup();
    listed_by_any.into_iter().map(String::from).collect()
}
