//! Both papers' studies.

use std::sync::Arc;

use prio_report::{StudyReport, StudySettings, SubjectsReport};
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use crate::background::{Watch, in_background};
use crate::callable::{Callable, Entry};
use crate::errors::{about, invalid};
use crate::output::Output;
use crate::subjects::Subject;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Choices {
    seed: u64,
    seeds: u64,
    all_techniques: bool,
    without_change: bool,
    without_fault_index: bool,
    threads: u8,
}

/// A report on each subject, and after several one that compares them.
#[pyfunction]
pub(crate) fn study(
    py: Python<'_>,
    subjects: Vec<PyRef<'_, Subject>>,
    entries: Vec<Entry>,
    choices: Choices,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Vec<Output>> {
    let subjects = Vec::from_iter(subjects.iter().map(|it| it.inner.clone()));
    in_background(py, progress, move |watch| {
        let pool = ThreadPoolBuilder::new().num_threads(choices.threads.into());
        // Otherwise each call of a callable would make Python a new thread state.
        let with_state = |thread: ThreadBuilder| Python::attach(|py| py.detach(|| thread.run()));
        let work = || run(&subjects, &entries, &choices, watch);
        pool.build_scoped(with_state, |pool| pool.install(work)).map_err(invalid)?
    })
}

fn run(
    subjects: &[Arc<prio_core::Subject>],
    entries: &[Entry],
    choices: &Choices,
    watch: &Watch,
) -> PyResult<Vec<Output>> {
    let &Choices { seed, seeds, all_techniques, without_change, without_fault_index, .. } = choices;
    let callables = Callable::all(entries, watch);
    let mut settings = StudySettings {
        seed,
        seeds,
        added: callables.iter().map(Callable::contender).collect::<PyResult<_>>()?,
        all_techniques,
        without_change,
        without_fault_index,
        ..StudySettings::default()
    };
    let rounds = settings.rounds() as usize;
    let advance = |cases: usize| watch.advance(cases * rounds);
    settings.progress = &advance;

    let mut studies = Vec::new();
    for subject in subjects {
        watch.restart();
        let report = StudyReport::run(subject, &settings).map_err(about(subject.name()))?;
        studies.push((subject.name().to_string(), report));
    }
    let each = studies.iter().map(|(_, report)| Output {
        findings: [vec![report.scope()], report.findings()].concat(),
        summary: report.summary().into(),
        sheets: report.sheets(),
        files: report.files(),
    });
    let all = (studies.len() > 1).then(|| SubjectsReport::new(&studies)).map(|report| Output {
        findings: report.findings(),
        summary: report.summary().into(),
        sheets: vec![report.sheet()],
        files: report.files(),
    });
    Ok(each.chain(all).collect())
}
