//! What Vitest's and Jest's tests depend on besides the project's modules.

use std::fs;

use crate::project::{Project, Run};
use crate::suites::{jest, vitest};

const HEADER: &str = "const fs = require('node:fs');";

/// An edit to a tracked file would keep every test even if no tracer saw who uses it.
const IGNORED: &str = "node_modules\n.base\n.data\n.edition\n.env*\n.seed\n";

/// Its config and its global set-up each hand a file's text to the tests.
fn configured_vitest() -> Project {
    let project = vitest(&[]);
    let config = "import fs from 'node:fs';
        const env = { EDITION: process.env.EDITION_OF ?? fs.readFileSync('.edition', 'utf8') };
        export default { test: { globals: true, env, globalSetup: './setup.mjs' } };";
    let setup = "import fs from 'node:fs/promises';
        export default async () => { process.env.SEED = await fs.readFile('.seed', 'utf8') };";
    project.write("vitest.config.mjs", config).write("setup.mjs", setup);
    project.write(".gitignore", IGNORED).write(".edition", "1").write(".seed", "1");
    project
}

fn configured_jest() -> Project {
    let project = jest(&[]);
    let config = "process.env.EDITION =
          process.env.EDITION_OF ?? require('fs').readFileSync('.edition', 'utf8');
        module.exports = { transform: {}, globalSetup: './setup.js' };";
    let setup = "module.exports = async () => {
          process.env.SEED = await require('fs').promises.readFile('.seed', 'utf8');
        };";
    project.write("package.json", "{}").write("jest.config.js", config).write("setup.js", setup);
    project.write(".gitignore", IGNORED).write(".edition", "1").write(".seed", "1");
    project
}

fn write_test(project: &Project, name: &str, body: &str) {
    let log = format!("fs.appendFileSync(process.env.LOG, '{name}\\n');");
    let text = format!("{HEADER}\ntest('it', async () => {{ {log} {body} }});");
    project.write(&format!("tests/{name}.test.js"), text);
}

fn select_with(project: &Project, name: &str, value: &str) -> Run {
    project.finish(project.line(Some(&["--select", "--no-confirm"]), &[]).env(name, value))
}

fn files_count_for_those_that_use_them(project: Project) {
    project.write(".data/size", "1");
    project.write(".data/tree/deep/leaf", "1").write("node_modules/tiny/index.js", "exports.n = 1");
    write_test(&project, "stat", "expect((await fs.promises.stat('.data/size')).size).toBe(1)");
    write_test(&project, "stack", "expect(new Error('oops').stack).toContain('oops')");
    write_test(&project, "package", "expect(require('tiny').n).toBe(1)");
    let copy = "const to = process.env.LOG + '.copy';
        fs.cpSync('.data/tree', to, { recursive: true });
        expect(fs.readFileSync(to + '/deep/leaf', 'utf8')).toBe('1')";
    write_test(&project, "copy", copy);
    project.commit();
    project.run(&[]).exits(0);
    assert_eq!(project.selected(), [""; 0]);

    for shared in [".edition", ".seed", "node_modules/tiny/index.js"] {
        let text = project.read(shared);
        project.write(shared, format!("{text}0"));
        assert_eq!(project.selected().len(), 4, "{shared}");
        project.write(shared, text);
    }
    project.write(".data/size", "22").write(".data/tree/deep/leaf", "2");
    assert_eq!(project.selected(), ["tests/copy.test.js", "tests/stat.test.js"]);
    let plain = project.plain(&[]).exits(1);
    assert!(plain.stderr.contains("2 failed") || plain.stdout.contains("2 failed"), "{plain:#?}");
}

#[test]
#[ignore = "needs Vitest"]
fn a_file_counts_for_those_that_use_it_under_vitest() {
    files_count_for_those_that_use_them(configured_vitest());
}

#[test]
#[ignore = "needs Jest"]
fn a_file_counts_for_those_that_use_it_under_jest() {
    files_count_for_those_that_use_them(configured_jest());
}

/// `decisive` is a flag that may change a result.
fn the_environment_counts(project: Project, decisive: &str) {
    write_test(&project, "named", "expect(process.env[['SHOP', 'MODE'].join('_')]).toBeFalsy()");
    write_test(&project, "other", "");
    project.commit();
    project.run(&[]).exits(0);

    let harmless = ["--silent", "--bail=1", "tests"];
    let mut line = project.line(Some(&["--select"]), &harmless);
    assert_eq!(project.finish(line.env("UNREAD", "1")).exits(0).ran, [""; 0]);
    assert_eq!(select_with(&project, "SHOP_MODE", "shut").exits(1).ran, ["named"]);
    for (name, value) in [("EDITION_OF", "2"), ("TZ", "Pacific/Chatham")] {
        assert_eq!(select_with(&project, name, value).exits(0).count("other"), 1, "{name}");
        project.run(&["--select"]).exits(0);
    }
    assert_eq!(project.run_with(&["--select"], &[decisive]).exits(0).count("other"), 1);
}

#[test]
#[ignore = "needs Vitest"]
fn options_and_the_variables_that_are_read_count_under_vitest() {
    the_environment_counts(configured_vitest(), "--hookTimeout=99999");
}

#[test]
#[ignore = "needs Jest"]
fn options_and_the_variables_that_are_read_count_under_jest() {
    the_environment_counts(configured_jest(), "--restoreMocks");
}

#[test]
#[ignore = "needs Vitest"]
fn what_vite_and_node_load_unseen_counts_and_in_another_checkout_too() {
    let project = configured_vitest();
    project.write("tests/tsconfig.json", r#"{"extends": "../.base/ts"}"#);
    project.write(".base/ts.json", "{}");
    project.write("node_modules/tiny/package.json", r#"{"type": "module", "main": "a.js"}"#);
    project.write("node_modules/tiny/a.js", "export * from './b.js'");
    project.write("node_modules/tiny/b.js", "export const n = 1");
    write_test(&project, "package", "expect((await import('tiny')).n).toBe(1)");
    project.commit();
    project.run(&[]).exits(0);

    for path in [".base/ts.json", "node_modules/tiny/b.js"] {
        let text = project.read(path);
        project.write(path, format!("{text}\n"));
        assert_eq!(project.selected(), ["tests/package.test.js"], "{path}");
        project.write(path, text);
    }
    project.write(".env.test.local", "VITE_SHOP=shut");
    assert_eq!(project.selected(), ["tests/package.test.js"]);
    fs::remove_file(project.path().join(".env.test.local")).unwrap();

    let moved = project.path().with_extension("moved");
    fs::rename(project.path(), &moved).unwrap();
    let run = project.finish(project.line(Some(&["--select"]), &[]).current_dir(&moved));
    fs::rename(&moved, project.path()).unwrap();
    assert_eq!(run.exits(0).ran, [""; 0]);
}

#[test]
#[ignore = "needs Vitest"]
fn the_variables_behave_as_they_do_without_prio() {
    let project = configured_vitest();
    let body = "process.env.TZ = 'Asia/Tokyo';
        process.env.COUNT = 1;
        const seen = [new Date(0).getHours(), typeof process.env.COUNT];
        for (const value of [process.env, { deep: [process.env] }]) {
          try { seen.push(JSON.stringify(structuredClone(value)).includes('Tokyo')) }
          catch (error) { seen.push(error.name) }
        }
        seen.push((await import('node:process')).env === process.env);
        fs.appendFileSync(process.env.LOG, seen.join())";
    write_test(&project, "variables", body);
    assert_eq!(project.run(&[]).exits(0).ran, project.plain(&[]).exits(0).ran);
}
