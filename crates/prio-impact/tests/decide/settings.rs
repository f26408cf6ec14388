//! Which edits to a file of settings change one tool's part of it.

use prio_impact::{Input, Use};

use crate::project::Project;

fn reaches(input: Input, path: &str, old: &str, new: &str) -> bool {
    let project = Project::empty().file(path, old).test("reader", [Use::Reads(input)]);
    project.add(path, new).selection().keeps(0)
}

fn changes_section(path: &str, old: &str, new: &str) -> bool {
    reaches(Input::Section(path.into(), "pytest".into()), path, old, new)
}

#[test]
fn a_toml_value_counts_however_it_is_spelled() {
    for old in [
        "[tool.pytest.ini_options]\nx = 1",
        "[tool]\npytest.ini_options.x = 1",
        "tool.pytest.x = 1",
        "tool = { pytest = { x = 1 } }",
        "  [ tool.'pytest' ]\nx = 1",
        "[tool.pytest_env]\nX = 1",
        "[[tool.pytest.runs]]\nx = 1",
        "[tool.pytest]\nx = [\n[0],\n[1],\n]",
        "[tool.pytest]\nx = '''\n# 1\n'''",
    ] {
        assert!(changes_section("pyproject.toml", old, &old.replace('1', "2")), "{old}");
    }
    assert!(changes_section("pyproject.toml", "", "[tool.pytest.ini_options]"));
    assert!(changes_section("pyproject.toml", "tool.pytest.x = 1", "tool.pytest.x = '1'"));
}

#[test]
fn the_layout_of_toml_and_the_values_of_other_tools_do_not_count() {
    let old = "[tool.pytest]\nx = 1\ny = 'a'\n";
    for new in [
        "tool.pytest = { y = \"a\", x = 0x1 }  # The same.",
        "[tool.pytest]\nx = 1\ny = 'a'\n[tool.ruff]\nx = 2",
        "[tool.pytest]\nx = 1\ny = 'a'\n[tool.poetry.dependencies]\npytest = '8'",
    ] {
        assert!(!changes_section("pyproject.toml", old, new), "{new}");
    }
}

#[test]
fn an_ini_file_counts_by_the_lines_of_its_section() {
    let old = "[flake8]\nx = 1\n[tool:pytest]\n# Strict.\nflags =\n    -a\n";
    for (from, to, expected) in
        [("-a", "-b", true), ("x = 1", "x = 2", false), ("Strict", "Lax", false)]
    {
        assert_eq!(changes_section("setup.cfg", old, &old.replace(from, to)), expected, "{to}");
    }
}

#[test]
fn a_file_that_does_not_parse_counts_whole() {
    assert!(changes_section("pyproject.toml", "[tool.ruff]\nx = 1", "[tool.ruff]\nx = ="));
    assert!(changes_section("pyproject.toml", "x = = 1", "x = = 2"));
    assert!(!changes_section("pyproject.toml", "x = = 1", "x = = 1"));
    assert!(changes_section("tox.ini", "[tox]\nx = 1", "[tox\nx = 1"));
    assert!(changes_section("tox.ini", "[tox]\nx = 1", "y = 2\n[tox]\nx = 1"));
}

#[test]
fn only_the_named_keys_of_json_count() {
    let old = r#"{"jest": 1, "version": 2}"#;
    for (from, to, expected) in [("1", "3", true), ("2", "3", false), ("}", "", true)] {
        let input = Input::Keys("package.json".into(), vec!["jest".into()]);
        assert_eq!(reaches(input, "package.json", old, &old.replace(from, to)), expected, "{from}");
    }
}
