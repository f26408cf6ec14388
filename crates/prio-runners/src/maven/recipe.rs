//! Tells a project that Maven builds.

use std::path::Path;

use crate::recipe::{first_file, text_of};
use crate::{Downloads, Recipe, ToolCache, jvm};

const REPOSITORY: ToolCache = ToolCache {
    folders: &["~/.m2/repository", "~/.m2/wrapper"],
    variable: "MAVEN_OPTS",
    before_folder: "$MAVEN_OPTS -Dmaven.repo.local=",
};

pub(super) fn of(folder: &Path, programs: [&str; 2]) -> Option<Recipe> {
    let pom = first_file(folder, &["pom.xml"])?;
    let text = text_of(folder, &pom);
    // The flag would fail each module, and each of Surefire and Failsafe, that has no test of its own.
    let arguments = if text.contains("<module>") || text.contains("failsafe") {
        "--batch-mode verify"
    } else {
        "--batch-mode verify -DfailIfNoTests"
    };
    let downloads = Downloads { caches: vec![REPOSITORY], listed_in: Some(pom) };
    Some(jvm::recipe(folder, programs, arguments, downloads, image))
}

fn image(java: &str) -> String {
    format!("maven:3-eclipse-temurin-{java}")
}
