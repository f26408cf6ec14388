//! What nextest's traces take from the build, beside the functions that each test ran.

use crate::project::{Project, Run};
use crate::suites::cargo_package;

const LIB: &str = r#"pub const SAMPLE: &str = include_str!("sample.rs");

pub fn limit() -> u32 {
    if cfg!(feature = "wide") { 20 } else { 10 }
}
"#;
const TESTS: &str = r#"#[test]
fn limit() {
    assert_eq!(demo::limit(), 10);
}

#[test]
fn sample() {
    assert!(demo::SAMPLE.contains("good"));
}

#[test]
fn region() {
    assert!(std::env::var("SHOP_REGION").is_err());
}

#[test]
fn example() {
    let program = std::env::current_exe().unwrap().with_file_name("../examples/hello");
    assert_eq!(std::process::Command::new(program).output().unwrap().stdout, b"good");
}
"#;

fn select_with(project: &Project, name: &str, value: &str) -> Run {
    project.finish(project.line(Some(&["--select"]), &[]).env(name, value))
}

#[test]
#[ignore = "needs nextest 0.9.116"]
fn a_test_depends_on_the_features_embedded_files_examples_and_variables() {
    let project = cargo_package();
    project.write("Cargo.toml", project.read("Cargo.toml") + "[features]\nwide = []\n");
    project
        .write("src/lib.rs", LIB)
        .write("src/sample.rs", "// good\n")
        .write("tests/it.rs", TESTS);
    project.write("examples/hello.rs", "fn main() {\n    print!(\"good\");\n}\n");
    project.commit();
    project.run(&["--coverage"]).exits(0);
    select_with(&project, "UNREAD", "1").exits(0).says("left out 4");
    select_with(&project, "SHOP_REGION", "eu").exits(100).says("left out 3");

    // The test that has just failed runs once more.
    project.edit("examples/hello.rs", "good", "evil");
    project.plain(&[]).exits(100);
    project.run(&["--select"]).exits(100).says("left out 2");
    project.edit("examples/hello.rs", "evil", "good");
    project.run(&["--select"]).exits(0);

    project.edit("src/sample.rs", "good", "evil");
    project.run(&["--select"]).exits(100);
    project.edit("src/sample.rs", "evil", "good");
    project.run(&["--select"]).exits(0);

    project.run_with(&["--select"], &["--features", "wide"]).exits(100).says("their features");
}
