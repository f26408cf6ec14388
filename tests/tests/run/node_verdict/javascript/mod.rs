//! Vitest and Jest.

mod caches;
mod endings;
mod parts;
mod tracer;
mod trials;

use prio_tests::installed;

use crate::project::Project;
use crate::suites::{self, Suite};

/// Its tests need no imports, and its caches are its own. `options` go into its config.
fn vitest(suite: Suite, options: &str) -> Project {
    let project = suites::vitest(suite);
    let config =
        format!("export default {{ cacheDir: 'target', test: {{ globals: true, {options} }} }}");
    project.write("vitest.config.mjs", config);
    project
}

/// Its caches are its own. `options` go into its config.
fn jest(suite: Suite, options: &str) -> Project {
    let mut project = suites::jest(suite);
    let config =
        format!("module.exports = {{ transform: {{}}, cacheDirectory: 'target', {options} }}");
    project.write("package.json", "{}").write("jest.config.js", config);
    project.runner = vec!["node_modules/.bin/jest".into(), "--runInBand".into()];
    project
}

fn both(suite: Suite) -> [Project; 2] {
    [vitest(suite, ""), jest(suite, "")]
}

fn is_vitest(project: &Project) -> bool {
    project.runner[0].ends_with("vitest")
}

fn vitests_major() -> u32 {
    let manifest = std::fs::read(installed("node/node_modules/vitest/package.json"));
    let manifest: serde_json::Value = serde_json::from_slice(&manifest.unwrap()).unwrap();
    manifest["version"].as_str().unwrap().split('.').next().unwrap().parse().unwrap()
}

/// Vitest 2 writes its results down, and takes them for those of too old a release.
fn reads_its_cache(project: &Project) -> bool {
    !is_vitest(project) || vitests_major() >= 3
}
