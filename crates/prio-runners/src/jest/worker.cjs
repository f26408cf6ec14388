// @ts-check
// Traces the test files that Jest runs in this process. Each has a runtime of its own, which has
// every module transformed that it loads. `realm.cjs` loads this.
"use strict";

const { before } = require("../node/tracer/hooks.cjs");
const { Tracer } = require("../node/tracer/index.cjs");
const { MACHINERY } = require("./machinery.cjs");

const TRANSFORMS = ["transform", "transformAsync", "transformJson"];
const RESOLVES = ["resolveModule", "resolveModuleAsync", "resolveStubModuleName", "resolveStubModuleNameAsync"];

/**
 * ts-jest fails a file on an error in its types, unless it is told not to.
 * @param {{transform: [string, string, any][]}} config
 */
function checksTypes(config) {
  const isOff = (/** @type {any} */ it) => it?.diagnostics === false || it?.isolatedModules;
  return config.transform.some(([, file, options]) => /[\\/]ts-jest[\\/]/.test(file) && !isOff(options));
}

/**
 * @param {any} resolver It serves many test files.
 * @param {Tracer} tracer
 */
function hearImports(resolver, tracer) {
  for (const name of RESOLVES) {
    // Jest 27 lacks the async ones.
    if (!resolver[name]) continue;
    const resolve = resolver[name].bind(resolver);
    resolver[name] = (/** @type {string} */ from, /** @type {unknown[]} */ ...rest) => {
      const found = resolve(from, ...rest);
      const note = (/** @type {unknown} */ file) => tracer.guarded(() => tracer.linked(from, file));
      if (found?.then) found.then(note, () => {});
      else note(found);
      return found;
    };
  }
}

/**
 * @param {import("../node/tracer/index.cjs").Settings} settings
 * @param {string} runtimeFile
 */
function start(settings, runtimeFile) {
  const runtime = require(runtimeFile);
  const tracer = new Tracer(settings, MACHINERY);
  const { watcher } = tracer;
  const heard = new WeakSet();
  /** @type {Set<unknown>} The modules of all test files so far. Jest's own are not transformed. */
  const transformed = new Set();
  watcher.runsInTests = (file) => transformed.has(file);

  /** @param {any[]} values */
  function noteModule(values) {
    transformed.add(values[0]);
    tracer.guarded(() => tracer.loaded(values[0]));
  }

  /** @param {string} file */
  function readsForTest(file) {
    return transformed.has(file) || watcher.isProjects(file);
  }

  runtime.default = class extends runtime.default {
    #finish;

    /** @param {any[]} values */
    constructor(...values) {
      super(...values);
      const [config, environment, resolver, transformer, , , file] = values;
      tracer.begin();
      tracer.guarded(() => {
        if (!heard.has(resolver)) hearImports(resolver, tracer);
        heard.add(resolver);
        for (const name of TRANSFORMS) before(transformer, name, noteModule);
        const { process } = environment.global;
        process.env = watcher.watchCopyOfVariables(process.env, readsForTest);
      });
      this.#finish = () => tracer.finish([file], { isAlone: true, checksTypes: checksTypes(config) });
    }

    teardown() {
      tracer.guarded(this.#finish);
      this.#finish = () => {};
      watcher.test = null;
      return super.teardown();
    }
  };
}

module.exports = { start };
