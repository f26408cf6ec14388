//! Arrays of `float64` and of `int64`, as bytes.

use pyo3::prelude::*;
use pyo3::types::PyBytes;

pub(crate) type Array<'py> = Bound<'py, PyBytes>;

pub(crate) fn floats(bytes: &[u8]) -> Vec<f64> {
    bytemuck::pod_collect_to_vec(bytes)
}

/// The Python side has refused negative numbers.
pub(crate) fn numbers(bytes: &[u8]) -> Vec<usize> {
    bytemuck::pod_collect_to_vec::<u8, u64>(bytes).into_iter().map(|it| it as usize).collect()
}

pub(crate) fn of_floats(py: Python<'_>, values: impl IntoIterator<Item = f64>) -> Array<'_> {
    PyBytes::new(py, bytemuck::cast_slice(&Vec::from_iter(values)))
}

pub(crate) fn of_numbers(py: Python<'_>, values: impl IntoIterator<Item = usize>) -> Array<'_> {
    let wide = values.into_iter().map(|it| it as i64);
    PyBytes::new(py, bytemuck::cast_slice(&Vec::from_iter(wide)))
}
