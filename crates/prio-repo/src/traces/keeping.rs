//! Makes traces of what a runner saw, and adds them to the store's.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use prio_core::Outcome;
use prio_formats::{Case, CoverageReport};
use prio_impact::{Input, Observed, TraceLevel, Traces, Tree, Use};
use prio_runners::{Runner, Traced};
use prio_store::Store;

use super::{Policy, WorkTree, from_coverage};
use crate::{Error, Repository};

impl Repository {
    /// What `runner` saw in coverage whose paths start at the root, if that serves as a trace.
    pub(crate) fn traced_by_coverage(
        &self,
        runner: &dyn Runner,
        report: &CoverageReport,
        tree: &WorkTree<'_>,
        started: SystemTime,
    ) -> Option<Traced> {
        let prio_runners::Coverage::Functions { build_of } = runner.description().coverage else {
            return None;
        };
        let build = build_of(self.root(), tree.files());
        let mut observed = from_coverage::observed(report, TraceLevel::Functions, |_| Vec::new());
        observed.sources.extend(build.sources);
        for input in build.inputs {
            from_coverage::add_for_everyone(&mut observed, Use::Reads(Input::File(input)));
        }
        observed.interpreter = runner.name().into();
        Some(Traced::new(observed, started))
    }

    /// Keeps of `traced` what can vouch: the tests that passed at once, on files that stood still.
    pub(crate) fn settle(
        &self,
        Traced { mut observed, started, written, copies, .. }: Traced,
        cases: &[Case],
        tree: &WorkTree<'_>,
        warnings: &mut Vec<String>,
    ) -> Observed {
        for case in cases {
            if case.outcome != Outcome::Passed || case.flaky {
                observed.tests.remove(&case.id);
            }
        }
        let not_passed = cases.iter().filter(|case| !observed.tests.contains_key(&case.id));
        observed.not_passed = not_passed.map(|case| case.id.clone()).collect();

        let read = observed.uses.iter().filter_map(|used| match used {
            Use::Reads(Input::File(path) | Input::Section(path, _) | Input::Keys(path, _)) => {
                Some(path)
            }
            Use::Within(path) => Some(path),
            _ => None,
        });
        let used: BTreeSet<&String> = read.chain(&observed.sources).collect();
        let has_changed = |path: &&String| has_changed_since(&self.root().join(path), started);
        let changed =
            used.iter().copied().filter(|path| !written.contains(*path)).filter(has_changed);
        let mut unsettled: BTreeSet<String> = changed.cloned().collect();
        if let Some(path) = unsettled.iter().find(|path| observed.sources.contains(*path)) {
            warnings.push(format!(
                "`{path}` changed during the run, so the tests that use it will run again"
            ));
        }
        let unused = tree.files().iter().filter(|path| !used.contains(path));
        observed.outputs = unused.filter(has_changed).cloned().collect();
        if !observed.outputs.is_empty() {
            let tracked = self.git().files(&["--cached"]).unwrap_or_default();
            unsettled.extend(tracked.into_iter().filter(|path| observed.outputs.contains(path)));
        }

        let differs = |(path, copy): &(&String, _)| {
            fs::read(self.root().join(path)).ok() != fs::read(copy).ok()
        };
        let stale: Vec<String> =
            copies.iter().filter(differs).map(|(path, _)| path.clone()).collect();
        warnings.extend(stale.first().map(|path| {
            format!("the tests ran on an installed copy that differs from `{path}`, so they vouch for nothing in it")
        }));
        unsettled.extend(stale);
        observed.unsettled = unsettled;
        observed
    }
}

/// Adds the traces that `make` gives, from the earlier ones if it likes, to those of `scope`.
pub(crate) fn add_to_store(
    (store, scope, interpreter): (&Store, &str, &str),
    deleted: &[String],
    tree: &WorkTree<'_>,
    policy: &Policy<'_>,
    make: impl FnOnce(Option<&Traces>) -> Traces,
) -> Result<(), Error> {
    Ok(store.update_traces(scope, interpreter, |bytes| {
        let earlier = bytes.and_then(|bytes| Traces::from_bytes(&bytes).ok());
        let newer = make(earlier.as_ref());
        earlier.unwrap_or_default().merged(newer, deleted, tree, policy).to_bytes()
    })?)
}

/// By the time of its last change of any kind where there is one, which no tool can set.
pub(crate) fn has_changed_since(file: &Path, moment: SystemTime) -> bool {
    let Ok(file) = fs::metadata(file) else { return false };
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        let since_epoch = std::time::Duration::new(file.ctime() as u64, file.ctime_nsec() as u32);
        std::time::UNIX_EPOCH.checked_add(since_epoch)
    };
    #[cfg(not(unix))]
    let changed = file.modified().ok();
    file.is_file() && changed.is_none_or(|changed| changed > moment)
}
