use prio_core::{History, Memory, TrackRecord};

/// When each test flaked, over a whole history.
///
/// A failure often turns out flaky only later. That changes how it is judged, and never an order.
pub(super) struct Flakes(Vec<Past>);

#[derive(Clone, Default)]
struct Past {
    /// The places in the history of the runs in which the test failed, each with the count of its
    /// own runs until then.
    failures: Vec<(usize, usize)>,
    /// That count at each flake.
    flakes: Vec<usize>,
}

impl Flakes {
    pub(super) fn of(history: &History) -> Self {
        let mut memory = Memory::new();
        let mut pasts: Vec<Past> = Vec::new();
        for (position, run) in history.runs.iter().enumerate() {
            memory.learn(run);
            // Without a retry or a commit to flip on, a pass is no flake.
            let has_commit = run.commit.is_some();
            for result in run.results.iter().filter(|it| it.failed() || it.flaky || has_commit) {
                let record = memory.track_record(result.test);
                pasts.resize_with(pasts.len().max(result.test + 1), Past::default);
                let past = &mut pasts[result.test];
                if result.failed() {
                    past.failures.push((position, record.runs()));
                }
                past.flakes.resize(record.flakes(), record.runs());
            }
        }
        Self(pasts)
    }

    /// Whether `test`, which failed in the run at `position`, flaked shortly before or after.
    pub(super) fn surround(&self, test: usize, position: usize) -> bool {
        let Past { failures, flakes } = &self.0[test];
        let (_, then) = failures[failures.partition_point(|&(at, _)| at < position)];
        let next = flakes.partition_point(|&flake| flake + TrackRecord::FLAKY_RUNS <= then);
        flakes.get(next).is_some_and(|&flake| flake < then + TrackRecord::FLAKY_RUNS)
    }
}
