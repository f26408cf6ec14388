//! `prio init`, and the recipes, which are what it prints.

use std::fs;

use prio_tests::{Sandbox, root};
use serde_json::{Value, json};

use crate::{prio, screen};

const PYTHON: (&str, &str) = (
    "pyproject.toml",
    "[project.optional-dependencies]\ndocs = ['sphinx']\ntest = ['pytest>=8']\n",
);
const VITEST: (&str, &str) =
    ("package.json", r#"{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "4"}}"#);
const NPM: (&str, &str) = ("package-lock.json", "{}");
const SOURCE: &str = "--source=https://example.com/tools/prio.git#v1";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in files {
        sandbox.write(path, text);
    }
    sandbox
}

fn pipeline(sandbox: &Sandbox, flags: &str) -> String {
    prio(sandbox, &format!("init --json {flags}")).json()["files"][1]["text"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn the_recipes_are_what_it_prints() {
    for (recipe, files, flags) in [
        ("github-actions.yml", &[PYTHON][..], "--ci=github --shards=4"),
        ("github-actions-javascript.yml", &[VITEST, NPM], "--ci=github"),
        ("gitlab-ci.yml", &[PYTHON], "--ci=gitlab --shards=4"),
    ] {
        let saved = fs::read_to_string(root().join("docs/recipes").join(recipe)).unwrap();
        assert_eq!(pipeline(&project(files), flags), saved, "{recipe}");
    }
}

#[test]
fn each_kind_of_project_gets_its_own_commands() {
    let groups = "[dependency-groups]\ndev = ['pytest']\ntests = ['Pytest-cov']\n";
    let jest = r#"{"packageManager": "pnpm@9.1.0+sha1.0", "devDependencies": {"jest": "30"}}"#;
    let workspace = r#"{"workspaces": ["packages/*"], "scripts": {"build": "b", "test": "t"}}"#;
    for (files, lines) in [
        (
            &[("pyproject.toml", groups)][..],
            "pip install --editable . --group tests|python -m pytest",
        ),
        (&[("pom.xml", ""), ("mvnw", "")], "distribution: \"temurin\"|./mvnw --batch-mode verify"),
        (
            &[("build.gradle.kts", ""), (".java-version", "17.0")],
            "java-version: \"17\"|gradle test",
        ),
        (&[("pyproject.toml", groups), ("uv.lock", "")], "uv sync --frozen --group tests|uv run"),
        (
            &[("requirements/test.txt", "\u{feff}pytest\r\n")],
            "pip install --requirement requirements/test.txt",
        ),
        (&[("pytest.ini", ""), (".python-version", "3.12.4\n")], "pip install pytest|\"3.12\""),
        (&[("package.json", jest), ("pnpm-lock.yaml", "")], "pnpm@9.1.0\n|pnpm exec jest"),
        (
            &[("package.json", workspace), ("packages/a/package.json", VITEST.1)],
            "npm run build|npm test",
        ),
        (
            &[("go.mod", ""), ("web/package.json", VITEST.1)],
            "go test ./...|vitest-web:|directory: ./web",
        ),
        (&[("Cargo.toml", "")], "cargo nextest run|--shadow --coverage"),
        (&[("CMakeLists.txt", "INCLUDE(CTest)")], "ctest --test-dir build"),
    ] {
        let text = pipeline(&project(files), "--ci=github");
        for line in lines.split('|') {
            assert!(text.contains(line), "no `{line}` in\n{text}");
        }
    }
}

#[test]
fn the_ci_system_is_told_from_the_files() {
    for (sign, ci, path) in [
        (".github/workflows/lint.yml", json!("github"), json!(".github/workflows/prio.yml")),
        (".gitlab-ci.yml", json!("gitlab"), json!(".gitlab/prio.yml")),
        ("Jenkinsfile", Value::Null, Value::Null),
    ] {
        let found = prio(&project(&[PYTHON, (sign, "")]), "init --json").json();
        assert_eq!((&found["ci"], &found["files"][1]["path"]), (&ci, &path));
    }
    assert!(
        screen(&project(&[PYTHON, ("Jenkinsfile", "")]), "init")
            .contains("no pipeline for Jenkins")
    );
    assert!(screen(&project(&[]), "init --ci=github").contains("no runner"));
}

#[test]
fn it_writes_only_when_asked_and_overwrites_nothing() {
    let sandbox = project(&[PYTHON]);
    prio(&sandbox, "init --ci=github").ok();
    assert!(prio(&sandbox, "init --ci=github --write").refused().contains("--source"));
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 1);

    sandbox.write("prio.toml", "# Ours.");
    let line = format!("init --ci=github --write {SOURCE}");
    assert!(screen(&sandbox, &line).contains("kept prio.toml"));
    assert!(
        sandbox
            .read(".github/workflows/prio.yml")
            .contains("https://example.com/tools/prio.git v1")
    );
    sandbox.write(".github/workflows/prio.yml", "# Edited.");
    prio(&sandbox, &line).ok();
    assert_eq!(
        sandbox.read("prio.toml") + &sandbox.read(".github/workflows/prio.yml"),
        "# Ours.# Edited."
    );
}

#[test]
fn a_manifest_that_cannot_be_read_is_named_with_its_line() {
    let sandbox = project(&[("pyproject.toml", "# pytest\n[é"), ("web/package.json", "{\n\n,}")]);
    let said = screen(&sandbox, "init --ci=github");
    assert!(
        said.contains("pyproject.toml, line 2") && said.contains("package.json, line 3"),
        "{said}"
    );
}

#[test]
fn a_second_try_adds_no_second_pipeline() {
    let sandbox = project(&[PYTHON]);
    let line = format!("init --ci=gitlab --write {SOURCE}");
    assert!(screen(&sandbox, &line).contains("wrote .gitlab-ci.yml"));
    assert!(screen(&sandbox, &line).contains("kept .gitlab-ci.yml"));
}

#[test]
fn every_example_in_the_config_is_a_setting() {
    let sandbox = project(&[]);
    prio(&sandbox, "init --write").ok();
    let config = sandbox.read("prio.toml");
    let lines = config.lines().filter_map(|line| line.strip_prefix("# "));
    let examples =
        Vec::from_iter(lines.filter(|line| line.contains(" = ") || line.starts_with('[')));
    assert!(examples.len() > 8);
    sandbox
        .write("prio.toml", examples.join("\n"))
        .write("a.xml", "<testsuite><testcase name='a'/></testsuite>");
    prio(&sandbox, "record a.xml").ok();
}

#[test]
fn a_projects_text_stays_out_of_the_pipelines_commands() {
    let extras = "[project.optional-dependencies]\n\"a'; touch x\" = ['pytest']\n";
    let files =
        [("pyproject.toml", extras), (".python-version", "$(touch)"), ("${{ touch }}/go.mod", "")];
    let sandbox = project(&files);
    assert!(!pipeline(&sandbox, "--ci=gitlab").contains("touch"));
    for source in
        ["https://a/b;touch", "https://a/b#--upload-pack", "prio", "https://me:secret@a/b"]
    {
        prio(&sandbox, &format!("init --source={source}")).refused();
    }
}
