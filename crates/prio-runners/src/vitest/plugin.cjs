// @ts-check
// Joins Vitest as its own reporters start, and orders its test files as prio says. A --reporter
// would displace those of the config, and Vite may refuse a file from outside the project.
"use strict";

const Module = require("node:module");
const os = require("node:os");
const { pathToFileURL } = require("node:url");

const { guarded, idOf, interactive, isTrial, order, pluginFailed, unowned } = require("../node/exchange.cjs");
const tracing = require("../node/tracing.cjs");
const { modulesOf } = require("./modules.cjs");
const { environmentOf, filesOfOptions } = require("./options.cjs");
const Reporter = require("./reporter.cjs");
const trial = require("./trial.cjs");

/**
 * @typedef {import("vitest/node").Vitest} Vitest
 * @typedef {import("vitest/node").TestSpecification} Specification
 */

const VERBS_THAT_RUN_NO_TESTS = ["bench", "init", "list"];
const WORKER = /[\\/](vitest[\\/]dist[\\/]workers[\\/](forks|threads)|tinypool[\\/]dist[\\/].*)\.js$/;
const MACHINERY =
  /node_modules[\\/](vitest|vite-node|@vitest[\\/][\w-]+)[\\/]|[\\/]vite[\\/]dist[\\/]node[\\/]module-runner/;
/** The fields by which a specification picks tests within its file. */
const FILTERS = ["testIds", "testLines", "testNamePattern", "testTagsFilter"];

/** @param {string} script The one that starts Vitest. */
function attach(script) {
  if (VERBS_THAT_RUN_NO_TESTS.includes(process.argv[2])) return;
  if (isTrial) trial.editFlags();
  if (tracing.isWanted) guarded(() => tracing.watchProject(MACHINERY));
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
  if (isTrial) trial.editConfig(vitest);
  if (config.watch || config.ui || config.inspect || config.inspectBrk) interactive();
  watchSetups(vitest);
  const reporter = new Reporter(vitest);
  Reflect.get(vitest, "reporters").push(reporter);
  if (tracing.isWanted) guarded(() => trace(vitest));
  const Usual = config.sequence.sequencer;
  const usersOwn = Usual.name === "BaseSequencer" ? null : "sequence.sequencer";
  /** @type {(PromiseLike<Specification[]> | Specification[])[]} */
  const pools = [];
  /** @type {Promise<Specification[]> | undefined} */
  let planned;
  let isAsked = false;

  async function planPools() {
    // Before Vitest 4, each pool has its files sorted apart, and all ask at once.
    await new Promise(setImmediate);
    isAsked = true;
    const all = (await Promise.all(pools)).flat();
    return plan(all, vitest, reporter, usersOwn).catch((error) => {
      pluginFailed(error);
      return all;
    });
  }

  config.sequence.sequencer = class {
    usual = new Usual(vitest);
    shard = this.usual.shard?.bind(this.usual);

    /** @param {Specification[]} specifications */
    async sort(specifications) {
      const sorting = this.usual.sort(specifications);
      if (reporter.isOver || isAsked) return sorting;
      pools.push(sorting);
      planned ??= planPools();
      const [kept, own] = await Promise.all([planned, sorting]);
      const inPool = new Set(own);
      return kept.filter((it) => inPool.has(it));
    }
  };
}

/**
 * Tells of a global set-up or teardown that throws. Vitest tells no reporter.
 * @param {any} vitest
 */
function watchSetups(vitest) {
  watchMethod(vitest, "initializeGlobalSetup");
  const projects = new Set([...vitest.projects, vitest.coreWorkspaceProject]);
  for (const project of projects) {
    watchMethod(project, project?._teardownGlobalSetup ? "_teardownGlobalSetup" : "teardownGlobalSetup");
  }
}

/**
 * @param {any} owner
 * @param {string} name
 */
function watchMethod(owner, name) {
  const method = owner?.[name];
  if (!method) return;
  owner[name] = async (/** @type {unknown[]} */ ...values) => {
    try {
      return await method.apply(owner, values);
    } catch (error) {
      unowned("running");
      throw error;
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
    const setups = all.filter((it) => it.runner).flatMap((it) => modulesOf(it.runner));
    tracing.shareWithAll([...all.flatMap(filesOfOptions), ...setups.map((it) => it.file)]);
  };
  const onEnd = () => guarded(share);
  Reflect.get(vitest, "reporters").push({ onFinished: onEnd, onTestRunEnd: onEnd });
}

// Before Vitest 2.1, a specification is a pair of project and file.
const projectOf = (/** @type {Specification} */ it) => it.project ?? Reflect.get(it, 0);
const fileOf = (/** @type {Specification} */ it) => it.moduleId ?? Reflect.get(it, 1);
/** @param {unknown} value */
const isSet = (value) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/**
 * The files whose last failure, by Vitest's own cache, was in a project that this run leaves out.
 * @param {Specification[]} specifications
 * @param {any} vitest
 */
function failuresElsewhere(specifications, { cache, config, projects }) {
  if (!isSet(config.project)) return [];
  const selected = projects.map((/** @type {any} */ it) => it.config.name ?? "");
  const results = cache.results ?? cache._results;
  /** @type {string[]} Vitest 5 keeps them by project, and the others by `project:file`. */
  const keys = [...(results?.projects ?? results?.cache ?? []).keys()];
  const names = new Set(results?.projects ? keys : keys.map((key) => key.slice(0, key.lastIndexOf(":"))));
  const others = [...names].filter((name) => !selected.includes(name));
  /** @param {string} file */
  function hasFailed(file) {
    return others.some((name) => cache.getFileTestResults(`${name}:${idOf(config.root, file)}`)?.failed);
  }
  return specifications.map(fileOf).filter(hasFailed);
}

/**
 * @param {Specification[]} specifications
 * @param {any} vitest
 */
function environment(specifications, vitest) {
  const runs = [];
  for (const specification of specifications) {
    const project = projectOf(specification);
    runs.push({ file: fileOf(specification), name: project.config.name ?? "", project });
  }
  return environmentOf(runs, vitest);
}

/**
 * @param {Specification[]} specifications
 * @param {Vitest} vitest
 * @param {Reporter} reporter
 * @param {string | null} orderedBy
 */
async function plan(specifications, vitest, reporter, orderedBy) {
  const { config } = vitest;
  const hasFilter = (/** @type {object} */ it) => FILTERS.some((key) => isSet(Reflect.get(it, key)));
  reporter.isFiltered = isSet(config.tagsFilter) || [config, ...specifications].some(hasFilter);
  reporter.failedElsewhere = new Set(failuresElsewhere(specifications, vitest));
  const cores = os.availableParallelism?.() ?? os.cpus().length;
  const kept = await order(specifications, fileOf, {
    project: config.root,
    workers: Number(config.maxWorkers) || Math.max(cores - 1, 1),
    filtered: reporter.isFiltered || isSet(config.project) || isSet(config.shard),
    ordered_by: orderedBy,
    environment: environment(specifications, vitest),
  });
  if (kept.length === 0 && specifications.length > 0) {
    // Vitest is to write its reports and pass.
    config.passWithNoTests = true;
    Reflect.deleteProperty(config.coverage, "thresholds");
  }
  return kept;
}

module.exports = { attach };
