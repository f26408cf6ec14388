use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use prio_runners::{RUNNERS, path_from, resolve};
use prio_source::Modules;
use prio_store::Branches;

use crate::git::Git;
use crate::{Checkout, Config, Error, config};

/// A project's folder, with its config and what git says about it. It need not be under git.
#[derive(Debug)]
pub struct Repository {
    root: PathBuf,
    config: OnceCell<Config>,
    checkout: OnceCell<Checkout>,
    pub(crate) modules: Modules,
}

impl Repository {
    /// The repository that `folder` lies in. Its root is the nearest folder with `.git`, or else
    /// with `prio.toml` or `.prio`, or else `folder` itself.
    pub fn discover(folder: &Path) -> Self {
        let folder = resolve(folder);
        let nearest = |marks: &[&str]| {
            folder.ancestors().find(|above| marks.iter().any(|mark| above.join(mark).exists()))
        };
        let root = nearest(&[".git"]).or_else(|| nearest(&[config::FILE_NAME, ".prio"]));
        let root = root.unwrap_or(&folder).into();
        Self {
            root,
            config: OnceCell::new(),
            checkout: OnceCell::new(),
            modules: Modules::default(),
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

    /// The URL of its remote `origin`.
    pub fn origin(&self) -> Option<String> {
        self.git().origin().ok()
    }

    /// The branches whose failures count here.
    pub fn branches(&self) -> Branches {
        let checkout = self.checkout();
        Branches { default: checkout.default_branch.clone(), current: checkout.branch.clone() }
    }

    /// Whether the work tree has edits beyond the commit, or git cannot tell. Ask before the tests
    /// run, since they may leave files behind.
    pub fn is_dirty(&self) -> bool {
        self.is_dirty_beside(&[])
    }

    /// The same, leaving aside these files and folders.
    pub(crate) fn is_dirty_beside(&self, paths: &[PathBuf]) -> bool {
        let Some(commit) = &self.checkout().commit else { return false };
        let aside: Vec<String> = paths.iter().filter_map(|path| self.relative(path)).collect();
        let counts = |path: &str| {
            !self.reaches_no_test(path) && !aside.iter().any(|it| Path::new(path).starts_with(it))
        };
        self.git().edits_since(commit).map_or(true, |all| all.iter().any(|it| counts(&it.path)))
    }

    /// The way from the root to `path` with `/` between the parts, if it lies below the root.
    pub fn relative(&self, path: &Path) -> Option<String> {
        path_from(&self.root, path)
    }

    /// Whether the file at `path` is ignored in the config, or is what prio and runners leave behind.
    pub(crate) fn reaches_no_test(&self, path: &str) -> bool {
        is_left_behind(path) || self.config().is_ok_and(|config| config.ignores(path))
    }

    pub(crate) fn git(&self) -> Git<'_> {
        Git { root: &self.root }
    }
}

/// Whether the file at `path` is prio's own, or what a runner leaves behind.
pub(crate) fn is_left_behind(path: &str) -> bool {
    let is_one = |part: &str| {
        part == ".prio" || RUNNERS.iter().any(|it| it.description().leaves_behind(part))
    };
    path == config::FILE_NAME || path.split('/').any(is_one)
}
