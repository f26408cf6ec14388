// @ts-check
// With `--parallel`, each file is loaded by a worker, and has its own root suite. The main process only hands files out.
"use strict";

const { cpus } = require("node:os");

const { ended, finished, guarded, idOf, isTrial, orderListed, pluginFailed, started } = require("../node/exchange.cjs");

/**
 * @param {any} mocha
 * @param {any} Pool Mocha's pool of workers.
 * @param {string} project
 */
function followPlanInParallel(mocha, Pool, project) {
  if (isTrial) mocha.options.jobs = 1;
  const filtered = Boolean(mocha.options.grep);
  const workers = mocha.options.jobs ?? Math.max(1, cpus().length - 1);
  const id = (/** @type {string} */ file) => idOf(project, file);
  listenToPool(Pool, { id, workers, filtered });

  const { runAsync } = mocha._runnerClass.prototype;
  mocha._runnerClass = class Runner extends mocha._runnerClass {
    /** @param {{files: string[]}} run */
    async runAsync(run) {
      let { files } = run;
      try {
        this.on("end", () => guarded(ended));
        const tests = files.map((file) => ({ id: id(file), file }));
        files = await orderListed(files, id, { project, workers, filtered, ordered_by: null, unit: "file", tests });
      } catch (error) {
        pluginFailed(error);
      }
      return runAsync.call(this, { ...run, files });
    }
  };
}

/**
 * The pool gets all files at once and says only when one ends. It starts them in order, each as a worker falls free.
 * @param {any} Pool
 * @param {{id: (file: string) => string, workers: number, filtered: boolean}} about
 */
function listenToPool(Pool, { id, workers, filtered }) {
  const { run, terminate } = Pool.prototype;
  /** @type {string[]} */
  const waiting = [];
  /** @type {Map<string, number>} */
  const startTimes = new Map();
  let busy = 0;
  let isStopping = false;

  function startNext() {
    if (busy >= workers || isStopping) return;
    const file = waiting.shift();
    if (file === undefined) return;
    busy += 1;
    startTimes.set(file, performance.now());
    started(id(file));
  }

  /**
   * @param {string} file
   * @param {{failureCount: number, events: {eventName: string}[]}} result
   */
  function finish(file, { failureCount, events }) {
    busy -= 1;
    startNext();
    const seen = new Set(events.map((event) => event.eventName));
    const failed = failureCount > 0;
    const unfiltered = seen.has("pending") ? "skips" : "whole";
    finished(id(file), {
      failed,
      ran: failed || seen.has("pass"),
      retried: seen.has("retry"),
      // A worker does not say what `--grep` has left out.
      extent: filtered ? "cut" : unfiltered,
      ms: performance.now() - (startTimes.get(file) ?? performance.now()),
    });
  }

  /**
   * @param {string} file
   * @param {unknown} options
   */
  Pool.prototype.run = async function (file, options) {
    waiting.push(file);
    guarded(startNext);
    try {
      const result = await run.call(this, file, options);
      guarded(() => finish(file, result));
      return result;
    } catch (error) {
      // The file has not loaded or has killed its worker, unless `--bail` or Ctrl-C has stopped the pool.
      if (!isStopping) guarded(() => finish(file, { failureCount: 1, events: [] }));
      throw error;
    }
  };

  /** @param {boolean} [force] */
  Pool.prototype.terminate = function (force) {
    isStopping = true;
    return terminate.call(this, force);
  };
}

module.exports = { followPlanInParallel };
