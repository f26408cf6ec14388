// @ts-check
// Orders Jest's test files as prio says. All else goes to the sequencer that Jest would have used.

import { createRequire } from "node:module";
import path from "node:path";
import { parseArgs } from "node:util";

import { order } from "./exchange.cjs";
import Reporter from "./jest-reporter.cjs";

const requireHere = createRequire(import.meta.url);
const core = Object.keys(requireHere.cache).find((file) => /@jest[\\/]core[\\/]/.test(file));
/** Finds the very modules that the running Jest has loaded. */
const requireAsJest = createRequire(core ?? process.argv[1]);

/** The file of the sequencer in the user's config, which prio's flag hides from Jest. */
async function configuredSequencer() {
  const options = { config: { type: /** @type {const} */ ("string"), short: "c" } };
  const flag = parseArgs({ options, strict: false }).values.config;
  const read = await requireAsJest("jest-config").readInitialOptions?.(flag);
  if (!read?.config.testSequencer) return null;
  const folder = read.configPath ? path.dirname(read.configPath) : process.cwd();
  const rootDir = path.resolve(folder, read.config.rootDir ?? ".");
  return requireAsJest("jest-resolve").resolveSequencer(undefined, {
    filePath: read.config.testSequencer.replace("<rootDir>", rootDir),
    requireResolveFunction: requireAsJest.resolve,
    rootDir,
  });
}

const configured = await configuredSequencer();
const Usual = configured
  ? await requireAsJest("jest-util").requireOrImportModule(configured)
  : createRequire(requireAsJest.resolve("jest-config"))("@jest/test-sequencer").default;

/**
 * @typedef {{path: string}} Test
 * @typedef {import("./jest-reporter.cjs").GlobalConfig & Scheduling} GlobalConfig
 * @typedef {{maxWorkers: number, onlyFailures: boolean, reporters?: [string, object][]}} Scheduling
 */

/**
 * Adds prio's reporter to the user's. --reporters would replace them, and the config is frozen.
 * @param {GlobalConfig} config
 */
function listen(config) {
  if (config.reporters) {
    config.reporters.push([requireHere.resolve("./jest-reporter.cjs"), {}]);
    return;
  }
  const reporter = new Reporter(config);
  const summary = requireAsJest("@jest/reporters").SummaryReporter.prototype;
  summary.onTestResult = reporter.onTestResult.bind(reporter);
}

/** In watch mode, only the first run is prio's. */
let first = true;

export default class Sequencer {
  /** @param {{globalConfig: GlobalConfig}} options */
  constructor(options) {
    this.usual = new Usual(options);
    this.config = options.globalConfig;
    this.shard = this.usual.shard?.bind(this.usual);
    this.cacheResults = this.usual.cacheResults.bind(this.usual);
  }

  /** @param {Test[]} tests */
  async sort(tests) {
    const sorted = await this.usual.sort(tests);
    return this.config.onlyFailures ? sorted : this.plan(sorted);
  }

  /** @param {Test[]} tests */
  async allFailedTests(tests) {
    return this.plan(await this.usual.allFailedTests(tests));
  }

  /** @param {Test[]} tests */
  async plan(tests) {
    if (!first) return tests;
    first = false;
    listen(this.config);
    const kept = await order(tests, (test) => test.path, {
      project: this.config.rootDir,
      workers: this.config.maxWorkers,
      ordered_by: configured && "testSequencer",
    });
    // Jest takes an empty list for a mistake.
    if (kept.length === 0 && tests.length > 0) process.exit(0);
    return kept;
  }
}
