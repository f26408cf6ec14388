//! Both papers' studies, and that of real faults.

use std::sync::Arc;

use prio_report::{RealReport, RealSubject, StudyReport, StudySettings, SubjectsReport, Unreal};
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
    real_faults: bool,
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
    if choices.real_faults {
        return Ok(vec![real_faults(subjects, settings, watch)?]);
    }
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

/// One report on those of `subjects` that allow the study.
fn real_faults(
    subjects: &[Arc<prio_core::Subject>],
    settings: StudySettings<'_>,
    watch: &Watch,
) -> PyResult<Output> {
    let settings = StudySettings { progress: &|versions| watch.advance(versions), ..settings };
    let mut studied = Vec::new();
    let mut left_out = Vec::new();
    for subject in subjects {
        let name = subject.name();
        if let Some(reason) = Unreal::of(subject) {
            left_out.push(format!("{name} is left out: {reason}."));
            continue;
        }
        watch.restart();
        studied.push(RealSubject::run(name, subject, &settings).map_err(about(name))?);
    }
    if studied.is_empty() {
        return Err(invalid(left_out.join(" ")));
    }
    let report = RealReport::new(&studied, settings.seed);
    Ok(Output {
        findings: [report.findings(), left_out].concat(),
        summary: report.summary().into(),
        sheets: report.sheets(),
        files: report.files(),
    })
}
