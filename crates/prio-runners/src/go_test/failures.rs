//! What a package's output shows of why it failed. Go's events only say that it did.

const FULL_DISK: [&str; 3] = ["no space left on device", "disk quota exceeded", "file too large"];

#[derive(Default)]
pub(super) struct FailureSigns {
    /// The tests came to their end, and `testing` gave its verdict of `FAIL`.
    has_verdict: bool,
    /// A test panicked in its own goroutine, which fails it and ends the others.
    pub(super) has_own_panic: bool,
    /// A race fails whichever test is running when it shows.
    has_race: bool,
    /// Go could not write a file of its own, such as the log for its cache.
    pub(super) has_full_disk: bool,
}

impl FailureSigns {
    /// Reads a line that Go puts down to a test.
    pub(super) fn read_of_test(&mut self, line: &str) {
        self.has_own_panic |= line.starts_with("panic: ") && line.contains(" [recovered");
        self.has_race |= line.starts_with("WARNING: DATA RACE");
    }

    /// Reads any other line. It may still be a test's, which Go has lost track of.
    pub(super) fn read_of_package(&mut self, line: &str) {
        self.read_of_test(line);
        self.has_verdict |= line.trim_end() == "FAIL";
        self.has_full_disk |= FULL_DISK.iter().any(|cause| line.contains(cause));
    }

    /// Whether the tests that Go says have failed are all that went wrong.
    pub(super) fn blame_tests_alone(&self) -> bool {
        (self.has_verdict || self.has_own_panic) && !self.has_race
    }
}

/// Whether `line` sums up a package that does not compile, or that `go vet` refuses.
pub(super) fn is_build_failure(line: &str) -> bool {
    let line = line.trim_end();
    line.starts_with("FAIL\t")
        && (line.ends_with("[build failed]") || line.ends_with("[setup failed]"))
}
