//! What a CI job needs for a project on the JVM.

use std::path::Path;

use crate::recipe::version_in;
use crate::{Recipe, Toolchain};

const JAVA: &str = "21";

/// For a project whose build `tool` has a `wrapper` of this name, and runs its tests with `arguments`.
/// `image` gives the container that has the tool, for a version of Java.
pub(crate) fn recipe(
    folder: &Path,
    [tool, wrapper]: [&str; 2],
    arguments: &str,
    image: fn(&str) -> String,
) -> Recipe {
    let version =
        version_in(folder, ".java-version", 1).filter(|it| it != "1").unwrap_or(JAVA.into());
    let mut toolchain = Toolchain::image(&image(&version));
    let inputs = vec![("distribution", "temurin".into()), ("java-version", version)];
    toolchain.action = Some(("actions/setup-java@v4", inputs));
    let program = if folder.join(wrapper).is_file() { format!("./{wrapper}") } else { tool.into() };
    let command = format!("{program} {arguments}");
    Recipe { toolchain, install: Vec::new(), command, tracing_flags: Some("--shadow") }
}
