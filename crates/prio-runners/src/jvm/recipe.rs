//! What a CI job needs for a project on the JVM.

use std::path::Path;

use crate::recipe::version_in;
use crate::{Check, Downloads, Recipe, Toolchain};

const JAVA: &str = "21";
/// Both tools pass a build that skips its tests, or whose framework finds none.
const SOME_TEST_RAN: Check = Check {
    title: "Fail if no test ran",
    command: "grep --recursive --quiet --include 'TEST-*.xml' --exclude-dir .prio --exclude-dir src '<testcase' .",
    needs_whole_run: true,
};

/// For a project whose build `tool` has a `wrapper` of this name, and runs its tests with `arguments`.
/// `image` gives the container that has the tool, for a version of Java.
pub(crate) fn recipe(
    folder: &Path,
    [tool, wrapper]: [&str; 2],
    arguments: &str,
    downloads: Downloads,
    image: fn(&str) -> String,
) -> Recipe {
    let version =
        version_in(folder, ".java-version", 1).filter(|it| it != "1").unwrap_or(JAVA.into());
    let mut toolchain = Toolchain::image(&image(&version));
    let inputs = vec![("distribution", "temurin".into()), ("java-version", version)];
    toolchain.action = Some(("actions/setup-java@v6", inputs));
    let program = if folder.join(wrapper).is_file() { format!("./{wrapper}") } else { tool.into() };
    let command = format!("{program} {arguments}");
    Recipe {
        toolchain,
        downloads,
        install: Vec::new(),
        command,
        tracing_flags: Some("--shadow"),
        check: Some(SOME_TEST_RAN),
    }
}
