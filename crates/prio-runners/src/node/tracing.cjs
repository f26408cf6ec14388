// @ts-check
// The runner's own process's part in tracing: it has the workers traced, and says what all tests
// depend on.
"use strict";

const children = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const threads = require("node:worker_threads");

const { folder, idOf, logTraces, settings } = require("./exchange.cjs");
const { before } = require("./tracer/hooks.cjs");
const { projectPaths, textOf } = require("./tracer/paths.cjs");

const { existsSync } = fs;

const REALM = require.resolve("./tracer/realm.cjs");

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
 * Options may hold the values of variables.
 * @param {unknown} value
 */
function digest(value) {
  const text = JSON.stringify(value).replaceAll(JSON.stringify(settings.root).slice(1, -1), "");
  return require("node:crypto").createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/**
 * What the tests run in. Where a suite has projects, a file's trace holds only for the projects
 * that it ran in, and for their options.
 * @param {{root: string, configs: unknown}} suite `configs` tells it from others in that folder.
 * @param {{file: string, name: string, config: object}[]} runs Each file in each of its projects.
 * @param {string[]} keys Those of a project's options that a result may rest on.
 */
function environment({ root, configs }, runs, keys) {
  /** @type {Map<object, string>} */
  const projects = new Map();
  /** @type {Map<string, string[]>} */
  const ofFiles = new Map();
  for (const { file, name, config } of runs) {
    const project = projects.get(config) ?? digest([name, keys.map((key) => Reflect.get(config, key))]);
    projects.set(config, project);
    ofFiles.set(file, [...(ofFiles.get(file) ?? []), project]);
  }
  const hasProjects = projects.size > 1 || runs.some((run) => run.name);
  /** @type {Record<string, Record<string, string>>} */
  const byTest = {};
  for (const [file, digests] of hasProjects ? ofFiles : []) {
    const id = idOf(root, file);
    byTest[id] = { [`the set of projects that run ${id}`]: digests.sort().join() };
  }
  return {
    interpreter: `node ${parseInt(process.versions.node)} on ${process.platform}`,
    settings: { "the runner's options": digest([configs, hasProjects ? [] : [...projects.values()]]) },
    settings_by_test: byTest,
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
  const read = owned([...files, ...setups, ...Object.keys(require.cache)]);
  /** @type {object[]} */
  const uses = read.map((file) => ({ reads: { file } }));
  if (starts) uses.push({ unseen: `may start a program in \`${starts}\`, which prio cannot follow` });
  logTraces({ uses, contexts: [{ owner: "everyone", uses: [...uses.keys()] }] });
}

module.exports = { environment, isWanted, shareWithAll, startInWorkers, tracerSettings };
