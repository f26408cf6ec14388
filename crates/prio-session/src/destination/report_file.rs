//! Results into a file for `prio record`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use prio_impact::Traces;
use prio_repo::{Error, RunReport, StoredTraces};
use prio_store::Store;
use prio_techniques::Shard;

use super::suite_record::{FilesAfterRun, SuiteRecord};
use crate::options::RunOptions;
use crate::warning::Warning;

pub(super) struct ReportFile {
    pub(super) path: PathBuf,
    shard: Option<Shard>,
    /// Whether it lies in prio's own folder, since the user has named none.
    is_prios_own: bool,
}

impl ReportFile {
    /// `None` if the run's results go to the store.
    pub(super) fn of(options: &RunOptions, root: &Path) -> Option<Self> {
        let shard = options.plan.shard;
        if let Some(path) = &options.report {
            return Some(Self { path: path.clone(), shard, is_prios_own: false });
        }
        let name = format!("reports/shard-{}-of-{}.json", shard?.index(), shard?.count());
        Some(Self {
            path: Store::default_path(root).with_file_name(name),
            shard,
            is_prios_own: true,
        })
    }

    /// If this shard never gets to report, an earlier report must not stand in for it.
    pub(super) fn remove_earlier(&self) {
        if self.is_prios_own {
            let _ = fs::remove_file(&self.path);
        }
    }

    /// `known` is the store as the run read it.
    pub(super) fn report_of(
        &self,
        mut suite: SuiteRecord,
        files: &FilesAfterRun,
        known: Option<&Store>,
        warnings: &mut Vec<Warning>,
    ) -> RunReport {
        let traces = traces_of(&mut suite, files, known).unwrap_or_else(|error| {
            warnings.push(Warning::TracesNotRecorded(error));
            None
        });
        RunReport {
            scope: suite.scope,
            fingerprint: suite.fingerprint,
            shard: self.shard,
            batch: suite.batch,
            traces: Vec::from_iter(traces),
            setup_costs: suite.setup_costs,
            jobs: Vec::new(),
        }
    }

    pub(super) fn write(&self, reports: &[RunReport]) -> Result<(), Error> {
        if self.is_prios_own
            && let Some(folder) = self.path.parent()
        {
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(".gitignore"), "*\n"))
                .map_err(|cause| prio_formats::Error::io(folder, &cause))?;
        }
        RunReport::write_all(reports, &self.path)
    }
}

fn traces_of(
    suite: &mut SuiteRecord,
    files: &FilesAfterRun,
    known: Option<&Store>,
) -> Result<Option<Traces>, Error> {
    let (Some(observed), Some(tree)) = (suite.observed.take(), &files.tree) else {
        return Ok(None);
    };
    let rules = files.workspace.rules()?;
    let started = Instant::now();
    // The earlier traces only save parsing, so a store that cannot be read does no harm.
    let earlier = known
        .and_then(|store| {
            let interpreter = Some(observed.interpreter.as_str());
            StoredTraces::load(files.workspace, store, &suite.scope, interpreter, None).ok()
        })
        .unwrap_or(StoredTraces::Missing);
    let mut traces = observed.into_traces(tree, &rules, earlier.found());
    traces.own_seconds = suite.own_seconds + started.elapsed().as_secs_f64();
    Ok(Some(traces))
}
