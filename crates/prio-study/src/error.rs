/// Why a subject cannot be studied.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The subject does not say which test detects which fault.
    #[error("a study needs to know which test detects which fault")]
    FaultsUnknown,
    /// There is no fault to find, so that every observation would be undefined.
    #[error("no suite detects a fault of any version, so there is nothing to study")]
    NothingDetected,
}
