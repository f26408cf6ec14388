// @ts-check
// Lists Playwright's tests, follows prio's plan, and logs each result.
"use strict";

const path = require("node:path");

const exchange = require("../node/exchange.cjs");

const { ended, finished, guarded, idOf, isTrial, orderListed, pluginFailed, started } = exchange;

/**
 * @typedef {import("@playwright/test/reporter").Suite} Suite
 * @typedef {import("@playwright/test/reporter").TestCase} Test
 * @typedef {import("@playwright/test/reporter").TestRun} Run
 * @typedef {import("@playwright/test/reporter").FullConfig} Config
 */

/**
 * The suites around a test, outermost first: the root, the project, the file and the groups.
 * @param {Test | Suite} inner
 * @returns {Suite[]}
 */
const suitesOf = (inner) => (inner.parent ? [...suitesOf(inner.parent), inner.parent] : []);

/**
 * As `--test-list` takes it.
 * @param {Test | Suite} test
 */
function spell(test) {
  const [project, file, ...titles] = [...suitesOf(test), test].slice(1).map((it) => it.title);
  const parts = [project && `[${project}]`, file?.replaceAll(path.sep, "/"), ...titles];
  return parts.filter(Boolean).join(" › ");
}

/**
 * @param {Test} test
 * @param {Run} run
 */
function describe(test, run) {
  const [, , file, ...groups] = suitesOf(test);
  // In older releases only a suite's own field tells.
  const modeOf = (/** @type {Suite} */ it) => run.mode?.(it) ?? Reflect.get(it, "_parallelMode");
  const serial = [file, ...groups].find((suite) => modeOf(suite) === "serial");
  const titles = [...groups, test].map((it) => it.title).filter(Boolean);
  return {
    id: spell(test),
    file: (file.location ?? test.location).file,
    junit: `${idOf(".", file.title)}::${titles.join(" › ")}`,
    tie: serial && spell(serial),
  };
}

/**
 * The tests of the projects that set others up are Playwright's to run, wherever they are needed.
 * @param {Suite} root
 */
function ownTests(root) {
  const projects = root.suites.flatMap((suite) => suite.project() ?? []);
  const helpers = projects.flatMap((project) => [...project.dependencies, project.teardown]);
  return root.suites.filter((it) => !helpers.includes(it.title)).flatMap((it) => it.allTests());
}

/**
 * Has the files of each project start in the order of their first tests. Playwright offers no way
 * to do that, so without the field they stay as they are.
 * @param {Suite} root
 * @param {Test[]} order
 */
function sortFiles(root, order) {
  const ranks = new Map([...new Set(order.map((test) => suitesOf(test)[2]))].map((it, at) => [it, at]));
  const rank = (/** @type {Suite} */ file) => ranks.get(file) ?? ranks.size;
  for (const project of root.suites) {
    /** @type {Suite[] | undefined} */
    const files = Reflect.get(project, "_entries");
    files?.sort((a, b) => rank(a) - rank(b));
  }
}

module.exports = class Reporter {
  /** @type {Set<Test>} */
  kept = new Set();

  constructor() {
    delete process.env.PW_TEST_REPORTER;
  }

  printsToStdio() {
    return false;
  }

  /** @param {{config: Config, suite: Suite, testRun: Run}} about */
  async preprocess({ config, suite, testRun }) {
    await this.plan(config, suite, testRun).catch(pluginFailed);
  }

  /**
   * @param {Config} config
   * @param {Suite} root
   * @param {Run} run
   */
  async plan(config, root, run) {
    const tests = ownTests(root);
    this.kept = new Set(tests);
    if (isTrial) config.workers = 1;
    // `--repeat-each` lists a test several times.
    const entries = new Map(tests.map((test) => [spell(test), describe(test, run)]));
    const order = await orderListed(tests, spell, {
      project: config.configFile ? path.dirname(config.configFile) : process.cwd(),
      workers: config.workers,
      filtered: process.argv.some((word) => /^(-g|--grep|--last-failed|--only-changed)/.test(word)),
      ordered_by: null,
      by_file: false,
      tests: [...entries.values()],
    });
    this.kept = new Set(order);
    const leftOut = tests.filter((test) => !this.kept.has(test));
    // Playwright takes a run with no test for a mistake.
    const spare = order.length === 0 && leftOut.pop();
    if (spare) run.skip(spare, "prio leaves it out");
    leftOut.forEach((test) => run.exclude(test));
    sortFiles(root, order);
  }

  /** @param {Test} test */
  onTestBegin(test) {
    if (this.kept.has(test)) guarded(() => started(spell(test)));
  }

  /**
   * @param {Test} test
   * @param {import("@playwright/test/reporter").TestResult} result
   */
  onTestEnd(test, { status, retry, duration }) {
    const outcome = test.outcome();
    const willRetry = outcome === "unexpected" && retry < test.retries;
    if (!this.kept.has(test) || status === "interrupted" || willRetry) return;
    const ending = { failed: outcome === "unexpected", ran: outcome !== "skipped", retried: outcome === "flaky" };
    guarded(() => finished(spell(test), { ...ending, filtered: false, ms: duration }));
  }

  onEnd() {
    guarded(ended);
  }
};
