//! Matrices to Python and back.

use std::sync::{Arc, Mutex};

use prio_core::MatrixBuilder;
use prio_formats::limits;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{Array, numbers, of_numbers};
use crate::errors::{check_limit, invalid};

#[pyclass(frozen)]
pub(crate) struct Matrix(pub(crate) prio_core::Matrix);

#[pymethods]
impl Matrix {
    #[new]
    fn new(shape: [usize; 2], rows: &[u8], columns: &[u8]) -> PyResult<Self> {
        check_limit(shape[0], limits::TESTS, "tests")?;
        check_limit(shape[1], limits::ELEMENTS, "columns")?;
        let mut builder = MatrixBuilder::new();
        for (row, column) in numbers(rows).into_iter().zip(numbers(columns)) {
            builder.insert(row, column);
        }
        builder.finish(shape[0], shape[1]).map(Self).map_err(invalid)
    }
}

/// The columns of all rows in one array, each row's start and end in it, and the number of columns.
pub(crate) type Rows<'py> = (Array<'py>, Array<'py>, Array<'py>, usize);

/// Spells each release's bits out as numbers once. Its cases only choose among the rows.
#[derive(Default)]
pub(crate) struct Pools(Mutex<Vec<Arc<Pool>>>);

struct Pool {
    matrix: prio_core::Matrix,
    columns: Py<PyBytes>,
    /// Where each word's columns start.
    starts: Vec<usize>,
}

impl Pools {
    pub(crate) fn rows<'py>(&self, py: Python<'py>, matrix: &prio_core::Matrix) -> Rows<'py> {
        let pools = || self.0.lock().expect("nothing panics while it is held");
        let known = pools().iter().find(|pool| pool.matrix.shares_with(matrix)).cloned();
        let pool = known.unwrap_or_else(|| {
            let pool = Arc::new(Pool::new(py, matrix));
            pools().push(pool.clone());
            pool
        });
        let starts = of_numbers(py, matrix.spans().iter().map(|span| pool.starts[span.start]));
        let ends = of_numbers(py, matrix.spans().iter().map(|span| pool.starts[span.end]));
        (pool.columns.bind(py).clone(), starts, ends, matrix.columns())
    }
}

impl Pool {
    fn new(py: Python<'_>, matrix: &prio_core::Matrix) -> Self {
        let (words, mut columns, mut starts) = (matrix.shared_words(), Vec::new(), vec![0]);
        for word in 0..words.rows() {
            columns.extend(words.row(word).map(|column| column as i32));
            starts.push(columns.len());
        }
        let columns = PyBytes::new(py, bytemuck::cast_slice(&columns)).unbind();
        Self { matrix: matrix.clone(), columns, starts }
    }
}
