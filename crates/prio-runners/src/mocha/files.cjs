// @ts-check
// The root suite, by file. A member is a test or a suite that lies directly in it.
"use strict";

const { idOf } = require("../node/exchange.cjs");

/**
 * @typedef {object} TestFile
 * @property {string} id
 * @property {string} path
 * @property {any[]} members
 * @property {number} picked How many of its tests are to run.
 * @property {boolean} isCut Whether a filter may have left out others.
 */

/**
 * The files that have a test to run, in the order of their loading. Those of `--file` prepare for all the others,
 * so they are not up to the plan.
 * @param {any} runner
 * @param {any} root
 * @param {{project: string, loaded: string[], setups: string[]}} paths
 * @returns {TestFile[]}
 */
function filesOf(runner, root, { project, loaded, setups }) {
  const hasOnly = root.hasOnly();
  /** @type {Map<string, TestFile>} */
  const files = new Map();
  for (const path of loaded) {
    if (setups.includes(path)) continue;
    files.set(path, { id: idOf(project, path), path, members: [], picked: 0, isCut: hasOnly });
  }
  for (const member of [...root.tests, ...root.suites]) {
    const tests = testsOf(member);
    // The `exports` interface gives its suites no file.
    const file = files.get(member.file ?? tests[0]?.file);
    if (!file) continue;
    const picked = runner.grepTotal({ eachTest: tests.forEach.bind(tests) });
    file.members.push(member);
    file.picked += picked;
    if (picked < tests.length) file.isCut = true;
  }
  return [...files.values()].filter((file) => file.picked > 0);
}

/** @param {any} member */
function testsOf(member) {
  if (member.type === "test") return [member];
  /** @type {any[]} */
  const tests = [];
  member.eachTest((/** @type {any} */ test) => tests.push(test));
  return tests;
}

/**
 * Puts the members in the plan's order, after those of no listed file. Mocha still runs the root's tests before its suites.
 * @param {any} root
 * @param {TestFile[]} listed
 * @param {TestFile[]} planned
 */
function arrange(root, listed, planned) {
  const listedMembers = new Set(listed.flatMap((file) => file.members));
  const unlisted = [...root.tests, ...root.suites].filter((member) => !listedMembers.has(member));
  const isAllLeftOut = listed.length > 0 && planned.length === 0;
  const members = isAllLeftOut ? [] : [...unlisted, ...planned.flatMap((file) => file.members)];
  root.tests = members.filter((member) => member.type === "test");
  root.suites = members.filter((member) => member.type !== "test");
}

module.exports = { arrange, filesOf };
