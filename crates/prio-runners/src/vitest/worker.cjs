// @ts-check
// Traces a worker of Vitest. When it reports that its files are done, its own cache of modules
// says what they loaded. `realm.cjs` loads this.
"use strict";

const { existsSync } = require("node:fs");
const { sep } = require("node:path");
const process = require("node:process");
const { MessagePort } = require("node:worker_threads");

const { append } = require("../node/append.cjs");
const { before, dataOf } = require("../node/tracer/hooks.cjs");
const { Tracer } = require("../node/tracer/index.cjs");
const { nativeModules } = require("../node/tracer/native.cjs");
const { modulesOf } = require("./modules.cjs");

// Loading tinypool starts a shell, to count the processors.
const MACHINERY =
  /[\\/]((vite-node|mlly|local-pkg|pkg-types|coverage-\w+)[\\/]dist[\\/]|tinypool[\\/]dist[\\/]index)/;
/** What Vitest itself has a worker load. */
const RUNNERS_OWN = /[\\/]node_modules[\\/](vitest|@vitest|vite|vite-node|tinypool|tinyrainbow|std-env)[\\/]/;
const LONGEST_NAME = 200;
/** That of the worker's own realm. */
const globals = require("node:vm").runInThisContext("globalThis");

/**
 * @param {Tracer} tracer
 * @param {any} state The worker's.
 */
function noteModules(tracer, state) {
  const modules = modulesOf(state);
  for (const { file, isNative, isText } of modules) {
    if (isNative || isText) tracer.read(file);
    else tracer.loaded(file);
  }
  for (const { file, imports } of modules) {
    for (const imported of imports) tracer.linked(file, imported);
  }
  // Vitest does not see what a module imports that it has left to Node.
  const unlisted = [];
  for (const { file, isNative } of modules) {
    if (!isNative || RUNNERS_OWN.test(file) || file in require.cache) continue;
    if (tracer.own(file) || isFirstToLoad(file, tracer.settings.folder)) unlisted.push(file);
  }
  if (unlisted.length === 0) return;
  for (const url of nativeModules()) tracer.read(url);
}

/**
 * Asking V8 for its modules is slow. Those of a package count for all tests, so one worker does it.
 * @param {string} file
 * @param {string} folder The suite's.
 */
function isFirstToLoad(file, folder) {
  const mark = `${folder}${sep}${file.replace(/\W/g, "-").slice(-LONGEST_NAME)}.loaded`;
  if (existsSync(mark)) return false;
  append(mark, null);
  return true;
}

/** @param {unknown} message A test's own messages come this way too. */
function saysDone(message) {
  if (dataOf(message, "type") === "testfileFinished") return true;
  // Before Vitest 4, it is the answer to a task of the pool.
  return typeof dataOf(message, "taskId") === "number" && typeof dataOf(message, "usedMemory") === "number";
}

/** @param {import("../node/tracer/index.cjs").Settings} settings */
function start(settings) {
  const tracer = new Tracer(settings, MACHINERY);
  tracer.begin();
  tracer.watcher.readsVariablesForTest = (file) => !RUNNERS_OWN.test(file);
  let filesRun = 0;
  const finish = () => {
    const state = globals.__vitest_worker__;
    if (!state) return;
    noteModules(tracer, state);
    /** @type {string[]} */
    const files = state.ctx.files.map((/** @type {any} */ it) => it.filepath ?? it);
    filesRun += files.length;
    tracer.finish(files, { isAlone: filesRun === 1, checksTypes: false });
  };
  const listener = (/** @type {any[]} */ values) => {
    if (saysDone(values[0])) tracer.guarded(finish);
  };
  before(process, "send", listener);
  before(MessagePort.prototype, "postMessage", listener);
}

module.exports = { start };
