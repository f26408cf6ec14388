//! nextest's flags, by what prio does with them.

/// The flags of `nextest run` that `nextest list` refuses, by whether they take a value.
pub(super) const RUN_OPTIONS: &[&str] = &[
    "-j",
    "--jobs",
    "--test-threads",
    "-R",
    "--rerun",
    "--retries",
    "--flaky-result",
    "--max-fail",
    "--debugger",
    "--tracer",
    "--no-tests",
    "--stress-count",
    "--stress-duration",
    "--failure-output",
    "--success-output",
    "--status-level",
    "--final-status-level",
    "--show-progress",
    "--max-progress-running",
    "--message-format",
    "--message-format-version",
    "--cargo-message-format",
];
pub(super) const RUN_SWITCHES: &[&str] = &[
    "--fail-fast",
    "--ff",
    "--no-fail-fast",
    "--nff",
    "--no-capture",
    "--nocapture",
    "--no-output-indent",
    "--hide-progress-bar",
    "--no-input-handler",
];
pub(super) const RUN_NO_TESTS: &[&str] = &["--no-run", "--help", "-h"];
pub(super) const NO_CAPTURE: &[&str] = &["--no-capture", "--nocapture"];
pub(super) const THREAD_OPTIONS: &[&str] = &["-j", "--jobs", "--test-threads"];
/// The listing must unpack an archive elsewhere, or the run refuses the folder that it has filled.
pub(super) const EXTRACTION_OPTIONS: &[&str] = &["--extract-to"];
pub(super) const EXTRACTION_SWITCHES: &[&str] =
    &["--extract-overwrite", "--persist-extract-tempdir"];
/// nextest joins filtersets with "or", so prio's take the place of the user's, which the listing
/// has applied already. A partition by count would change under them.
pub(super) const FILTERS: &[&str] =
    &["-E", "--filterset", "--filter-expr", "--partition", "--no-tests"];
/// The flags that nextest passes on to cargo, and that choose among crates and features.
pub(super) const CHOOSING_OPTIONS: &[&str] = &[
    "-p",
    "--package",
    "--exclude",
    "--bin",
    "--example",
    "--test",
    "--bench",
    "-F",
    "--features",
    "--target-dir",
    "--manifest-path",
];
pub(super) const CHOOSING_SWITCHES: &[&str] = &[
    "--workspace",
    "--all",
    "--lib",
    "--bins",
    "--examples",
    "--tests",
    "--benches",
    "--all-targets",
    "--all-features",
    "--no-default-features",
    "--frozen",
    "--locked",
    "--offline",
    "--ignore-rust-version",
];
/// Those that say how to compile them.
pub(super) const COMPILING_OPTIONS: &[&str] = &["--cargo-profile", "--target", "--config", "-Z"];
pub(super) const COMPILING_SWITCHES: &[&str] = &["-r", "--release"];
/// With these nextest builds nothing.
pub(super) const REUSING_OPTIONS: &[&str] = &["--archive-file", "--binaries-metadata"];
