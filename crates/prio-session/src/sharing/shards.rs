//! What the shards of one run settle through the bucket: the state that they plan from, who runs
//! what, and who joins their results.

use std::cell::OnceCell;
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
pub(super) const TO_AGREE: Duration = Duration::from_millis(1500);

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
    /// A digest of its commit and its number of shards.
    commit_key: String,
    /// The same of its id, if the CI system gives one.
    id_key: Option<String>,
    /// The same for all its shards.
    pub(crate) key: String,
    division_key: OnceCell<Option<String>>,
}

impl ShardedRun {
    pub(crate) fn new(repo: &Repository, shard: Shard) -> Self {
        let count = shard.count().to_string();
        let commit_key =
            hex_digest([repo.checkout().commit.as_deref().unwrap_or_default(), &count]);
        let id_key =
            RUN_VARIABLES.into_iter().find_map(variable).map(|id| hex_digest([&id, &count]));
        let key = hex_digest([&commit_key, id_key.as_deref().unwrap_or_default()]);
        Self { shard, commit_key, id_key, key, division_key: OnceCell::new() }
    }

    /// Who runs what is settled for the commit of the run's first shard. So shards still run every
    /// test between them if they differ in their run's id, or in their commit, as when each merges
    /// a pull request by itself.
    fn division_key(&self, remote: &Remote) -> Option<&String> {
        let Some(id_key) = &self.id_key else { return Some(&self.commit_key) };
        let name = format!("{}/{id_key}.commit", remote.side.shards());
        self.division_key.get_or_init(|| agree(remote, &name, &self.commit_key)).as_ref()
    }

    /// The objects that the first shard saw.
    pub(super) fn agree_on_state(&self, remote: &Remote, scope: &str, own: Listed) -> Listed {
        let name = format!("{}/{}/{}.state", remote.side.shards(), self.key, hex_digest([scope]));
        agree(remote, &name, &own).unwrap_or(own)
    }

    pub(crate) fn agreement<'a>(&'a self, remote: &'a Remote, scope: &'a str) -> impl Agreement {
        Division { run: self, remote, scope }
    }

    /// Where this shard's part of a suite goes. `suite` tells it from the run's other suites.
    pub(super) fn part_name(&self, remote: &Remote, suite: &str) -> String {
        let folder = format!("{}/{}/{}", remote.side.shards(), self.key, hex_digest([suite]));
        format!("{folder}/{}-of-{}.part", self.shard.index(), self.shard.count())
    }
}

struct Division<'a> {
    run: &'a ShardedRun,
    remote: &'a Remote,
    scope: &'a str,
}

impl Agreement for Division<'_> {
    fn agree(&self, round: usize, proposal: &Homes) -> Option<Homes> {
        let key = hex_digest([self.run.division_key(self.remote)?, self.scope]);
        let name = format!("{}/{key}.{round}.division", self.remote.side.shards());
        agree(self.remote, &name, proposal)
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
