//! Projects under pytest that many tests start from.

use crate::project::Project;
use crate::suites::{Suite, python, python_module};

/// A committed project with these tests in `tests/test_it.py`.
pub(crate) fn with_tests(suite: Suite) -> Project {
    let project = python();
    project.write("tests/test_it.py", python_module(suite));
    project.commit();
    project
}

/// A library with a test for each of two functions, and their traces and coverage recorded.
pub(crate) fn traced(runner_args: &[&str]) -> Project {
    let project = python();
    project.write(
        "shop.py",
        "def rate():\n    return 20\n\nRATE = rate()\n\n\
         def tax(net):\n    return net * RATE // 100\n\n\
         def label(name):\n    return name.upper()\n",
    );
    for (file, name, check) in [
        ("tests/test_a.py", "tax", "shop.tax(100) == 20"),
        ("tests/test_b.py", "label", "shop.label('a') == 'A'"),
    ] {
        let test = format!("def test_{name}():\n    step('{name}')\n    assert {check}\n");
        project.write(file, format!("import shop\nfrom probe import step\n\n{test}"));
    }
    project.write("prices.json", "{}");
    project.commit();
    project.run_with(&["--coverage"], runner_args).exits(0);
    project
}

/// Records a run in which these tests of `tests/test_it.py` took so long.
pub(crate) fn record_seconds(project: &Project, tests: &[(&str, f64)]) {
    let mut cases = String::new();
    for (name, time) in tests {
        cases += &format!("<testcase classname='tests.test_it' name='test_{name}' time='{time}'/>");
    }
    project.record_cases(&cases);
}
