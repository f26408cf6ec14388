//! Which test files a runner may leave unloaded.

use prio_impact::{Use, WholeFile};

use crate::project::{Project, enters};

/// Two files of one test each, which enters its function of `app.py`.
fn project() -> Project {
    let mut project = Project::empty()
        .file("app.py", "RATE = 0\ndef a(): return 1\ndef b(): return 2\n")
        .file("data.csv", "1");
    for (id, line) in [("test_a.py::test", 2), ("test_b.py::test", 3)] {
        let path = id.trim_end_matches("::test");
        project = project
            .file(path, "import app\ndef test(): pass\n")
            .test(id, [Use::Within(path.into()), enters(path, 2), enters("app.py", line)]);
        project.observed.whole_files.insert(path.into(), WholeFile::new(path, [id]));
    }
    project
}

fn with_an_untraced_test(project: &mut Project) {
    let whole = WholeFile::new("test_a.py", ["test_a.py::test", "test_a.py::failed"]);
    project.observed.whole_files.insert("test_a.py".into(), whole);
}

#[test]
fn a_file_stays_unloaded_only_if_loading_it_would_change_nothing() {
    let declared = project().with(|project| project.config.run_everything.push("data.csv"));
    let acts = "import sys\nsys.path.append('x')\n";
    for (case, project, expected) in [
        ("no edit", project(), "test_a.py test_b.py"),
        ("a reached test", project().edit("app.py", "return 1", "return 3"), "test_b.py"),
        ("a new test", project().edit("test_a.py", "pass", "pass\ndef test2(): 1"), "test_b.py"),
        ("a test without a trace", project().with(with_an_untraced_test), "test_b.py"),
        ("a file that acts as it loads", project().file("test_a.py", acts), "test_b.py"),
        (
            "a test that always runs",
            project().with(|project| project.config.always_run.push("test_a.py::test")),
            "test_b.py",
        ),
        ("code that runs on import", project().edit("app.py", "RATE = 0", "RATE = 1"), ""),
        ("a cause of keeping all", declared.edit("data.csv", "1", "2"), ""),
    ] {
        let decisions = project.decisions();
        let files = Vec::from_iter(decisions.files_to_leave_unloaded().files.keys().cloned());
        assert_eq!(files.join(" "), expected, "{case}");
    }
}

#[test]
fn a_runner_is_told_the_unloaded_tests_and_the_edited_sources() {
    let decisions = project().edit("app.py", "return 1", "return 3").decisions();
    assert_eq!(
        serde_json::to_string(decisions.files_to_leave_unloaded()).unwrap(),
        r#"{"files":{"test_b.py":["test_b.py::test"]},"edited":["app.py"]}"#
    );
}
