//! Subjects, their steps, and a study's draws on them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use prio_core::{Ids, Release, Suite, Version, Weights};
use prio_study::{CaseStudy, Draw};
use pyo3::prelude::*;

use crate::arrays::{floats, numbers};
use crate::coverage::Pools;
use crate::errors::{about, invalid, read};
use crate::evidence::{Evidence, change, functions};
use crate::faults::Faults;

/// A name, the faults, the changed functions and the fault index.
type VersionParts = (String, Vec<u8>, Option<Vec<u8>>, Option<Vec<u8>>);
/// The tests' ids, the evidence and the faults.
type Step = (Vec<String>, Evidence, Option<Faults>);

#[pyclass(frozen)]
pub(crate) struct Subject {
    pub(crate) inner: Arc<prio_core::Subject>,
    pools: Arc<Pools>,
}

impl From<prio_core::Subject> for Subject {
    fn from(subject: prio_core::Subject) -> Self {
        Self { inner: subject.into(), pools: Arc::default() }
    }
}

#[pymethods]
impl Subject {
    #[new]
    fn new(
        name: &str,
        tests: Vec<String>,
        evidence: &Evidence,
        faults: &Faults,
        fault_functions: Option<Vec<Option<usize>>>,
        versions: Vec<VersionParts>,
        suites: Vec<(String, Vec<u8>)>,
    ) -> PyResult<Self> {
        let (ids, count) = (Ids::from_iter(&tests), faults.0.count());
        if let Some((_, twice)) =
            tests.iter().enumerate().find(|(at, id)| ids.position(id) != Some(*at))
        {
            return Err(invalid(format_args!("two tests are called `{twice}`")));
        }
        let release = Release::new(name, ids, evidence.inner.clone()).map_err(about("tests"))?;
        let fault_ids = (0..count).map(|fault| fault.to_string()).collect();
        let places = functions(fault_functions.unwrap_or_else(|| vec![None; count]))?;
        let release = release.with_faults(fault_ids, faults.0.clone(), places).map_err(invalid)?;

        let mut subject = prio_core::Subject::new(name, release);
        for (name, held, changed, fault_index) in versions {
            let mut version = Version::new(&name, 0, numbers(&held));
            version.change = changed.as_deref().map(change).transpose()?;
            let index =
                fault_index.map(|it| Weights::new(floats(&it)).map_err(about("fault_index")));
            version.fault_index = index.transpose()?;
            subject.push_version(version).map_err(about(&format!("version `{name}`")))?;
        }
        for (name, members) in suites {
            let members = faults.order(&members).map_err(about(&format!("suite `{name}`")))?;
            subject.push_suite(Suite::new(name, members.iter().map(|&it| &tests[it]).collect()));
        }
        Ok(subject.into())
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        read(py, || prio_formats::read_subject(path)).map(Self::from)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, name: &str, csv: &[u8]) -> PyResult<Self> {
        read(py, || prio_formats::parse_subject(format!("{name}.csv"), csv)).map(Self::from)
    }

    fn name(&self) -> &str {
        self.inner.name()
    }

    fn suites(&self) -> Vec<&str> {
        self.inner.suites().iter().map(|suite| suite.name.as_str()).collect()
    }

    fn versions(&self) -> Vec<&str> {
        self.inner.versions().iter().map(|version| version.name.as_str()).collect()
    }

    fn step(&self, suite: Option<&str>, version: Option<&str>) -> PyResult<Step> {
        let suite = find("suite", suite, self.inner.suites(), |it| &it.name)?;
        let version = find("version", version, self.inner.versions(), |it| &it.name)?;
        let step = self.inner.step(suite, version);
        let tests = step.tests.into_iter().map(String::from).collect();
        Ok((tests, Evidence::of(step.evidence, &self.pools), step.faults.map(Faults)))
    }

    /// A thread holds the iterator, which borrows the subject. It ends when nobody listens.
    fn draws(&self, seed: u64) -> Draws {
        let (subject, (sender, receiver)) = (self.inner.clone(), mpsc::sync_channel(16));
        thread::spawn(move || match CaseStudy::new(&subject).seed(seed).draws() {
            Ok(mut draws) => _ = draws.try_for_each(|draw| sender.send(Ok(draw)).ok()),
            Err(error) => _ = sender.send(Err(error)),
        });
        Draws { receiver: Mutex::new(receiver), pools: self.pools.clone() }
    }
}

fn find<'a, T>(
    what: &str,
    wanted: Option<&str>,
    all: &'a [T],
    name: fn(&T) -> &String,
) -> PyResult<Option<&'a T>> {
    let Some(wanted) = wanted else { return Ok(None) };
    let found = all.iter().find(|it| name(it) == wanted);
    found.map(Some).ok_or_else(|| invalid(format_args!("the subject has no {what} `{wanted}`")))
}

#[pyclass(frozen)]
pub(crate) struct Draws {
    receiver: Mutex<mpsc::Receiver<Result<Draw, prio_study::Error>>>,
    pools: Arc<Pools>,
}

#[pymethods]
impl Draws {
    /// The names of the suite, the version and the two distributions, the seed, and the step.
    fn next(&self, py: Python<'_>) -> PyResult<Option<([String; 4], u64, Step)>> {
        let next =
            py.detach(|| self.receiver.lock().expect("nothing panics while it is held").recv());
        let Some(draw) = next.ok().transpose().map_err(invalid)? else { return Ok(None) };
        let Draw { suite, version, combination, tests, evidence, faults, seed, .. } = draw;
        let names =
            [suite, version, combination.costs.to_string(), combination.severities.to_string()];
        let step = (tests.to_vec(), Evidence::of(evidence, &self.pools), Some(Faults(faults)));
        Ok(Some((names, seed, step)))
    }
}
