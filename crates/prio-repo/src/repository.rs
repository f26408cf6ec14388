use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use prio_bucket::Address;
use prio_runners::{path_from, resolve};
use prio_source::Modules;
use prio_store::{Branches, Store};

use crate::checkout::{Checkout, variable};
use crate::config::{self, Config};
use crate::error::Error;
use crate::git::Git;
use crate::tracking::TrackedFiles;

/// A project's folder, with its config and what git says about it. It need not be under git.
/// Each of those is read when it is first asked for, and only once.
#[derive(Debug)]
pub struct Repository {
    root: PathBuf,
    config: OnceCell<Config>,
    checkout: OnceCell<Checkout>,
    modules: Modules,
    pub(crate) tracked_files: TrackedFiles,
}

impl Repository {
    /// The repository that `folder` lies in. Its root is the nearest folder with `.git`, or else
    /// with `prio.toml` or `.prio`, or else `folder` itself.
    pub fn discover(folder: &Path) -> Self {
        let folder = resolve(folder);
        let root = nearest_with(&folder, &[".git"])
            .or_else(|| nearest_with(&folder, &[config::FILE_NAME, ".prio"]))
            .unwrap_or(&folder);
        Self {
            root: root.into(),
            config: OnceCell::new(),
            checkout: OnceCell::new(),
            modules: Modules::default(),
            tracked_files: TrackedFiles::new(root),
        }
    }

    /// The absolute path of its root.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Its `prio.toml`, or the defaults.
    pub fn config(&self) -> Result<&Config, Error> {
        if let Some(config) = self.config.get() {
            return Ok(config);
        }
        let config = Config::read(&self.root)?;
        Ok(self.config.get_or_init(|| config))
    }

    /// What is checked out.
    pub fn checkout(&self) -> &Checkout {
        self.checkout.get_or_init(|| {
            let configured = self.config().ok().and_then(|config| config.default_branch.clone());
            Checkout::read(self.git(), configured)
        })
    }

    /// The source files that have been parsed so far.
    pub fn modules(&self) -> &Modules {
        &self.modules
    }

    /// The URL of its remote `origin`.
    pub fn origin(&self) -> Option<String> {
        self.git().origin().ok()
    }

    /// The branches whose failures count here.
    pub fn branches(&self) -> Branches {
        let checkout = self.checkout();
        Branches { default: checkout.default_branch.clone(), current: checkout.branch.clone() }
    }

    /// The bucket that holds the team's history: `PRIO_REMOTE`, or else `remote` in `prio.toml`.
    pub fn remote(&self) -> Result<Option<Address>, Error> {
        match variable("PRIO_REMOTE") {
            Some(text) if text.eq_ignore_ascii_case("off") => Ok(None),
            Some(text) => Ok(Some(Address::parse(&text, &self.root).map_err(Error::Remote)?)),
            None => Ok(self.config()?.remote.clone()),
        }
    }

    /// The branch whose own traces vouch here. With a bucket, a branch's traces vouch on no other.
    pub(crate) fn branch_of_traces(&self) -> Option<String> {
        if matches!(self.remote(), Ok(Some(_))) { self.checkout().side_branch() } else { None }
    }

    /// The way from the root to `path` with `/` between the parts, if it lies below the root.
    pub fn relative(&self, path: &Path) -> Option<String> {
        path_from(&self.root, path)
    }

    /// Opens the store at `path` for writing, and makes it if it is missing.
    pub fn create_store(&self, path: &Path) -> Result<Store, prio_store::Error> {
        Ok(Store::create(path)?.with_tracking(self.tracked_files.clone()))
    }

    /// The same for a store that is only written if it is there.
    pub fn open_store(&self, path: &Path) -> Result<Store, prio_store::Error> {
        Ok(Store::open(path)?.with_tracking(self.tracked_files.clone()))
    }

    pub(crate) fn git(&self) -> Git<'_> {
        Git { root: &self.root }
    }
}

fn nearest_with<'a>(folder: &'a Path, marks: &[&str]) -> Option<&'a Path> {
    folder.ancestors().find(|above| marks.iter().any(|mark| above.join(mark).exists()))
}
