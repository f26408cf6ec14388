// @ts-check
// Puts prio's sequencer into Jest's config as that is read. It orders the test files as prio says,
// and leaves all else to the sequencer that Jest would have used.
"use strict";

const { createRequire } = require("node:module");

const { guarded, isTrial, order, pluginFailed } = require("../node/exchange.cjs");
const tracing = require("../node/tracing.cjs");
const Reporter = require("./reporter.cjs");

const WORKER = /[\\/]jest-worker[\\/]build[\\/].*Child\.js$/;
const DECISIVE_OPTIONS = [
  ...["automock", "fakeTimers", "globals", "moduleNameMapper", "resolver", "setupFiles"],
  ...["setupFilesAfterEnv", "testEnvironment", "testEnvironmentOptions", "transform"],
];

/**
 * @typedef {{path: string, context: {config: object}}} Test
 * @typedef {import("./reporter.cjs").GlobalConfig & Scheduling} GlobalConfig
 * @typedef {object} Scheduling
 * @property {number} maxWorkers
 * @property {boolean} onlyFailures
 * @property {string} testSequencer
 * @property {boolean} collectCoverage
 * @property {string} coverageProvider
 * @property {string} [globalSetup]
 * @property {[string, object][]} [reporters]
 */

/**
 * What Jest would have used. Jest 29 tells a sequencer nothing.
 * @type {{config: GlobalConfig, Sequencer: any, isUsersOwn: boolean, require: NodeJS.Require}}
 */
let usual;
/** In watch mode, only the first run is prio's. */
let first = true;

class Sequencer {
  /** @param {unknown} options */
  constructor(options) {
    this.usual = new usual.Sequencer(options);
    this.shard = this.usual.shard?.bind(this.usual);
    this.cacheResults = this.usual.cacheResults?.bind(this.usual);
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
    const requireAsJest = createRequire(createRequire(cli).resolve("@jest/core"));
    const jestConfig = requireAsJest("jest-config");
    const { readConfigs } = jestConfig;
    jestConfig.readConfigs = async (/** @type {any} */ flags, /** @type {unknown[]} */ ...rest) => {
      const read = await readConfigs(flags, ...rest);
      if (flags.listTests || flags.showConfig) return read;
      try {
        return { ...read, globalConfig: await withSequencer(read.globalConfig, requireAsJest) };
      } catch (error) {
        pluginFailed(error);
        return read;
      }
    };
  }
}

/**
 * @param {GlobalConfig} config
 * @param {NodeJS.Require} requireAsJest
 */
async function withSequencer(config, requireAsJest) {
  usual = {
    config,
    Sequencer: await requireAsJest("jest-util").requireOrImportModule(config.testSequencer),
    isUsersOwn: !/@jest[\\/]test-sequencer[\\/]/.test(config.testSequencer),
    require: requireAsJest,
  };
  const maxWorkers = isTrial ? 1 : config.maxWorkers;
  return Object.freeze({ ...config, maxWorkers, testSequencer: __filename });
}

/** Adds prio's reporter to the user's, or to those that Jest chooses when the user names none. */
function listen() {
  if (usual.config.reporters) {
    usual.config.reporters.push([require.resolve("./reporter.cjs"), {}]);
    return;
  }
  const reporter = new Reporter(usual.config);
  const summary = usual.require("@jest/reporters").SummaryReporter.prototype;
  const { onRunComplete } = summary;
  summary.onTestStart = reporter.onTestStart.bind(reporter);
  summary.onTestResult = reporter.onTestResult.bind(reporter);
  summary.onRunComplete = function (/** @type {unknown[]} */ ...results) {
    reporter.onRunComplete();
    return onRunComplete.apply(this, results);
  };
}

/** @param {object[]} projects */
function trace(projects) {
  const { rootDir, collectCoverage, coverageProvider } = usual.config;
  const settings = tracing.tracerSettings(rootDir, collectCoverage && coverageProvider === "v8");
  const runtime = createRequire(usual.require.resolve("jest-runner")).resolve("jest-runtime");
  require("./worker.cjs").start(settings, runtime);
  tracing.startInWorkers(WORKER, require.resolve("./worker.cjs"), [settings, runtime]);
  const setups = [usual.config, ...projects].map((it) => Reflect.get(it, "globalSetup"));
  process.once("exit", () => guarded(() => tracing.shareWithAll([], setups)));
}

/** @param {Test[]} tests */
async function planOnce(tests) {
  if (!first) return tests;
  first = false;
  try {
    listen();
    const projects = [...new Set(tests.map((test) => test.context.config))];
    const kept = await order(tests, (test) => test.path, {
      project: usual.config.rootDir,
      workers: usual.config.maxWorkers,
      filtered: Boolean(usual.config.testNamePattern),
      ordered_by: usual.isUsersOwn ? "testSequencer" : null,
      environment: tracing.environment(projects, DECISIVE_OPTIONS),
    });
    // Jest takes an empty list for a mistake.
    if (kept.length === 0 && tests.length > 0) process.exit(0);
    if (tracing.isWanted) guarded(() => trace(projects));
    return kept;
  } catch (error) {
    pluginFailed(error);
    return tests;
  }
}

module.exports = Sequencer;
