//! `prio init`, and the recipes, which are what it prints.

use std::fs;

use prio_tests::{Sandbox, root};
use serde_json::{Value, json};

use crate::{prio, screen};

pub(crate) const PYTHON: (&str, &str) = (
    "pyproject.toml",
    "[project.optional-dependencies]\ndocs = ['sphinx']\ntest = ['pytest>=8']\n",
);
const VITEST: (&str, &str) =
    ("package.json", r#"{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "4"}}"#);
const NPM: (&str, &str) = ("package-lock.json", "{}");
const SOURCE: &str = "--source=https://example.com/tools/prio.git#v1";

pub(crate) fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in files {
        sandbox.write(path, text);
    }
    sandbox
}

pub(crate) fn pipeline(sandbox: &Sandbox, flags: &str) -> String {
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
        ("github-actions-bucket.yml", &[PYTHON], "--ci=github --shards=4 --remote=s3://b/p"),
        ("gitlab-ci.yml", &[PYTHON], "--ci=gitlab --shards=4"),
        ("gitlab-ci-bucket.yml", &[PYTHON], "--ci=gitlab --shards=4 --remote=s3://b/p"),
    ] {
        let saved = fs::read_to_string(root().join("docs/recipes").join(recipe)).unwrap();
        assert_eq!(pipeline(&project(files), flags), saved, "{recipe}");
    }
}

#[test]
fn each_kind_of_project_gets_its_own_commands() {
    let groups = "[dependency-groups]\ndev = ['pytest']\ntests = ['Pytest-cov']\n";
    let jest = r#"{"packageManager": "pnpm@9.1.0+sha1.0", "devDependencies": {"jest": "30"}}"#;
    let workspace = r#"{"workspaces": ["packages/*"], "scripts": {"build": "b"}}"#;
    let options = "option(P_BUILD_TESTS \"\" OFF)\noption(P_BUILD_FUZZ_TESTS \"\")\n\
        option(SKIP_TESTS \"\")\n# option(BUILD_TESTS \"\")\nenable_testing()";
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
        (&[("CMakeLists.txt", "INCLUDE(CTest)")], "ctest --test-dir build|--no-tests=error"),
        (&[("CMakeLists.txt", options)], "cmake -B build -DP_BUILD_TESTS=ON\n"),
        (&[("pom.xml", "")], "verify -DfailIfNoTests|~/.m2/repository"),
        (&[("pom.xml", "<module>a</module>")], "verify\n|Fail if no test ran"),
        (&[("package.json", r#"{"devDependencies": {"mocha": "11"}}"#)], "mocha --fail-zero"),
        (&[("a/go.mod", ""), ("a/go.sum", "")], "hashFiles('a/go.sum')|go list -test"),
        (
            &[VITEST, ("yarn.lock", ""), (".yarnrc.yml", ""), (".nvmrc", "26")],
            "install --global --force corepack|yarn install --immutable|~/.yarn/berry/cache",
        ),
        (&[VITEST, ("yarn.lock", "")], "yarn install --frozen-lockfile|~/.cache/yarn"),
    ] {
        let text = pipeline(&project(files), "--ci=github");
        for line in lines.split('|') {
            assert!(text.contains(line), "no `{line}` in\n{text}");
        }
    }
}

/// The folder and command of each suite that is found.
fn suites(files: &[(&str, &str)]) -> Vec<String> {
    let found = prio(&project(files), "init --json").json();
    let mut suites = Vec::new();
    for suite in found["suites"].as_array().unwrap() {
        let folder = suite["folder"].as_str().unwrap_or(".");
        suites.push(format!("{folder}: {}", suite["command"].as_str().unwrap()));
    }
    suites
}

#[test]
fn a_workspace_has_the_packages_that_its_globs_name() {
    let each = Some(".: npm test --workspaces --if-present");
    for (manifest, package, expected) in [
        (json!({"workspaces": ["apps/*"]}), "apps/web", each),
        (json!({"workspaces": {"packages": ["./apps/web/"]}}), "apps/web", each),
        (json!({"workspaces": ["{apps,libs}/**"]}), "libs/a/@b c", each),
        (json!({"workspaces": ["apps/*"]}), "apps/web/deep", None),
        (json!({"workspaces": ["apps/*"]}), "packages/web", None),
        (json!({"workspaces": ["apps/*", "!apps/old/**"]}), "apps/old", None),
        (json!({"workspaces": ["**"]}), "apps/node_modules/web", None),
        (json!({"workspaces": ["a/*"], "scripts": {"test": "eslint"}}), "a/b", each),
        (
            json!({"workspaces": ["a/*"], "scripts": {"test": "turbo test"}}),
            "a/b",
            Some(".: npm test"),
        ),
    ] {
        let package = format!("{package}/package.json");
        let found = suites(&[("package.json", &manifest.to_string()), (&package, VITEST.1)]);
        assert_eq!(found, Vec::from_iter(expected), "{manifest}");
    }

    let pnpm = ("pnpm-workspace.yaml", "packages:\n- apps/* # Ours.\n- '!**/old'\n");
    let found = suites(&[pnpm, ("apps/web/package.json", VITEST.1)]);
    assert_eq!(found, [".: pnpm --recursive test"]);
    assert_eq!(suites(&[pnpm, ("apps/old/package.json", VITEST.1)]), [""; 0]);
}

#[test]
fn a_go_module_with_code_and_no_tests_is_no_suite() {
    let tools = [("tools/go.mod", ""), ("tools/main.go", "")];
    let api = [("api/go.mod", ""), ("api/main.go", ""), ("api/a/a_test.go", "")];
    assert_eq!(suites(&[&tools[..], &api].concat()), ["api: go test ./..."]);
}

#[test]
fn doctests_run_once_and_only_where_there_is_a_library() {
    let workspace = "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/old']";
    let workspace = ("Cargo.toml", workspace);
    for (files, expected) in [
        (&[("Cargo.toml", ""), ("src/lib.rs", "")][..], true),
        (&[("Cargo.toml", ""), ("src/main.rs", "")], false),
        (&[("Cargo.toml", "[lib]\ncrate-type = ['cdylib']"), ("src/lib.rs", "")], false),
        (&[workspace, ("crates/a/Cargo.toml", "[lib]\npath = 'a.rs'")], true),
        (&[workspace, ("crates/old/Cargo.toml", "[lib]")], false),
    ] {
        let text = pipeline(&project(files), "--ci=github --shards=2");
        let step = "if: ${{ matrix.shard == 1 }}\n        run: cargo test --workspace --doc";
        assert_eq!(text.contains(step), expected, "{files:?}");
    }
}

#[test]
fn a_remote_goes_into_the_config_and_the_store_out_of_the_pipeline() {
    let sandbox = project(&[PYTHON, ("prio.toml", "[severity]\n'*' = 2\n")]);
    let folder = r#"/mnt/"a" ${{ b }}"#;
    sandbox.prio(&["init", "--write", "--remote", folder]).ok();
    let config: toml::Table = sandbox.read("prio.toml").parse().unwrap();
    assert_eq!(config["remote"].as_str(), Some(folder));
    assert!(config.contains_key("severity"));

    for (ci, sign_of_the_store) in [("github", "step: share"), ("gitlab", "history.db")] {
        let flags = format!("--ci={ci} --shards=2");
        assert!(pipeline(&project(&[PYTHON]), &flags).contains(sign_of_the_store));
        assert!(!pipeline(&sandbox, &flags).contains(sign_of_the_store));
    }
    assert!(prio(&sandbox, "init --remote=s3://other").refused().contains("another remote"));
    for remote in ["s3://key:secret@b", "az://b?sig=secret", "ftp://b", "s3://", ""] {
        prio(&project(&[]), &format!("init --remote={remote}")).refused();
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
