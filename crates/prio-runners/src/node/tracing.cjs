// @ts-check
// The runner's own process's part in tracing: it has the workers traced, and says what all tests
// depend on.
"use strict";

const children = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const os = require("node:os");
const path = require("node:path");
const threads = require("node:worker_threads");

const { folder, logTraces, settings } = require("./exchange.cjs");
const { before } = require("./tracer/hooks.cjs");
const { fullPath, textOf } = require("./tracer/paths.cjs");

const { existsSync, readFileSync, readdirSync } = fs;

const REALM = require.resolve("./tracer/realm.cjs");
const WATCHER = require.resolve("./tracer/watcher.cjs");

const isWanted = settings.tracing !== "never";
const folders = { root: settings.root, temporary: temporaryFolder() };
/** @type {import("./tracer/seen.cjs").Seen} What counts for all tests. */
let shared;

function temporaryFolder() {
  return existsSync(os.tmpdir()) ? fs.realpathSync(os.tmpdir()) : os.tmpdir();
}

/**
 * @param {string} project
 * @param {boolean} countsCalls Whether the runner does, for its own coverage. V8 has one set of counters.
 * @returns {import("./tracer/index.cjs").Settings}
 */
function tracerSettings(project, countsCalls) {
  const byFunction = settings.coverage && !countsCalls && !process.env.NODE_V8_COVERAGE;
  return { ...folders, folder, project, byFunction };
}

/**
 * Has each worker that the runner starts from now on call `start(...values)` of `module` first.
 * @param {RegExp} entry What the path of a worker's script is like.
 * @param {string} module
 * @param {unknown[]} values
 */
function startInWorkers(entry, module, values) {
  const preload = path.join(folder, "worker.cjs");
  const flag = `--require=${preload}`;
  const [realm, from, given, own] = [REALM, module, values, flag].map((it) => JSON.stringify(it));
  const hide = `process.execArgv = process.execArgv.filter((it) => it !== ${own});`;
  const start = `require(${realm}).load(${from}).start(...${given});`;
  fs.writeFileSync(preload, `${hide}\ntry { ${start} } catch {}\n`);
  const addFlag = (/** @type {any[]} */ values) => {
    // A runner in watch mode may outlive prio's folder.
    if (!entry.test(textOf(values[0]) ?? "") || !existsSync(preload)) return;
    const at = values.findIndex((it, at) => at > 0 && it && !Array.isArray(it));
    if (at < 0) return;
    values[at] = { ...values[at], execArgv: [flag, ...(values[at].execArgv ?? process.execArgv)] };
  };
  before(children, "fork", addFlag);
  before(threads, "Worker", addFlag);
  syncBuiltinESMExports();
}

/**
 * Hears from now on of the files, variables and programs that the project's code uses in this
 * process, as its config and its global set-up do.
 * @param {RegExp} machinery The files of the runner, whose reads are not the project's.
 */
function watchProject(machinery) {
  shared = require(REALM).load(WATCHER).watcherOfProcess(folders, machinery).shared;
}

/**
 * Says that every test depends on `files`, on the modules of this process, on what `watchProject`
 * has heard of, and on what the workers share.
 * @param {unknown[]} files
 */
function shareWithAll(files) {
  const { load } = require(REALM);
  const { usesOf, writtenBy } = load(require.resolve("./tracer/seen.cjs"));
  const { nativeModules } = load(require.resolve("./tracer/native.cjs"));
  for (const file of [...files, ...Object.keys(require.cache), ...nativeModules()]) {
    const full = fullPath(file);
    if (full !== null) shared.modules.add(full);
  }
  for (const name of readdirSync(folder)) {
    if (!name.endsWith(".shared")) continue;
    const lines = readFileSync(folder + path.sep + name, "utf8").split("\n");
    // The last is empty, or was cut short before its test got a trace.
    for (const line of lines.slice(0, -1)) shared.addAll(JSON.parse(line));
  }
  const uses = usesOf(shared, folders);
  const contexts = [{ owner: "everyone", uses: [...uses.keys()] }];
  logTraces({ uses, contexts, written: writtenBy(shared, folders) });
}

module.exports = { isWanted, shareWithAll, startInWorkers, tracerSettings, watchProject };
