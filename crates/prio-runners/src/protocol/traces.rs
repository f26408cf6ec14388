//! Joins what the tracers of a suite's processes saw into the traces of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use foldhash::HashMap;
use prio_impact::{Context, Input, Owner, Use};

use super::listing::{Listed, package_key};
use super::particulars::Particulars;
use super::trace_part::{PartContext, TracePart};
use crate::observer::{EVERYONE, Observer};
use crate::ran::Traced;

pub(super) struct TraceJoiner<'a> {
    listed: &'a Listed,
    observer: Observer,
    /// How many runs of each repeated test have no trace yet.
    untraced_runs: HashMap<String, usize>,
    /// Whether a part has said what ran outside all tests. A runner that died has not.
    knows_what_all_use: bool,
    started: Option<f64>,
    packages: BTreeSet<String>,
    written: BTreeSet<String>,
    written_by: BTreeMap<String, BTreeSet<String>>,
    copies: BTreeMap<String, PathBuf>,
}

impl<'a> TraceJoiner<'a> {
    /// `None` if the listing does not say what the tests ran in.
    pub(super) fn new(
        listed: &'a Listed,
        runs_of_repeated: HashMap<String, usize>,
    ) -> Option<Self> {
        let environment = listed.listing.environment.as_ref()?;
        Some(Self {
            listed,
            observer: Observer::reading(environment, &listed.setting_keys.of_all),
            untraced_runs: runs_of_repeated,
            knows_what_all_use: false,
            started: None,
            packages: BTreeSet::new(),
            written: BTreeSet::new(),
            written_by: BTreeMap::new(),
            copies: BTreeMap::new(),
        })
    }

    pub(super) fn add(&mut self, part: TracePart) {
        if !part.is_whole() {
            tracing::debug!("passed over traces whose numbers stand for nothing");
            return;
        }
        let uses: Vec<u32> = part.uses.into_iter().map(|used| self.observer.number(used)).collect();
        let mut contexts = Vec::with_capacity(part.contexts.len());
        for context in part.contexts {
            contexts.push(self.add_context(context, &uses));
        }
        for (test, own) in part.tests {
            self.add_test(test, own.iter().map(|&number| contexts[number]).collect());
        }
        if let Some(started) = part.started {
            self.started = Some(self.started.map_or(started, |earlier| earlier.min(started)));
        }
        self.observer.observed.sources.extend(part.sources);
        self.observer.observed.checks_types |= part.checks_types;
        self.observer.observed.insight.add(part.insight);
        self.packages.extend(part.packages);
        self.written.extend(part.written);
        self.written_by.extend(part.written_by);
        self.copies.extend(part.copies);
    }

    /// Gives its number in the whole run. `uses` has that of each of its part's uses.
    fn add_context(&mut self, context: PartContext, uses: &[u32]) -> u32 {
        let mut used: Vec<u32> = context.uses.iter().map(|&number| uses[number]).collect();
        for of_module in context.uses_of_modules() {
            used.push(self.observer.number(of_module));
        }
        let observed = &mut self.observer.observed;
        for (path, module) in context.source_modules() {
            observed.sources.insert(path.clone());
            observed.links.entry(path.clone()).or_default().extend(module.imports.iter().cloned());
            observed.lacks_functions |= module.idle.is_none();
        }
        if context.owner == Owner::Everyone {
            self.knows_what_all_use = true;
            observed.contexts[EVERYONE as usize].uses.extend(used);
            return EVERYONE;
        }
        observed.contexts.push(Context { owner: context.owner, uses: used });
        observed.contexts.len() as u32 - 1
    }

    fn add_test(&mut self, test: String, mut contexts: Vec<u32>) {
        if let Some(runs) = self.untraced_runs.get_mut(&test) {
            *runs = runs.saturating_sub(1);
        }
        let own = contexts[0];
        if let Some(keys) = self.listed.setting_keys.by_test.get(&test) {
            self.observer.add(own, keys.iter().cloned().map(Input::Setting).map(Use::Reads));
        }
        let observed = &mut self.observer.observed;
        let Some(earlier) = observed.tests.get_mut(&test) else {
            contexts.push(EVERYONE);
            observed.tests.insert(test, contexts);
            return;
        };
        // A test has one context of its own, however often it has run.
        let uses = observed.contexts[own as usize].uses.clone();
        observed.contexts[earlier[0] as usize].uses.extend(uses);
        earlier.extend(&contexts[1..]);
    }

    /// `command_started` counts where no tracer has said when it began.
    pub(super) fn finish(
        mut self,
        root: &Path,
        particulars: &dyn Particulars,
        command_started: SystemTime,
    ) -> Option<Traced> {
        if !self.knows_what_all_use {
            return None;
        }
        let started = match self.started {
            Some(seconds) => UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(seconds).ok()?)?,
            None => command_started,
        };
        for (test, &runs) in &self.untraced_runs {
            if runs > 0 {
                self.observer.observed.tests.remove(test);
            }
        }

        let sources = &self.observer.observed.sources;
        let mut inputs = particulars.configuration(&self.listed.listing.runner, root, sources);
        // A package that was asked for and is not there counts too, since it may be one day.
        for package in &self.packages {
            if !self.is_the_projects(package) {
                let key = package_key(package);
                let observed = &mut self.observer.observed;
                if let Some(installed) = observed.environment.get(&key) {
                    observed.insight.distributions.extend(particulars.distributions_in(installed));
                }
                inputs.push(Input::Setting(key));
            }
        }
        self.observer.add(EVERYONE, inputs.into_iter().map(Use::Reads));
        Some(Traced {
            observed: self.observer.finish(),
            started,
            written: self.written,
            written_by: self.written_by,
            copies: self.copies,
        })
    }

    /// Whether `package` is an installed copy of the project, whose version may change with each
    /// commit.
    fn is_the_projects(&self, package: &str) -> bool {
        let mut modules = self.copies.keys().map(|path| Path::new(path).with_extension(""));
        modules.any(|module| module.iter().any(|name| name == package))
    }
}
