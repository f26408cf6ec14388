// @ts-check
// Traces a worker of Vitest. When it reports that its files are done, its own cache of modules
// says what they loaded.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { MessagePort } = require("node:worker_threads");

const { Tracer } = require("../node/tracer/index.cjs");
const { before } = require("../node/tracer/watch.cjs");

// Loading tinypool starts a shell, to count the processors.
const MACHINERY =
  /[\\/]((vite-node|mlly|local-pkg|pkg-types|coverage-\w+)[\\/]dist[\\/]|tinypool[\\/]dist[\\/]index)/;
const { readdirSync } = fs;

/**
 * The modules that a worker or a runner has evaluated.
 * @param {any} holder
 * @returns {{file: string, imports: string[], isNative: boolean, isText: boolean}[]}
 */
function modulesOf(holder) {
  /** @type {Map<string, any>} Before Vitest 4 it is the `moduleCache`. */
  const modules = holder.evaluatedModules?.idToModuleMap ?? holder.moduleCache;
  const fileOf = (/** @type {string} */ id) => id.replace(/^mock:|\?.*/g, "");
  return [...modules].filter(([id]) => path.isAbsolute(fileOf(id))).map(([id, it]) => ({
    file: fileOf(id),
    imports: [...(it.imports ?? [])].map(fileOf),
    isNative: Boolean(it.meta ? it.meta.externalize : it.evaluated && it.code === undefined),
    isText: /[?&](raw|url|inline|worker|sharedworker)\b/.test(id),
  }));
}

/**
 * What a built file that Node loads by itself may import.
 * @param {string} folder
 * @returns {string[]}
 */
function scriptsIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const full = path.join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : scriptsIn(full);
    return /\.([cm]?js|json)$/.test(entry.name) ? [full] : [];
  });
}

/** @param {import("../node/tracer/index.cjs").Settings} settings */
function start(settings) {
  const tracer = new Tracer(settings, MACHINERY);
  let filesRun = 0;
  const finish = () => {
    const state = Reflect.get(globalThis, "__vitest_worker__");
    if (!state) return;
    const modules = modulesOf(state).filter(({ file }) => tracer.own(file));
    for (const { file, isNative, isText } of modules) {
      if (isNative) scriptsIn(path.dirname(file)).forEach((it) => tracer.read(it));
      if (isNative || isText) tracer.read(file);
      else tracer.loaded(file);
    }
    modules.forEach(({ file, imports }) => imports.forEach((it) => tracer.linked(file, it)));
    /** @type {string[]} */
    const files = state.ctx.files.map((/** @type {any} */ it) => it.filepath ?? it);
    filesRun += files.length;
    tracer.finish(files, { isAlone: filesRun === 1, checksTypes: false });
  };
  const listener = (/** @type {any[]} */ [message]) => {
    // Before Vitest 4, it is the answer to a task of the pool.
    const isDone = message?.type === "testfileFinished" || (message?.taskId >= 0 && "result" in message);
    if (isDone) tracer.guarded(finish);
  };
  before(process, "send", listener);
  before(MessagePort.prototype, "postMessage", listener);
}

module.exports = { modulesOf, start };
