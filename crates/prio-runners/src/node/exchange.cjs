// @ts-check
// The plugins' end of the folder that they share with prio, which is the one above this file.
// It also tells of a Node that is too old, and so has to parse on one.
"use strict";

const fs = require("fs");
const path = require("path");

const POLL_MS = 2;
const PATIENCE_MS = 600000;

const home = path.dirname(__dirname);
const folder = fs.mkdtempSync(path.join(home, "suites", path.sep));

/** @type {{root: string, tracing: string, coverage: boolean, is_trial: boolean}} */
const settings = JSON.parse(fs.readFileSync(path.join(home, "settings.json"), "utf8"));
/** Whether one file has to run at a time. */
const isTrial = settings.is_trial;

let runner = "";

/** @param {string} name The runner that this process is. */
function introduce(name) {
  runner = name;
}

/** @param {string} name */
const inFolder = (name) => path.join(folder, name);

/**
 * @param {string} kind
 * @param {unknown} details
 */
function log(kind, details) {
  try {
    fs.appendFileSync(inFolder(`${process.pid}.jsonl`), `${JSON.stringify({ [kind]: details })}\n`);
  } catch {
    // A full disk must not fail the tests; prio sees that results are missing.
  }
}

/** @param {string} text */
const warn = (text) => log("warning", text);

/** @param {unknown} error */
const pluginFailed = (error) => warn(`prio's plugin failed (${error}), and the runner went on`);

/**
 * Runs a hook of prio's, whose faults must not become the runner's.
 * @param {() => void} hook
 */
function guarded(hook) {
  try {
    hook();
  } catch (error) {
    pluginFailed(error);
  }
}

/**
 * @param {string} project
 * @param {string} file
 */
const idOf = (project, file) => path.relative(project, file).replaceAll(path.sep, "/");

/**
 * Largest first, as both runners go without a cache, so that every shard lists the same order.
 * @param {string[]} files
 */
function largestFirst(files) {
  const size = (/** @type {string} */ file) => (fs.existsSync(file) ? fs.statSync(file).size : 0);
  const sized = [...files].sort().map((file) => ({ file, bytes: size(file) }));
  return sized.sort((a, b) => b.bytes - a.bytes).map(({ file }) => file);
}

/**
 * @param {object} listing
 * @returns {Promise<{order: string[], left_out: string[]} | null>} null to run everything.
 */
async function ask(listing) {
  const [asked, answer] = [inFolder("listing.json"), inFolder("plan.json")];
  try {
    fs.writeFileSync(`${asked}.part`, JSON.stringify(listing));
    fs.renameSync(`${asked}.part`, asked);
    const prio = Number(fs.readFileSync(path.join(home, "pid"), "utf8"));
    for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
      if (fs.existsSync(answer) || !fs.existsSync(asked)) break;
      process.kill(prio, 0); // Throws if prio is gone.
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    }
    return JSON.parse(fs.readFileSync(answer, "utf8"));
  } catch (error) {
    // prio takes the listing away if it cannot answer, and then says why itself.
    if (fs.existsSync(asked) || fs.existsSync(`${asked}.part`)) pluginFailed(error);
    return null;
  }
}

/**
 * @typedef {object} About
 * @property {string} project
 * @property {number} workers
 * @property {boolean} filtered
 * @property {string | null} ordered_by
 * @property {object} [environment]
 */

/**
 * Puts `tests`, which are files, in prio's order, without those that it leaves out.
 * @template Test
 * @param {Test[]} tests
 * @param {(test: Test) => string} fileOf
 * @param {About} about
 */
async function order(tests, fileOf, about) {
  const files = [...new Set(tests.map(fileOf))];
  const listed = about.ordered_by ? files : largestFirst(files);
  const entries = listed.map((file) => ({ id: idOf(about.project, file), file }));
  const listing = { ...about, by_file: true, tests: entries };
  return orderListed(tests, (test) => idOf(about.project, fileOf(test)), listing);
}

/**
 * The same for any tests.
 * @template Test
 * @param {Test[]} tests
 * @param {(test: Test) => string} idOfTest
 * @param {About & {by_file: boolean, tests: {id: string, file: string}[]}} listing
 */
async function orderListed(tests, idOfTest, listing) {
  const plan = await ask({ ...listing, runner });
  const queued = plan ? follow(plan, tests, idOfTest) : tests;
  log("first", queued.slice(0, listing.workers).map(idOfTest));
  return queued;
}

/**
 * @template Test
 * @param {{order: string[], left_out: string[]}} plan
 * @param {Test[]} tests
 * @param {(test: Test) => string} idOfTest
 */
function follow(plan, tests, idOfTest) {
  const leftOut = new Set(plan.left_out);
  const ranks = new Map(plan.order.map((id, rank) => [id, rank + 1]));
  return tests
    .map((test) => ({ test, id: idOfTest(test) }))
    .filter(({ id }) => !leftOut.has(id))
    .sort((a, b) => (ranks.get(a.id) || 0) - (ranks.get(b.id) || 0))
    .map(({ test }) => test);
}

/** @param {string} id */
const started = (id) => log("started", id);

/** Says that the files which are still running were stopped on purpose, and did not crash. */
const ended = () => log("ended", null);

/**
 * Logs a file's result. A file that passed under a filter on names may have failed without it.
 * @param {string} id
 * @param {{failed: boolean, ran: boolean, retried: boolean, filtered: boolean, ms: number}} result
 */
function finished(id, { failed, ran, retried, filtered, ms }) {
  const passed = retried ? "flaky" : "passed";
  log("finished", [id, failed ? "failed" : ran && !filtered ? passed : "skipped", (ms || 0) / 1000]);
}

module.exports = {
  ended,
  finished,
  folder,
  guarded,
  idOf,
  introduce,
  isTrial,
  log,
  order,
  orderListed,
  pluginFailed,
  settings,
  started,
  warn,
};
