//! What prio tells between two starts of the command.

/// What confirming does next.
#[derive(Debug)]
pub enum Progress {
    /// It runs this file quietly.
    RunningAlone {
        /// The file.
        file: String,
        /// How many tests of other files run before it, since it may need them.
        earlier_tests: usize,
    },
    /// It quietly runs these tests, which have passed since their last failure, where they failed.
    CheckingRecovery(Vec<String>),
    /// It runs the command again.
    RunningAgain {
        /// Why.
        doubt: Doubt,
        /// Whether every test runs.
        is_plain: bool,
    },
    /// It runs tests quietly to find out whether their order made them fail.
    Learning,
}

/// Why an attempt's verdict may not be the plain command's.
#[derive(Debug, Clone)]
pub enum Doubt {
    /// These tests failed, and the order may be the cause.
    Failed(Vec<String>),
    /// The command failed and no test did, which the order or the left-out tests may explain.
    NoTestFailed,
    /// These tests have passed since their last failure, but do not where they failed.
    Passed(Vec<String>),
}
