//! What all the steps of one `prio run` share.

use std::cell::OnceCell;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process;
use std::time::{Instant, SystemTime};

use jiff::Timestamp;
use prio_repo::{Repository, Workspace, default_store};
use prio_runners::{Request, Tracing};
use prio_store::Store;
use prio_suite::Listing;

use crate::destination::Destination;
use crate::error::Error;
use crate::known::interpreter_of;
use crate::options::RunOptions;
use crate::sharing::Sharing;
use crate::stored_suite::StoredSuite;

pub(crate) struct RunContext<'a> {
    pub(crate) options: &'a RunOptions<'a>,
    pub(crate) repo: &'a Repository,
    pub(crate) workspace: Workspace<'a>,
    pub(crate) destination: Destination,
    /// `None` where the run neither reads nor writes a bucket.
    pub(crate) sharing: Option<Sharing>,
    pub(crate) started: SystemTime,
    pub(crate) clock: Instant,
    /// With the time, it tells this job from those of other machines.
    nonce: u32,
    store: OnceCell<Store>,
}

impl<'a> RunContext<'a> {
    pub(crate) fn new(repo: &'a Repository, options: &'a RunOptions<'a>) -> Self {
        Self {
            options,
            repo,
            workspace: Workspace::new(repo, &options.store),
            destination: Destination::of(options, repo.root()),
            sharing: None,
            started: SystemTime::now(),
            clock: Instant::now(),
            nonce: RandomState::new().hash_one(process::id()) as u32,
            store: OnceCell::new(),
        }
    }

    /// The id of the job, and of its first suite's run.
    pub(crate) fn id(&self) -> String {
        format!("{:.3}-{:08x}", self.timestamp(), self.nonce)
    }

    /// When it started.
    pub(crate) fn timestamp(&self) -> Timestamp {
        Timestamp::try_from(self.started).unwrap_or_default()
    }

    /// Brings `scope` up to date from the bucket, if there is one.
    pub(crate) fn fetch(&self, scope: &str, listing: &Listing) {
        // If the store cannot be written, saving the results will say so.
        if let Some(sharing) = &self.sharing
            && let Ok(store) = self.destination.store.open(self.repo)
        {
            sharing.fetch(self.repo, &store, scope, interpreter_of(Some(listing)));
        }
    }

    /// The store, to read. It is opened once, when it is first needed.
    pub(crate) fn store(&self) -> Result<&Store, Error> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        let store = Store::open_read_only(&self.options.store)?;
        Ok(self.store.get_or_init(|| store))
    }

    /// The same, if anything has needed it.
    pub(crate) fn opened_store(&self) -> Option<&Store> {
        self.store.get()
    }

    pub(crate) fn suite<'s>(&'s self, scope: &'s str) -> Result<StoredSuite<'s>, Error> {
        Ok(StoredSuite { workspace: &self.workspace, store: self.store()?, scope })
    }

    /// A command of no known runner shares the scope of `prio record`, whose reports it writes.
    pub(crate) fn scope_of(&self, listing: Option<&Listing>) -> String {
        let named = self.options.scope.as_deref();
        let Some(listing) = listing else { return named.unwrap_or(prio_store::UNSCOPED).into() };
        let name = named.unwrap_or(&listing.runner);
        let has_folder = named.is_none() || self.is_one_package_of_many(listing);
        let folder = if has_folder { listing.project.as_str() } else { "" };
        match &listing.part {
            Some(part) => format!("{name}:{folder}:{part}"),
            None if folder.is_empty() => name.into(),
            None => format!("{name}:{folder}"),
        }
    }

    /// Whether a script has gone down into the package that listed this, as in a workspace. The
    /// files of two packages may have the same names.
    pub(crate) fn is_one_package_of_many(&self, listing: &Listing) -> bool {
        let here = self.repo.relative(Path::new(".")).unwrap_or_default();
        let runner = prio_runners::detect(&self.options.command, false);
        !Path::new(&here).starts_with(&listing.project)
            && runner.description().commands.runs_workspaces
    }

    /// For a start of the command that the user sees.
    pub(crate) fn request(&self) -> Request {
        let options = self.options;
        let tracing = if options.without_traces {
            Tracing::Never
        } else if options.coverage || options.plan.select {
            Tracing::Always
        } else {
            Tracing::IfCheap
        };
        Request {
            command: options.command.clone(),
            root: self.repo.root().into(),
            cache: self.cache(),
            coverage: options.coverage,
            tracing,
            selects: options.plan.select,
            skips: false,
            junit: options.junit.clone(),
            may_be_partial: options.plan.may_leave_tests_out(),
            is_shard: options.plan.shard.is_some(),
            is_repeat: false,
            is_trial: false,
        }
    }

    /// For a quiet one.
    pub(crate) fn trial_request(&self) -> Request {
        Request {
            command: self.options.command.clone(),
            root: self.repo.root().into(),
            cache: self.cache(),
            may_be_partial: true,
            is_trial: true,
            ..Request::default()
        }
    }

    /// It lies in `.prio`, once a run has made that.
    fn cache(&self) -> Option<PathBuf> {
        let store = default_store(self.repo.root());
        if store.exists() { Some(store.with_file_name("cache")) } else { None }
    }
}
