// @ts-check
// Puts prio's sequencer into Jest's config as that is read. It orders the test files as prio says,
// and leaves all else to the sequencer that Jest would have used.
"use strict";

const { createRequire } = require("node:module");

const { guarded, interactive, isTrial, order, pluginFailed, unowned } = require("../node/exchange.cjs");
const tracing = require("../node/tracing.cjs");
const { MACHINERY } = require("./machinery.cjs");
const { environmentOf, filesOfOptions } = require("./options.cjs");
const Reporter = require("./reporter.cjs");

const WORKER = /[\\/]jest-worker[\\/]build[\\/].*Child\.js$/;
/** What would write a report, or keep the process open. */
const IN_A_TRIAL = {
  collectCoverage: false,
  json: false,
  maxWorkers: 1,
  notify: false,
  outputFile: undefined,
  testResultsProcessor: undefined,
  watch: false,
  watchAll: false,
};

/**
 * @typedef {{displayName?: {name: string}}} Project
 * @typedef {{path: string, context: {config: Project}}} Test
 * @typedef {{success: boolean, numFailedTests: number, numRuntimeErrorTestSuites: number}} Results
 * @typedef {import("./reporter.cjs").GlobalConfig & Scheduling} GlobalConfig
 * @typedef {object} Scheduling
 * @property {number} maxWorkers
 * @property {boolean} onlyFailures
 * @property {string} testSequencer
 * @property {boolean} collectCoverage
 * @property {string} coverageProvider
 * @property {object} [coverageThreshold]
 * @property {boolean} passWithNoTests
 * @property {boolean} forceExit
 * @property {boolean} watch
 * @property {boolean} watchAll
 * @property {object} [shard]
 * @property {string} [globalSetup]
 * @property {[string, object][]} [reporters]
 */

/**
 * What Jest would have used. Jest 29 tells a sequencer nothing.
 * @typedef {object} Usual
 * @property {GlobalConfig} config
 * @property {Project[]} projects All, whichever the command selects.
 * @property {any} flags
 * @property {any} Sequencer
 * @property {boolean} isUsersOwn
 * @property {NodeJS.Require} require
 */

/** @type {Usual} */
let usual;
/** In watch mode, only the first run is prio's. */
let first = true;
/** Whether the plan has left no test to run. */
let isEmptied = false;
/** @type {object | undefined} What a toolkit has called Jest with, if one has. */
let flagsOfCall;
/** @type {[any, string, unknown][]} What the end of that call puts back, since another may follow. */
const replaced = [];

class Sequencer {
  /** @param {unknown} options */
  constructor(options) {
    this.usual = new usual.Sequencer(options);
    this.shard = this.usual.shard?.bind(this.usual);
  }

  /**
   * Jest calls this between its reporters' end and the global teardown.
   * @param {Test[]} tests
   * @param {Results} results
   */
  cacheResults(tests, results) {
    guarded(() => watchEnd(results));
    if (!isTrial) this.usual.cacheResults?.(tests, results);
  }

  /** @param {Test[]} tests */
  async sort(tests) {
    const sorted = await this.usual.sort(tests);
    return usual.config.onlyFailures ? sorted : planOnce(sorted);
  }

  /** @param {Test[]} tests */
  async allFailedTests(tests) {
    return planOnce(await this.usual.allFailedTests(tests));
  }

  /** @param {string} script The one that starts Jest. */
  static attach(script) {
    const cli = createRequire(script).resolve("jest-cli");
    joinConfig(createRequire(cli).resolve("@jest/core"));
  }

  /**
   * @param {string} core The module whose `runCLI` is being called.
   * @param {object} flags
   * @returns {import("../node/library.cjs").Release}
   */
  static attachToCall(core, flags) {
    flagsOfCall = flags;
    joinConfig(core);
    return (hasThrown) => {
      for (const [owner, name, value] of replaced) owner[name] = value;
      // Before the plan it is the config that is wrong, and after it a teardown.
      if (hasThrown) unowned(first ? "loading" : "running");
    };
  }
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {Function} value
 */
function replace(owner, name, value) {
  replaced.push([owner, name, owner[name]]);
  owner[name] = value;
}

/** @param {string} core The main module of `@jest/core`. */
function joinConfig(core) {
  const requireAsJest = createRequire(core);
  const jestConfig = requireAsJest("jest-config");
  const { readConfigs } = jestConfig;
  replace(jestConfig, "readConfigs", async (/** @type {any} */ flags, /** @type {unknown[]} */ ...rest) => {
    if (flagsOfCall && flags !== flagsOfCall) return readConfigs(flags, ...rest);
    // With these flags Jest never ends, whatever the config says.
    if (isTrial) Object.assign(flags, { watch: undefined, watchAll: undefined });
    if (tracing.isWanted) guarded(() => tracing.watchProject(MACHINERY));
    const read = await readConfigs(flags, ...rest);
    if (flags.listTests || flags.collectTests || flags.showConfig) return read;
    try {
      return { ...read, globalConfig: await withSequencer(read, flags, requireAsJest) };
    } catch (error) {
      pluginFailed(error);
      return read;
    }
  });
}

/**
 * @param {{globalConfig: GlobalConfig, configs: Project[]}} read
 * @param {object} flags
 * @param {NodeJS.Require} requireAsJest
 */
async function withSequencer({ globalConfig, configs }, flags, requireAsJest) {
  const config = isTrial ? { ...globalConfig, ...IN_A_TRIAL, reporters: [] } : globalConfig;
  if (config.watch || config.watchAll) interactive();
  usual = {
    config,
    projects: configs,
    flags,
    Sequencer: await requireAsJest("jest-util").requireOrImportModule(config.testSequencer),
    isUsersOwn: !/@jest[\\/]test-sequencer[\\/]/.test(config.testSequencer),
    require: requireAsJest,
  };
  return Object.freeze({
    ...config,
    testSequencer: __filename,
    // With no test left, Jest is to write its reports and pass. The plan comes after the freezing.
    get passWithNoTests() {
      return isEmptied || config.passWithNoTests;
    },
    get coverageThreshold() {
      return isEmptied ? undefined : config.coverageThreshold;
    },
  });
}

/**
 * Tells of the failures that come after the tests.
 * @param {Results} results
 */
function watchEnd({ success, numFailedTests, numRuntimeErrorTestSuites }) {
  // A reporter's error, such as a coverage threshold.
  if (!success && numFailedTests + numRuntimeErrorTestSuites === 0) unowned("running");
  // Jest sets the tests' exit code in a later listener, so one that is set here is a teardown's.
  // A toolkit sets its own whenever it likes.
  if (usual.config.forceExit || isTrial || flagsOfCall) return;
  process.once("exit", (code) => code !== 0 && unowned("running"));
}

/**
 * The files that are also tests of a project that this run leaves out.
 * @param {Test[]} tests
 */
function filesOfOtherProjects(tests) {
  if (!usual.flags.selectProjects && !usual.flags.ignoreProjects) return [];
  const { SearchSource } = usual.require("@jest/core");
  const selected = new Set(tests.map((test) => test.context.config));
  const others = usual.projects.filter((config) => !selected.has(config));
  const searches = others.map((config) => new SearchSource({ config }));
  const files = tests.map((test) => test.path);
  return files.filter((file) => searches.some((search) => search.isTestFilePath(file)));
}

/**
 * Adds prio's reporter to the user's, or to those that Jest chooses when the user names none.
 * @param {{cut: string[]}} options
 */
function listen(options) {
  if (usual.config.reporters) {
    usual.config.reporters.push([require.resolve("./reporter.cjs"), options]);
    return;
  }
  const reporter = new Reporter(usual.config, options);
  const summary = usual.require("@jest/reporters").SummaryReporter.prototype;
  const { onRunComplete } = summary;
  /**
   * @this {unknown}
   * @param {unknown[]} results
   */
  function completeBoth(...results) {
    reporter.onRunComplete();
    return onRunComplete.apply(this, results);
  }
  replace(summary, "onTestStart", reporter.onTestStart.bind(reporter));
  replace(summary, "onTestResult", reporter.onTestResult.bind(reporter));
  replace(summary, "onRunComplete", completeBoth);
}

/** @param {Test[]} tests */
function trace(tests) {
  const { rootDir, collectCoverage, coverageProvider } = usual.config;
  const settings = tracing.tracerSettings(rootDir, collectCoverage && coverageProvider === "v8");
  const runtime = createRequire(usual.require.resolve("jest-runner")).resolve("jest-runtime");
  const worker = require.resolve("./worker.cjs");
  require("../node/tracer/realm.cjs").load(worker).start(settings, runtime);
  tracing.startInWorkers(WORKER, worker, [settings, runtime]);
  const projects = [...new Set(tests.map((test) => test.context.config))];
  process.once("exit", () => guarded(() => tracing.shareWithAll(projects.flatMap(filesOfOptions))));
}

/** @param {Test[]} tests */
async function planOnce(tests) {
  if (!first) return tests;
  first = false;
  try {
    listen({ cut: filesOfOtherProjects(tests) });
    const { selectProjects, ignoreProjects } = usual.flags;
    const kept = await order(tests, (test) => test.path, {
      project: usual.config.rootDir,
      workers: usual.config.maxWorkers,
      filtered: Boolean(usual.config.testNamePattern || usual.config.shard || selectProjects || ignoreProjects),
      ordered_by: usual.isUsersOwn ? "testSequencer" : null,
      environment: environmentOf(tests, usual.config, usual.flags),
    });
    isEmptied = kept.length === 0 && tests.length > 0;
    if (tracing.isWanted && !isEmptied) guarded(() => trace(tests));
    return kept;
  } catch (error) {
    pluginFailed(error);
    return tests;
  }
}

module.exports = Sequencer;
