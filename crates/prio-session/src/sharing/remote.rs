//! The bucket, and how long one may still wait for it.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::{Duration, Instant};

use prio_bucket::{Address, Bucket, Error};
use prio_repo::{Repository, variable};

use super::layout::Side;
use super::trouble::Trouble;

/// Tests wait no longer than this for the bucket.
pub(super) const BEFORE_TESTS: Duration = Duration::from_secs(4);
/// An object that unpacks to more is taken for damaged.
pub(super) const MOST_BYTES: u64 = 1 << 30;

/// One of these is set in a job of any CI system.
const CI_VARIABLES: [&str; 5] =
    ["CI", "PRIO_RUN_ID", "TF_BUILD", "TEAMCITY_VERSION", "JENKINS_URL"];

/// A laptop only reads. A shard is a part of some pipeline, wherever it runs.
pub(crate) fn may_write(is_shard: bool) -> bool {
    match is_on("PRIO_REMOTE_WRITE") {
        Some(is_asked) => is_asked,
        None => is_shard || CI_VARIABLES.into_iter().any(|name| is_on(name) == Some(true)),
    }
}

fn is_on(name: &str) -> Option<bool> {
    let value = variable(name)?.trim().to_ascii_lowercase();
    Some(!matches!(value.as_str(), "0" | "false" | "no" | "off"))
}

pub(crate) struct Remote {
    pub(crate) address: Address,
    pub(super) side: Side,
    bucket: OnceCell<Bucket>,
    patience: Cell<Duration>,
    /// Why it is not asked again for now.
    failure: RefCell<Option<Error>>,
    troubles: RefCell<Vec<Trouble>>,
}

impl Remote {
    /// `None` if the repository has no bucket. It makes no request yet.
    pub(crate) fn of(repo: &Repository) -> Result<Option<Self>, prio_repo::Error> {
        let Some(address) = repo.remote()? else { return Ok(None) };
        Ok(Some(Self {
            address,
            side: repo.checkout().side_branch().map_or(Side::Default, Side::Branch),
            bucket: OnceCell::new(),
            patience: Cell::new(BEFORE_TESTS),
            failure: RefCell::new(None),
            troubles: RefCell::default(),
        }))
    }

    /// The prefix that this checkout writes under.
    pub(crate) fn own_prefix(&self) -> String {
        self.full_name(self.side.root())
    }

    pub(super) fn full_name(&self, name: &str) -> String {
        format!("{}/{name}", self.address)
    }

    /// The next suite's tests may wait anew, unless the bucket has failed.
    pub(crate) fn start_next_suite(&self) {
        self.patience.set(BEFORE_TESTS);
    }

    /// Gives it another chance, for so long.
    pub(super) fn start_over(&self, patience: Duration) {
        self.failure.take();
        self.patience.set(patience);
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    /// Fails if an earlier call has.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }

    /// Gives `work` a deadline. If it fails, no later call is made.
    pub(super) fn call<T>(
        &self,
        work: impl FnOnce(&Bucket, Instant) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.check()?;
        let deadline = Instant::now() + self.patience.get();
        let answer = self.open(deadline).and_then(|bucket| work(bucket, deadline));
        self.patience.set(deadline.saturating_duration_since(Instant::now()));
        if let Err(failure) = &answer
            && *failure != Error::Damaged
        {
            self.failure.replace(Some(failure.clone()));
        }
        answer
    }

    /// Does `work`, and then still has `reserve` to wait for, even if that was too slow.
    pub(super) fn holding_back<T>(&self, reserve: Duration, work: impl FnOnce() -> T) -> T {
        let had_failed = self.has_failed();
        let reserve = reserve.min(self.patience.get());
        self.patience.set(self.patience.get() - reserve);
        let done = work();
        self.patience.set(self.patience.get() + reserve);
        if !had_failed {
            self.failure.borrow_mut().take_if(|failure| *failure == Error::Slow);
        }
        done
    }

    fn open(&self, deadline: Instant) -> Result<&Bucket, Error> {
        if let Some(bucket) = self.bucket.get() {
            return Ok(bucket);
        }
        let bucket = Bucket::open(&self.address, deadline)?;
        Ok(self.bucket.get_or_init(|| bucket))
    }

    /// The name and content of each of `names` that arrives whole. One that has been deleted since
    /// it was listed is no trouble.
    pub(super) fn get_all(&self, names: &[String], most_bytes: u64) -> Vec<(String, Vec<u8>)> {
        let mut arrived = Vec::new();
        if names.is_empty() {
            return arrived;
        }
        let answer = self.call(|bucket, deadline| {
            let mut outcome = Ok(());
            for (name, object) in names.iter().zip(bucket.get_all(names, most_bytes, deadline)) {
                match object {
                    Ok(content) => arrived.push((name.clone(), content)),
                    Err(Error::Damaged) => self.note_damaged(name),
                    Err(Error::Missing(_)) => {}
                    Err(cause) => outcome = outcome.and(Err(cause)),
                }
            }
            outcome
        });
        if let Err(cause) = answer {
            self.note_unread(cause);
        }
        arrived
    }

    pub(super) fn note_damaged(&self, name: &str) {
        self.note(Trouble::Damaged(self.full_name(name)));
    }

    pub(super) fn note_unread(&self, cause: Error) {
        self.note(Trouble::CannotRead { address: self.address.clone(), cause });
    }

    /// Each trouble is told once.
    pub(super) fn note(&self, trouble: Trouble) {
        let words = trouble.to_string();
        let mut troubles = self.troubles.borrow_mut();
        if !troubles.iter().any(|known| known.to_string() == words) {
            troubles.push(trouble);
        }
    }

    pub(crate) fn take_troubles(&self) -> Vec<Trouble> {
        self.troubles.take()
    }
}
