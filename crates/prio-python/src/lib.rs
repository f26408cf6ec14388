//! The native part of the Python package `prio_study`, which checks and converts, and has no formula.
//!
//! Arrays cross as bytes, which NumPy reads in place. `_native.pyi` has the types, and the Python
//! modules beside it have the docs.

mod arrays;
mod background;
mod callable;
mod coverage;
mod errors;
mod evidence;
mod faults;
mod histories;
mod models;
mod output;
mod replay;
mod study;
mod subjects;
mod techniques;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        coverage::Matrix,
        errors::MissingEvidence,
        evidence::Evidence,
        faults::Faults,
        histories::History,
        models::{prioritization, reduction, selection},
        output::{Output, compare},
        replay::replay,
        study::study,
        subjects::{Draws, Subject},
        techniques::{names, order, reduce, select},
    };
}
