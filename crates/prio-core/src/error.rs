/// The largest cost, weight or price. Sums and products of such amounts stay finite.
pub const MAX_AMOUNT: f64 = 1e60;

/// A value that the model refuses.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A cost or a weight is below 0.
    #[error("{0} is negative")]
    Negative(f64),
    /// A cost, weight or metric is NaN, infinite or above [`MAX_AMOUNT`].
    #[error("{0:e} is not a number of at most {MAX_AMOUNT:e}")]
    OutOfRange(f64),
    /// An order holds this test twice.
    #[error("test {0} stands twice in the order")]
    RepeatedTest(usize),
    /// A number refers to something that does not exist.
    #[error("there is no {what} {index}; there are {count}")]
    #[non_exhaustive]
    Unknown {
        /// The kind of thing.
        what: &'static str,
        /// The number that was given.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// Two lists that belong together differ in length.
    #[error("expected {expected} {what}, and got {found}")]
    #[non_exhaustive]
    Length {
        /// What the list holds.
        what: &'static str,
        /// The length that fits.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
}

pub(crate) fn check_length(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

pub(crate) fn check_index(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    if index < count { Ok(()) } else { Err(Error::Unknown { what, index, count }) }
}
