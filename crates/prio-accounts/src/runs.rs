//! Jobs, grouped into their runs.

use std::collections::HashMap;

use crate::account::Account;

/// The jobs of one run, oldest first. There is at least one.
pub(crate) struct Run<'a> {
    pub(crate) jobs: Vec<&'a Account>,
}

/// The runs of `accounts`, which are sorted by time.
pub(crate) fn runs_of(accounts: &[Account]) -> Vec<Run<'_>> {
    let mut runs: Vec<Run> = Vec::new();
    let mut positions = HashMap::new();
    for job in accounts {
        let position = *positions.entry((&job.run, &job.scopes)).or_insert(runs.len());
        match runs.get_mut(position) {
            Some(run) => run.jobs.push(job),
            None => runs.push(Run { jobs: vec![job] }),
        }
    }
    runs
}

impl<'a> Run<'a> {
    pub(crate) fn first(&self) -> &'a Account {
        self.jobs[0]
    }

    pub(crate) fn sum(&self, figure: impl Fn(&Account) -> f64) -> f64 {
        self.jobs.iter().map(|job| figure(job)).sum()
    }
}
