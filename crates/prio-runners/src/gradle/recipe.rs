//! Tells a project that Gradle builds.

use std::path::Path;

use crate::recipe::first_file;
use crate::{Downloads, Recipe, ToolCache, jvm};

const BUILD_FILES: [&str; 4] =
    ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const HOME: ToolCache =
    ToolCache::new("GRADLE_USER_HOME", &["~/.gradle/caches/modules-2", "~/.gradle/wrapper"]);

pub(super) fn of(folder: &Path, programs: [&str; 2]) -> Option<Recipe> {
    let build_file = first_file(folder, &BUILD_FILES)?;
    let listed_in = first_file(folder, &["gradle/libs.versions.toml"]).unwrap_or(build_file);
    let downloads = Downloads { caches: vec![HOME], listed_in: Some(listed_in) };
    Some(jvm::recipe(folder, programs, "test", downloads, |java| format!("gradle:jdk{java}")))
}
