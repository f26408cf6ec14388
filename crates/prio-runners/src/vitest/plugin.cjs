// @ts-check
// Joins Vitest as its own reporters start, and orders its test files as prio says. A --reporter
// would displace those of the config, and Vite may refuse a file from outside the project.
"use strict";

const Module = require("node:module");
const os = require("node:os");
const { pathToFileURL } = require("node:url");

const { guarded, isTrial, order, pluginFailed } = require("../node/exchange.cjs");
const tracing = require("../node/tracing.cjs");
const Reporter = require("./reporter.cjs");
const { modulesOf } = require("./worker.cjs");

/**
 * @typedef {import("vitest/node").Vitest} Vitest
 * @typedef {import("vitest/node").TestSpecification} Specification
 */

const VERBS_THAT_RUN_NO_TESTS = ["bench", "init", "list"];
const WORKER = /[\\/](vitest[\\/]dist[\\/]workers[\\/](forks|threads)|tinypool[\\/]dist[\\/].*)\.js$/;
const DECISIVE_OPTIONS = ["environment", "globals", "isolate", "mode", "pool", "setupFiles", "testTimeout"];

/** @param {string} script The one that starts Vitest. */
function attach(script) {
  if (VERBS_THAT_RUN_NO_TESTS.includes(process.argv[2])) return;
  // Node starts the script through this function, so that a preload can make it wait.
  const { runMain } = Module;
  Module.runMain = (...main) => {
    const hooked = hookReporters(script).catch(pluginFailed);
    hooked.then(() => setImmediate(() => runMain(...main)));
  };
}

/** @param {string} script */
async function hookReporters(script) {
  const load = (/** @type {string} */ name) =>
    import(pathToFileURL(Module.createRequire(script).resolve(name)).href);
  const builtIn =
    (await load("vitest/node")).ReportersMap ?? (await load("vitest/reporters")).ReportersMap;
  let hasJoined = false;
  for (const { prototype } of Object.values(builtIn)) {
    const { onInit } = prototype;
    prototype.onInit = function (/** @type {Vitest} */ vitest) {
      if (!hasJoined) guarded(() => join(vitest));
      hasJoined = true;
      return onInit?.call(this, vitest);
    };
  }
}

/** @param {Vitest} vitest */
function join(vitest) {
  const { config } = vitest;
  if (isTrial) {
    const serial = { fileParallelism: false, maxWorkers: 1, minWorkers: 1 };
    [vitest, ...vitest.projects].forEach((it) => Object.assign(it.config, serial));
  }
  const reporter = new Reporter(vitest);
  Reflect.get(vitest, "reporters").push(reporter);
  if (tracing.isWanted) guarded(() => trace(vitest));
  const Usual = config.sequence.sequencer;
  config.sequence.sequencer = class {
    usual = new Usual(vitest);
    shard = this.usual.shard?.bind(this.usual);

    /** @param {Specification[]} specifications */
    async sort(specifications) {
      const sorted = await this.usual.sort(specifications);
      if (reporter.isOver) return sorted;
      const usersOwn = Usual.name === "BaseSequencer" ? null : "sequence.sequencer";
      return plan(sorted, vitest, usersOwn).catch((error) => {
        pluginFailed(error);
        return sorted;
      });
    }
  };
}

/** @param {Vitest} vitest */
function trace(vitest) {
  const { root, coverage } = vitest.config;
  const settings = tracing.tracerSettings(root, coverage.enabled && coverage.provider !== "istanbul");
  tracing.startInWorkers(WORKER, require.resolve("./worker.cjs"), [settings]);
  const share = () => {
    /** @type {any[]} */
    const all = [vitest, ...vitest.projects];
    const configs = all.map((it) => (it.vite ?? it.server).config);
    const setups = all.filter((it) => it.runner).flatMap((it) => modulesOf(it.runner));
    const files = configs.flatMap((it) => [it.configFile, ...it.configFileDependencies]);
    tracing.shareWithAll(files, setups.map((it) => it.file));
  };
  const onEnd = () => guarded(share);
  Reflect.get(vitest, "reporters").push({ onFinished: onEnd, onTestRunEnd: onEnd });
}

/**
 * @param {Specification[]} specifications
 * @param {Vitest} vitest
 * @param {string | null} orderedBy
 */
async function plan(specifications, { config, projects }, orderedBy) {
  // Before Vitest 2.1, a specification is a pair of project and file.
  const fileOf = (/** @type {Specification} */ it) => it.moduleId ?? Reflect.get(it, 1);
  const cores = os.availableParallelism?.() ?? os.cpus().length;
  const kept = await order(specifications, fileOf, {
    project: config.root,
    workers: Number(config.maxWorkers) || Math.max(cores - 1, 1),
    filtered: Boolean(config.testNamePattern),
    ordered_by: orderedBy,
    environment: tracing.environment(projects.map((it) => it.config), DECISIVE_OPTIONS),
  });
  if (kept.length === 0 && specifications.length > 0) config.passWithNoTests = true;
  return kept;
}

module.exports = { attach };
