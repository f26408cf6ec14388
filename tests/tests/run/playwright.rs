//! What is particular to Playwright.

use crate::project::sorted;
use crate::suites::playwright;

const CONFIG: &str = "module.exports = { fullyParallel: true, projects: [
  { name: 'setup', testMatch: 'login.js' },
  { name: 'wide', dependencies: ['setup'] },
  { name: 'narrow' },
] };";
const HEADER: &str = "const { test } = require('@playwright/test');
const step = (name) => test(name, ({}, { project }) =>
  require('fs').appendFileSync(process.env.LOG, `${project.name} ${name}\\n`));\n";

#[test]
#[ignore = "needs Playwright"]
fn shards_span_the_projects_and_keep_set_ups_and_serial_groups() {
    let project = playwright(&[]);
    let tests = "step('alone'); test.describe.serial('flow', () => { step('add'); step('pay') });";
    project.write("playwright.config.js", CONFIG);
    project.write("login.js", format!("{HEADER}step('login');"));
    project.write("shop.test.js", format!("{HEADER}{tests}"));
    let mut shards = Vec::new();
    for ran in project.shards(4, &[], &[]) {
        shards.push(ran.join(", ").replace("setup login, narrow", "narrow"));
    }
    let expected = [
        "narrow add, narrow pay",
        "narrow alone",
        "setup login, wide add, wide pay",
        "setup login, wide alone",
    ];
    assert_eq!(sorted(shards), expected);
    assert_eq!(project.prio(&["record", ".prio/reports", "--json"]).json()["passed"], 7);
}
