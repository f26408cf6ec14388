//! The crates' errors as exceptions, and their warnings as Python's.

use std::ffi::CString;
use std::fmt::Display;

use prio_formats::Parsed;
use pyo3::exceptions::{
    PyFileNotFoundError, PyLookupError, PyOSError, PyUserWarning, PyValueError,
};
use pyo3::prelude::*;

pyo3::create_exception!(
    prio_study,
    MissingEvidence,
    PyLookupError,
    "A technique needs evidence that the subject or the history lacks."
);

pub(crate) fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Names the argument that an error is about.
pub(crate) fn about<E: Display>(what: &str) -> impl FnOnce(E) -> PyErr {
    move |cause| invalid(format_args!("{what}: {cause}"))
}

pub(crate) fn missing(technique: &str, cause: prio_techniques::MissingEvidence) -> PyErr {
    MissingEvidence::new_err(format!("{technique} {cause}"))
}

pub(crate) fn check_limit(count: usize, limit: usize, what: &str) -> PyResult<()> {
    prio_formats::limits::check(count, limit, what).map_err(invalid)
}

/// What a reader gives, after its warnings.
pub(crate) fn read<T: Send>(
    py: Python<'_>,
    reader: impl FnOnce() -> prio_formats::Result<Parsed<T>> + Send,
) -> PyResult<T> {
    let parsed = py.detach(reader).map_err(|error| match error.is_bad_input() {
        true if error.file().is_absolute() && !error.file().exists() => {
            PyFileNotFoundError::new_err(error.to_string())
        }
        true => invalid(error),
        false => PyOSError::new_err(error.to_string()),
    })?;
    for warning in parsed.warnings {
        let text = CString::new(prio_formats::printable(&warning).as_bytes())?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &text, 2)?;
    }
    Ok(parsed.value)
}
