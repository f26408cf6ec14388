//! No task runner caches a part of the tests as a pass of all.

use super::jest;
use crate::project::Project;

/// Turborepo runs Jest on the tests `a` and `b`, and `script` starts it.
fn under_turbo(script: &str) -> Project {
    let mut project = jest(&[("a", 0), ("b", 0)], "");
    let manifest = serde_json::json!({
        "name": "demo",
        "packageManager": "npm@10.0.0",
        "scripts": {"all": script, "test": "jest -i"},
    });
    let tasks = r#"{"tasks": {"test": {"passThroughEnv": ["LOG", "BROKEN"]}}}"#;
    project.write("package.json", manifest.to_string()).write("turbo.json", tasks);
    project.write(".gitignore", project.read(".gitignore") + ".turbo\n.prio\n");
    let quiet = ["TURBO_TELEMETRY_DISABLED=1", "TURBO_NO_UPDATE_NOTIFIER=1", "TURBO_DAEMON=false"];
    let words = ["env"].into_iter().chain(quiet).chain(["npm", "run", "all"]);
    project.runner = words.map(String::from).collect();
    project.commit();
    project
}

#[test]
#[ignore = "needs Jest"]
fn turbo_caches_no_shard_whatever_its_script_asks_for() {
    // Forcing a task also writes its cache.
    let project = under_turbo("TURBO_CACHE=local:rw turbo run test $MORE");
    let mut forced = project.line(Some(&["--shard", "1/2"]), &[]);
    assert_eq!(project.finish(forced.env("MORE", "--force")).exits(0).ran.len(), 1);
    // A whole run is not answered from the cache, and is then cached itself.
    let whole = project.run(&[]).exits(0);
    assert_eq!(whole.sorted(), ["a", "b"]);
    let plain = project.plain(&[]).exits(0);
    assert!(plain.ran.is_empty(), "{}\n{}\n{}", whole.stdout, whole.stderr, plain.stdout);
}

#[test]
#[ignore = "needs Jest"]
fn the_task_of_a_tool_that_prio_could_not_reach_runs_whole() {
    let mut project = jest(&[("a", 0), ("b", 0)], "");
    project.runner.splice(..0, ["env".into(), "NX_TASK_TARGET_PROJECT=demo".into()]);
    let run = project.run(&["--shard", "1/2"]).exits(0).says("Nx would cache a part");
    assert_eq!(run.sorted(), ["a", "b"]);

    // Here the tool caches prio's own command, as the user has asked it to.
    let mut within = project.line(Some(&["--shard", "1/2"]), &[]);
    assert_eq!(project.finish(within.env("NX_TASK_TARGET_PROJECT", "demo")).exits(0).ran.len(), 1);
}
