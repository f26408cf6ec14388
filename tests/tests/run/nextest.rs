//! What is particular to cargo-nextest.

use crate::suites::{cargo_package, nextest};

#[test]
#[ignore = "needs nextest 0.9.116"]
fn the_users_filters_profile_and_report_still_work() {
    let project = nextest(&[("a1", 0), ("a2", 0), ("a3", 0), ("b1", 0)]);
    let config = "[profile.base.junit]\npath = 'mine.xml'\n[profile.ci]\ninherits = 'base'\n\
                  default-filter = 'not test(a3)'\n";
    project.write(".config/nextest.toml", config);
    let args = ["-P", "ci", "-E", "test(a)"];
    assert_eq!(project.shards(2, &[], &args), [["a1"], ["a2"]]);
    project.run_with(&[], &args).says("recorded 2 tests");
    assert!(project.read("target/nextest/ci/mine.xml").contains("\"a2\""));
}

#[test]
#[ignore = "needs nextest"]
fn a_large_suite_keeps_its_order_through_the_buckets() {
    let names: Vec<String> =
        (0..900).map(|number| format!("some::module::test_{number:03}")).collect();
    let project = nextest(&names.iter().map(|name| (name.as_str(), 0)).collect::<Vec<_>>());
    let mut cases = String::new();
    for (at, name) in names.iter().enumerate() {
        cases += &format!("<testcase classname='demo::suite' name='{name}' time='{}'/>", 1000 - at);
    }
    project.record_cases(&cases);
    let ran = project.run(&["--budget", "50%"]).exits(0).ran;
    assert!((500..700).contains(&ran.len()));
    for (at, name) in ran.iter().enumerate() {
        let rank = names.iter().rev().position(|it| it == name).unwrap();
        assert!(at.abs_diff(rank) <= if at < 100 { 0 } else { 6 }, "{name} ran as {at}");
    }
}

#[test]
#[ignore = "needs nextest 0.9.116"]
fn coverage_selects_the_tests_that_reach_a_change_even_through_a_binary() {
    let project = cargo_package();
    project.write("src/main.rs", "fn main() {\n    assert_eq!(demo::half(4), 2);\n}\n").write(
        "src/lib.rs",
        "pub fn double(n: u32) -> u32 {\n    n * 2\n}\n\npub fn half(n: u32) -> u32 {\n    n / 2\n}\n",
    );
    project.write(
        "tests/it.rs",
        r#"#[test]
fn doubles() {
    assert_eq!(demo::double(2), 4);
}

#[test]
fn starts() {
    assert!(std::process::Command::new(env!("CARGO_BIN_EXE_demo")).status().unwrap().success());
}
"#,
    );
    project.commit();
    project.run(&["--coverage"]).exits(0);
    assert_eq!(project.finish(project.command("git").args(["status", "--short"])).stdout, "");
    project.edit("src/lib.rs", "n / 2", "n / 3");
    let run = project.run(&["--select"]).exits(100).says("ran 1 test; left out 1 not selected");
    assert!(!run.stderr.contains("doubles"), "{}", run.stderr);
}

#[test]
#[ignore = "needs nextest"]
fn a_retry_is_flaky_and_a_compile_error_is_told_once() {
    let project = cargo_package();
    // Only the first try can make the folder, and so fails.
    let test = r#"#[test]
fn x() {
    assert!(std::fs::create_dir(std::env::var("LOG").unwrap() + ".tried").is_err());
}"#;
    project.write("src/lib.rs", test);
    project.run_with(&[], &["--retries", "1"]).exits(0);
    assert_eq!(project.record_of("demo x")["flaky"], true);
    project.write("src/lib.rs", "#[cfg(test)] compile_error!(\"no\");");
    assert_eq!(
        project.run(&[]).exits(101).stderr.matches("could not compile `demo` (lib test)").count(),
        1
    );
}

#[test]
#[ignore = "needs nextest"]
fn plain_cargo_test_runs_unchanged_and_hears_of_nextest() {
    let mut project = cargo_package();
    project.write("src/lib.rs", "#[test]\nfn fails() { panic!() }\n");
    project.runner = ["cargo", "test", "--offline", "--lib"].map(String::from).into();
    let run = project.run(&[]).exits(101).says("cargo nextest run");
    assert!(run.stdout.contains("test fails ... FAILED"), "{}", run.stdout);
    assert_eq!(run.stderr.matches("prio: ").count(), 1, "{}", run.stderr);
}
