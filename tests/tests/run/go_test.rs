//! What is particular to `go test`.

use crate::project::{Project, sorted};
use crate::suites::go_module;

const LOG: &str = r#"
func log(t *testing.T, place string) {
	file, _ := os.OpenFile(os.Getenv("LOG"), os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(place + " " + t.Name() + "\n")
}
"#;

/// Tests that log their package and name, and then run their statements.
pub(crate) fn write_tests(project: &Project, package: &str, imports: &str, tests: &[(&str, &str)]) {
    let mut text = format!("package {package}\nimport (\"os\"; \"testing\"; {imports})\n{LOG}");
    for (name, code) in tests {
        text += &format!("func Test{name}(t *testing.T) {{ log(t, \"{package}\"); {code} }}\n");
    }
    project.write(&format!("{package}/it_test.go"), text);
}

/// The lines of an output, sorted and without their times.
fn lines(text: &str) -> Vec<String> {
    let timeless = text.replace(|c: char| c.is_ascii_digit(), "");
    sorted(timeless.lines().map(String::from).collect())
}

#[test]
#[ignore = "needs Go"]
fn the_output_is_that_of_go_itself() {
    let project = go_module();
    let fails = r#"t.Log("before"); t.Run("sub", func(t *testing.T) { t.Error("wrong") })"#;
    write_tests(&project, "a", "", &[("Logs", r#"t.Log("quiet")"#), ("Fails", fails)]);
    write_tests(
        &project,
        "b",
        r#""fmt""#,
        &[("Prints", r#"fmt.Println("hi")"#), ("Skips", "t.Skip()")],
    );
    project.write("c/c.go", "package c\n");
    for flags in [&[][..], &["-v"], &["-run", "Logs|Skips"]] {
        let plain = project.plain(flags);
        let run = project.run_with(&[], flags).exits(plain.code.unwrap());
        assert_eq!(lines(&run.stdout), lines(&plain.stdout), "{flags:?}");
    }
}

#[test]
#[ignore = "needs Go"]
fn shards_split_a_package_though_another_has_tests_of_the_same_names() {
    let project = go_module();
    write_tests(&project, "a", "", &[("One", ""), ("Two", ""), ("Three", "")]);
    write_tests(&project, "b", "", &[("One", ""), ("Two", "")]);
    let ran = project.shards(3, &[], &["-skip", "Three"]);
    assert!(ran.iter().all(|tests| !tests.is_empty()), "{ran:?}");
    assert_eq!(sorted(ran.concat()), ["a TestOne", "a TestTwo", "b TestOne", "b TestTwo"]);
}

#[test]
#[ignore = "needs Go"]
fn a_selection_follows_imports_embedded_files_and_test_data() {
    let project = go_module();
    let base = "package base\nimport _ \"embed\"\n//go:embed name.txt\nvar Name string\n";
    project.write("base/base.go", base).write("base/name.txt", "one");
    project.write("lib/lib.go", "package lib\nimport \"demo/base\"\nvar Name = base.Name\n");
    write_tests(&project, "a", r#""demo/lib""#, &[("It", r#"if lib.Name == "" { t.Fail() }"#)]);
    write_tests(&project, "b", "", &[("It", r#"os.ReadFile("testdata/in.json")"#)]);
    project.write("b/testdata/in.json", "1").write("README.md", "Demo");
    project.commit();
    assert_eq!(project.run(&["--select"]).exits(0).ran.len(), 2);
    for (path, text, expected) in [
        ("README.md", "More", &[][..]),
        ("base/name.txt", "two", &["a TestIt"]),
        ("base/new.go", "package base\n", &["a TestIt"]),
        ("b/testdata/in.json", "2", &["b TestIt"]),
        ("go.mod", "module demo\n\ngo 1.20\n", &["a TestIt", "b TestIt"]),
    ] {
        project.write(path, text);
        assert_eq!(project.run(&["--select"]).exits(0).sorted(), expected, "{path}");
    }
    project.write("base/new.go", "package base\nvar broken int = \"\"\n");
    for _ in 0..2 {
        project.run(&["--select"]).exits(1);
    }
}
