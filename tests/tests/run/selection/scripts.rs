//! Selection under Vitest and Jest.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use super::scenarios::{check_each, is_named, write_scenarios};
use crate::project::Project;
use crate::suites::{jest, vitest};

const TSCONFIG: &str = r#"{"compilerOptions": {"module": "commonjs", "target": "es2020",
  "esModuleInterop": true, "jsx": "react", "jsxFactory": "h", "types": [], "lib": ["es2020"]}}"#;

fn typed_vitest() -> Project {
    let mut project = vitest(&[]);
    let config =
        "export default { resolve: { alias: { '@': __dirname } }, test: { globals: true } }";
    project.write("vitest.config.mjs", config).write("tsconfig.json", TSCONFIG);
    project.runner.pop();
    project
}

fn typed_jest(checks_types: bool) -> Project {
    let project = jest(&[]);
    let options = if checks_types { "{}" } else { "{ isolatedModules: true, diagnostics: false }" };
    let config = format!(
        "module.exports = {{ transform: {{ '\\\\.tsx?$': ['ts-jest', {options}] }}, cache: false,
          moduleNameMapper: {{ '^@/(.*)': '<rootDir>/$1' }} }}"
    );
    project.write("jest.config.js", config).write("tsconfig.json", TSCONFIG);
    project.write("package.json", "{}");
    project
}

/// The plain runner is the judge of what each edit in `scripts.txt` breaks.
fn each_edit_selects_what_it_breaks(project: Project, json_flag: &str) {
    let scenarios = write_scenarios(&project, include_str!("scripts.txt"));
    project.commit();
    project.run(&[]).exits(0);
    let all = project.recorded_ids();
    let always = project.selected();
    assert_eq!(always, ["program/kept.test.ts"]);
    check_each(&project, &scenarios, &all, &always);

    project.plain(&[json_flag, "--outputFile", &project.scratch_file("report.json")]).exits(1);
    let report: Value = serde_json::from_str(&project.scratch.read("report.json")).unwrap();
    for file in report["testResults"].as_array().unwrap() {
        let name = file["name"].as_str().unwrap();
        assert_eq!(file["status"] == "failed", is_named(name, &["/fails"]), "{file:#}");
    }
}

#[test]
#[ignore = "needs Vitest"]
fn each_kind_of_edit_under_vitest() {
    each_edit_selects_what_it_breaks(typed_vitest(), "--reporter=json");
}

#[test]
#[ignore = "needs Jest"]
fn each_kind_of_edit_under_jest() {
    each_edit_selects_what_it_breaks(typed_jest(false), "--json");
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn a_snapshot_counts_for_its_test() {
    for project in [vitest(&[("other", 0)]), jest(&[("other", 0)])] {
        let test = "test('it', () => expect(7).toMatchSnapshot());";
        let is_vitest = project.runner[0].ends_with("vitest");
        let header = if is_vitest { "import { expect, test } from 'vitest';" } else { "" };
        project.write("a.test.js", format!("{header}{test}"));
        project.plain(&["-u"]).exits(0);
        project.run(&[]).exits(0);
        assert_eq!(project.selected(), [""; 0]);
        project.edit("__snapshots__/a.test.js.snap", "`7`", "`8`");
        assert_eq!(project.run(&["--select"]).exits(1).ran, [""; 0]);
    }
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn coverage_traces_by_function() {
    for project in [typed_vitest(), typed_jest(false)] {
        let code = "function small() { return 1 }\nfunction large() { return 2 }\n\
                    export function pick(n: number) { return n > 9 ? large() : small() }\n";
        project.write("app.ts", code);
        for (file, n) in [("small.test.ts", 1), ("large.test.ts", 10)] {
            let test = format!("import {{ pick }} from './app'; test('', () => {{ pick({n}) }})");
            project.write(file, test);
        }
        project.run(&["--coverage"]).exits(0);
        project.edit("app.ts", "return 2", "return 3");
        assert_eq!(project.selected(), ["large.test.ts"]);
    }
}

#[test]
#[ignore = "needs Jest"]
fn types_count_where_jest_checks_them() {
    let project = typed_jest(true);
    project.write("types.ts", "export type Size = 'small' | 'large';\n").write(
        "app.ts",
        "import { Size } from './types';\nexport const fit = (size: Size) => size;\nexport const one = 1;",
    );
    for (name, code) in [("fit", "fit('large')"), ("one", "one")] {
        let header = format!("import {{ {name} }} from './app'; declare const test: any;");
        project
            .write(&format!("{name}.test.ts"), format!("{header}\ntest('', () => {{ {code} }})"));
    }
    project.run(&[]).exits(0);
    project.edit("types.ts", " | 'large'", "");
    assert_eq!(project.selected(), ["fit.test.ts"]);
    project.run(&["--select"]).exits(1);
}

#[test]
#[ignore = "needs Vitest"]
fn an_edit_to_one_package_of_a_workspace_reaches_the_tests_of_another() {
    let mut project = vitest(&[]);
    project.write("package.json", r#"{"workspaces": ["core", "app"]}"#);
    project.write("core/index.js", "export const one = () => 1;\nexport const two = () => 2;\n");
    for (package, source, name) in
        [("core", ".", "one"), ("app", "core", "one"), ("app", "core", "two")]
    {
        let manifest = format!(
            r#"{{"name": "{package}", "type": "module", "main": "index.js", "scripts": {{"test": "vitest run"}}}}"#
        );
        let test = format!(
            "import fs from 'node:fs'; import {{ test }} from 'vitest'; import {{ {name} }} from '{source}';
             test('', () => fs.appendFileSync(process.env.LOG, `{package} ${{{name}()}}\\n`))"
        );
        project.write(&format!("{package}/package.json"), manifest);
        project.write(&format!("{package}/{name}.test.js"), test);
    }
    fs::create_dir(project.path().join("app/node_modules")).unwrap();
    symlink("../../core", project.path().join("app/node_modules/core")).unwrap();
    project.runner = ["npm", "test", "--workspaces"].map(String::from).into();
    project.commit();
    assert_eq!(project.run(&[]).exits(0).ran.len(), 3);
    project.edit("core/index.js", "2", "3");
    // The test of `core` is there to show that the module still loads.
    assert_eq!(project.run(&["--select"]).exits(0).ran, ["core 1", "app 3"]);
    project.commit();
    let assessed = project.prio(&["assess", "selection", "--json", "--scope", "vitest:app"]).json();
    assert_eq!(assessed["commits"][0]["tests"], 1);
    // What it installs would reach every test.
    project.write("package-lock.json", "{}");
    project.commit();
    let assessed = project.prio(&["assess", "selection", "--json", "--scope", "vitest:app"]).json();
    assert_eq!(assessed["commits"][0]["tests"], 2);
}
