// @ts-check
// The runner's own process's part in tracing: it has the workers traced, and says what all tests
// depend on.
"use strict";

const children = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const threads = require("node:worker_threads");

const { folder, log, settings } = require("./exchange.cjs");
const { projectPaths } = require("./tracer/paths.cjs");
const { before } = require("./tracer/watch.cjs");

const own = projectPaths(settings.root);
const isWanted = settings.tracing !== "never";

/**
 * @param {string} project
 * @param {boolean} countsCalls Whether the runner does, for its own coverage. V8 has one set of counters.
 * @returns {import("./tracer/index.cjs").Settings}
 */
function tracerSettings(project, countsCalls) {
  const byFunction = settings.coverage && !countsCalls && !process.env.NODE_V8_COVERAGE;
  return { folder, root: settings.root, project, byFunction };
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
  const [from, given, own] = [module, values, flag].map((it) => JSON.stringify(it));
  const hide = `process.execArgv = process.execArgv.filter((it) => it !== ${own});`;
  fs.writeFileSync(preload, `${hide}\ntry { require(${from}).start(...${given}); } catch {}\n`);
  const addFlag = (/** @type {any[]} */ values) => {
    const at = values.findIndex((it, at) => at > 0 && it && !Array.isArray(it));
    if (at < 0 || !entry.test(String(values[0]))) return;
    values[at] = { ...values[at], execArgv: [flag, ...(values[at].execArgv ?? process.execArgv)] };
  };
  before(children, "fork", addFlag);
  before(threads, "Worker", addFlag);
  syncBuiltinESMExports();
}

/**
 * What the tests run in.
 * @param {object[]} configs
 * @param {string[]} keys Those of the options that a result may rest on.
 */
function environment(configs, keys) {
  const chosen = configs.map((config) => JSON.stringify(keys.map((key) => Reflect.get(config, key))));
  const options = [...new Set(chosen)].sort().join().replaceAll(settings.root, "");
  return {
    interpreter: `node ${parseInt(process.versions.node)} on ${process.platform}`,
    settings: { "the runner's options": options },
  };
}

/**
 * Says that every test depends on `files`.
 * @param {unknown[]} files
 * @param {unknown[]} setups Those of them that run once, before all tests.
 */
function shareWithAll(files, setups) {
  const owned = (/** @type {unknown[]} */ some) => some.flatMap((file) => own(file) || []);
  const text = (/** @type {string} */ file) => fs.readFileSync(path.join(settings.root, file), "utf8");
  const starts = owned(setups).find((file) => /child_process|execa|tinyexec/.test(text(file)));
  const gaps = starts ? [`may start a program in \`${starts}\`, which prio cannot follow`] : [];
  log("shared", { reads: owned([...files, ...setups, ...Object.keys(require.cache)]), gaps });
}

module.exports = { environment, isWanted, shareWithAll, startInWorkers, tracerSettings };
