//! The functions or the faults of a release, which several tables name.

use prio_core::{Ids, Matrix, MatrixBuilder};

use super::error::SubjectError;
use super::numbering::Numbering;
use crate::limits::{self, NAMES};

/// Adds the `id` of a `what` that must be new, and returns its number.
pub(super) fn declare(
    ids: &mut Ids,
    id: &str,
    what: &'static str,
    limit: usize,
) -> Result<usize, SubjectError> {
    let number = ids.len();
    if ids.intern(id) < number {
        return Err(SubjectError::Duplicate { what, id: id.into() });
    }
    if ids.len() > limit {
        return Err(SubjectError::TooMany { what, limit });
    }
    Ok(number)
}

/// Adds `id` to `names` if it is new, and returns its number.
pub(super) fn mention(
    names: &mut Ids,
    id: &str,
    what: &'static str,
) -> Result<usize, SubjectError> {
    let number = names.intern(id);
    limits::ensure(names.len(), NAMES, what)?;
    Ok(number)
}

/// A matrix whose columns are functions or faults, of which later tables may name more.
pub(super) struct Unfinished {
    matrix: Matrix,
    /// For each column, its number among the names.
    numbers: Vec<usize>,
}

impl Unfinished {
    /// Adds the ids of `numbering` to `names`.
    pub(super) fn new(
        by_slot: MatrixBuilder,
        rows: usize,
        numbering: Numbering,
        names: &mut Ids,
    ) -> Self {
        let mut numbers = Vec::new();
        numbering.each_id(|id| numbers.push(names.intern(id)));
        Self { matrix: numbering.finish().matrix(by_slot, rows), numbers }
    }

    /// The matrix with a column for each of `names`.
    pub(super) fn finish(self, names: &Ids) -> Matrix {
        let Self { matrix, numbers } = self;
        if numbers.iter().copied().eq(0..names.len()) {
            return matrix;
        }
        let rows = (0..matrix.rows()).map(|row| matrix.row(row).map(|column| numbers[column]));
        Matrix::from_rows(names.len(), rows).expect("the numbers came from these names")
    }
}
