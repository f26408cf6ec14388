// @ts-check
// Lists Playwright's tests, follows prio's plan, and logs each result.
"use strict";

const path = require("node:path");

const exchange = require("../node/exchange.cjs");

const { ended, finished, guarded, idOf, isTrial, orderListed, pluginFailed, started, unowned } = exchange;

const LEFT_OUT = "prio leaves it out";
const FILTERS = /^(-g|-G|--grep|--last-failed|--only-changed|--project|--test-list)/;
/** Playwright tells of its own `--max-failures` as an error. */
const STOPPED_EARLY = /Testing stopped early after/;

/**
 * @typedef {import("@playwright/test/reporter").Suite} Suite
 * @typedef {import("@playwright/test/reporter").TestCase} Test
 * @typedef {import("@playwright/test/reporter").TestRun} Run
 * @typedef {import("@playwright/test/reporter").FullConfig} Config
 * @typedef {import("@playwright/test/reporter").FullProject} Project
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
 * The suite whose tests Playwright runs with this one, in order and in one worker. That is the file,
 * unless the test is declared parallel.
 * @param {Test} test
 */
function groupOf(test) {
  const suites = suitesOf(test);
  // Only a suite's own field tells a mode that was declared from one that was inherited.
  const modeOf = (/** @type {Suite} */ it) => Reflect.get(it, "_parallelMode");
  if (!suites.some((it) => modeOf(it) === "parallel")) return suites[2];
  return suites.find((it) => modeOf(it) === "serial" || modeOf(it) === "default");
}

/** @param {Test} test */
function describe(test) {
  const [, , file, ...groups] = suitesOf(test);
  const group = groupOf(test);
  const titles = [...groups, test].map((it) => it.title).filter(Boolean);
  return {
    id: spell(test),
    file: (file.location ?? test.location).file,
    junit: `${idOf(".", file.title)}::${titles.join(" › ")}`,
    tie: group && spell(group),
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
 * The names of the projects that set `project` up or tear it down, at any remove.
 * @param {Project | undefined} project
 * @param {Project[]} all
 */
function helpersOf(project, all) {
  const found = new Set([project]);
  for (const needy of found) {
    const names = [...(needy?.dependencies ?? []), needy?.teardown];
    for (const helper of all.filter((it) => names.includes(it.name))) found.add(helper);
  }
  found.delete(project);
  return [...found].map((it) => it?.name);
}

/**
 * The tests of the helper projects whose results are this run's to record. Each shard runs the
 * helpers that it needs, and only one may report them: the one with the first test that needs them.
 * @param {Suite} root
 * @param {Set<Test>} kept
 */
function helperTests(root, kept) {
  const projects = root.suites.flatMap((suite) => suite.project() ?? []);
  const own = new Set(ownTests(root));
  /** @type {Map<string | undefined, boolean>} */
  const isOurs = new Map();
  for (const suite of root.suites) {
    const [first] = suite.allTests();
    if (!own.has(first)) continue;
    for (const name of helpersOf(suite.project(), projects)) {
      if (!isOurs.has(name)) isOurs.set(name, isTrial || kept.has(first));
    }
  }
  return root.suites.filter((it) => isOurs.get(it.title)).flatMap((it) => it.allTests());
}

/**
 * Playwright takes a run with no test for a mistake, so one stays, skipped and with no set-up.
 * @param {Test} test
 * @param {Run} run
 */
function keepAsSpare(test, run) {
  run.skip(test, LEFT_OUT);
  const project = Reflect.get(suitesOf(test)[1], "_fullProject");
  if (project) Object.assign(project, { deps: [], teardown: undefined });
}

/**
 * Does what `TestRun.skip` does, which is closed by now. Without the method the test runs.
 * @param {Test} test
 */
function skipLate(test) {
  Reflect.get(test, "_applyPlanAnnotation")?.call(test, { type: "skip", description: LEFT_OUT });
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

/**
 * Playwright fails a test whose snapshot it had to write, and does not retry it.
 * @param {import("@playwright/test/reporter").TestError[]} errors
 */
function wroteSnapshot(errors) {
  return errors.some(({ message = "" }) => /snapshot doesn't exist.*writing actual/.test(message));
}

module.exports = class Reporter {
  /** @type {Set<Test>} The tests whose results are logged. */
  kept = new Set();
  /** @type {Set<Test>} Those of them that the plan has put in order. */
  planned = new Set();
  hasBegunPlan = false;
  /** @type {Test[]} Those that are left out only once Playwright has divided its shards. */
  toSkip = [];
  /** Whether the files are loaded, and no test has begun. An error is then one of loading. */
  isLoading = false;

  constructor() {
    delete process.env.PW_TEST_REPORTER;
  }

  printsToStdio() {
    return false;
  }

  /** @param {{config: Config, suite: Suite, testRun: Run}} about */
  async preprocess({ config, suite, testRun }) {
    this.isLoading = true;
    await this.plan(config, suite, testRun).catch(pluginFailed);
  }

  /**
   * @param {Config} config
   * @param {Suite} root
   * @param {Run} run
   */
  async plan(config, root, run) {
    const tests = ownTests(root);
    this.kept = this.planned = new Set(tests);
    if (isTrial) config.workers = 1;
    // Playwright divides its own shards after this, by the order and the number of the tests that
    // are not skipped. A trial names its tests.
    const isSharded = Boolean(config.shard) && !isTrial;
    if (config.shard && isTrial) run.skipSharding();
    // `--repeat-each` lists a test several times.
    const entries = new Map(tests.map((test) => [spell(test), describe(test)]));
    const order = await orderListed(tests, spell, {
      project: config.configFile ? path.dirname(config.configFile) : process.cwd(),
      workers: config.workers,
      filtered: isSharded || process.argv.some((word) => FILTERS.test(word)),
      ordered_by: isSharded ? "--shard" : null,
      unit: "test",
      tests: [...entries.values()],
    });
    this.planned = new Set(order);
    this.kept = new Set([...order, ...helperTests(root, this.planned)]);
    const leftOut = tests.filter((test) => !this.planned.has(test));
    if (isSharded) {
      this.toSkip = leftOut;
      return;
    }
    const spare = order.length === 0 && leftOut.pop();
    if (spare) keepAsSpare(spare, run);
    leftOut.forEach((test) => run.exclude(test));
    sortFiles(root, order);
  }

  /**
   * @param {Test} test
   * @param {import("@playwright/test/reporter").TestResult} result
   */
  onTestBegin(test, { retry }) {
    this.hasBegunPlan ||= this.planned.has(test);
    if (this.kept.has(test) && retry === 0) guarded(() => started(spell(test)));
  }

  /**
   * @param {Config} _config
   * @param {Suite} root It is empty if the run has failed before any test.
   */
  onBegin(_config, root) {
    guarded(() => (this.isLoading &&= root.suites.length === 0));
    guarded(() => this.toSkip.forEach(skipLate));
  }

  /** @param {import("@playwright/test/reporter").TestError} error */
  onError({ message = "" }) {
    if (!STOPPED_EARLY.test(message)) guarded(() => unowned(this.isLoading ? "loading" : "running"));
  }

  /**
   * @param {Test} test
   * @param {import("@playwright/test/reporter").TestResult} result
   */
  onTestEnd(test, result) {
    guarded(() => this.log(test, result));
  }

  /**
   * @param {Test} test
   * @param {import("@playwright/test/reporter").TestResult} result
   */
  log(test, { status, retry, duration, errors }) {
    const outcome = test.outcome();
    const failed = outcome === "unexpected";
    if (status === "interrupted" || (failed && retry < test.retries && !wroteSnapshot(errors))) return;
    // Now that the snapshot is there, any second try would pass.
    if (failed && wroteSnapshot(errors)) unowned("loading");
    // A set-up that fails before any planned test has begun fails in any order.
    if (failed && !this.hasBegunPlan) unowned("loading");
    if (this.kept.has(test)) {
      const ending = { failed, ran: outcome !== "skipped", retried: outcome === "flaky" };
      finished(spell(test), { ...ending, extent: "whole", ms: duration });
    } else if (failed) {
      unowned("running");
    }
  }

  onEnd() {
    guarded(ended);
  }
};
