// @ts-check
// The plugins' end of the protocol in ../protocol/README.md.
// The exchange folder is the one above this file.
// It also tells of a Node that is too old, and so has to parse on one.
"use strict";

const fs = require("fs");
const path = require("path");

const { append } = require("./append.cjs");

const { chmodSync } = fs;

const PROTOCOL = 1;
const POLL_MS = 2;
const PATIENCE_MS = 600000;
/** A log that lacks events is made read-only, which takes no free space. */
const READ_ONLY = 0o400;

const home = path.dirname(__dirname);
const folder = fs.mkdtempSync(path.join(home, "suites", path.sep));
const logFile = path.join(folder, `${process.pid}.jsonl`);
const traceFile = path.join(folder, `${process.pid}.trace`);
fs.writeFileSync(logFile, "");

/**
 * @typedef {object} Settings
 * @property {number} pid
 * @property {string} root
 * @property {string} tracing
 * @property {boolean} coverage
 * @property {boolean} may_be_partial
 * @property {boolean} is_trial
 */

/** @type {Settings} */
const settings = JSON.parse(fs.readFileSync(path.join(home, "settings.json"), "utf8"));
/** Whether one file has to run at a time. */
const isTrial = settings.is_trial;

let runner = "";
let hasStarted = false;
let hasLostEvents = false;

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
  write(logFile, { [kind]: details });
}

/** @param {object} part */
function logTraces(part) {
  write(traceFile, part);
}

/**
 * @param {string} file
 * @param {object} message
 */
function write(file, message) {
  try {
    append(file, message);
  } catch {
    // A full disk must not fail the tests.
    if (!hasLostEvents) tellOfLoss();
  }
}

function tellOfLoss() {
  hasLostEvents = true;
  try {
    chmodSync(logFile, READ_ONLY);
  } catch {
    // prio is gone, and has taken the folder away.
  }
}

/** @param {string} text */
const warn = (text) => log("warning", text);

/**
 * Leaves the runner to itself. In a trial it would run every test, and write its reports.
 * @param {string} reason
 */
function standAside(reason) {
  warn(reason);
  if (isTrial) process.exit(0);
}

/**
 * Gives the error's kind and its place in the plugin. Its text may quote a config or a variable.
 * @param {any} error
 */
function pluginFailed(error) {
  const { code, name, stack } = Object(error);
  const place = /\w+[\\/]\w+\.cjs:\d+/.exec(String(stack));
  const kind = /^\w+$/.test(code || name || "") ? code || name : "an error";
  warn(`prio's plugin failed (${kind}${place ? ` at ${place[0]}` : ""}), and the runner went on`);
}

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
function idOf(project, file) {
  // A runner may run tests in this process, and one may have left a mock in `path`.
  const isBelow = file.startsWith(project + path.sep);
  const way = isBelow ? file.slice(project.length + 1) : path.relative(project, file);
  return way.replaceAll(path.sep, "/");
}

/**
 * Largest first, as runners go without a cache, so that every shard lists the same order.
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
  const asked = inFolder("listing.json");
  const answer = inFolder("plan.json");
  try {
    fs.writeFileSync(`${asked}.part`, JSON.stringify(listing));
    fs.renameSync(`${asked}.part`, asked);
    for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
      if (fs.existsSync(answer) || !fs.existsSync(asked)) break;
      process.kill(settings.pid, 0); // Throws if prio is gone.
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
 * @property {boolean} [shares_processes]
 * @property {object} [environment]
 */

/** @typedef {{id: string, file: string, junit?: string, tie?: string}} Entry */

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
  const positions = new Map(listed.map((file, at) => [file, at]));
  const cachedOrder = about.ordered_by ? null : files.map((file) => positions.get(file));
  const listing = { ...about, unit: "file", tests: entries, cached_order: cachedOrder };
  return orderListed(tests, (test) => idOf(about.project, fileOf(test)), listing);
}

/**
 * The same for any tests.
 * @template Test
 * @param {Test[]} tests
 * @param {(test: Test) => string} idOfTest
 * @param {About & {unit: string, tests: Entry[]}} listing
 */
async function orderListed(tests, idOfTest, listing) {
  const { tests: entries, ...about } = listing;
  const plan = await ask({ protocol: PROTOCOL, runner, ...about, ...spellEntries(entries) });
  const queued = plan ? follow(plan, tests, idOfTest) : tests;
  log("repeated", repeats(queued.map(idOfTest)));
  log("first", queued.slice(0, listing.workers).map(idOfTest));
  return queued;
}

/**
 * The fields of a listing that tell of its tests.
 * @param {Entry[]} entries
 */
function spellEntries(entries) {
  /** @type {{path: string, tests: string[]}[]} */
  const files = [];
  const junit = Object.create(null);
  const ties = Object.create(null);
  for (const entry of entries) {
    const last = files[files.length - 1];
    if (last && last.path === entry.file) last.tests.push(entry.id);
    else files.push({ path: entry.file, tests: [entry.id] });
    if (entry.junit) junit[entry.id] = entry.junit;
    if (entry.tie) ties[entry.id] = entry.tie;
  }
  return { files, junit, ties };
}

/**
 * How often each of those `ids` comes that come more than once, as a file does in several projects.
 * @param {string[]} ids
 */
function repeats(ids) {
  const counts = new Map();
  for (const id of ids) counts.set(id, (counts.get(id) || 0) + 1);
  return Object.fromEntries([...counts].filter(([, count]) => count > 1));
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
  const kept = tests.map((test) => ({ test, id: idOfTest(test) })).filter(({ id }) => !leftOut.has(id));
  // The runner's own order may have a file's projects apart, which no order of ids can say.
  const ids = [...new Set(kept.map(({ id }) => id))];
  if (ids.some((id, at) => id !== plan.order[at])) {
    kept.sort((a, b) => (ranks.get(a.id) || 0) - (ranks.get(b.id) || 0));
  }
  return kept.map(({ test }) => test);
}

/** @param {string} id */
function started(id) {
  hasStarted = true;
  log("started", id);
}

const hasStartedTests = () => hasStarted;

/** Says that the user steers this run. */
const interactive = () => log("interactive", null);

/**
 * Tells of a failure that no test owns.
 * @param {"loading" | "running"} kind The first is the same in any order.
 */
const unowned = (kind) => log("unowned", kind);

/** Says that the files which are still running were stopped on purpose, and did not crash. */
const ended = () => log("ended", null);

/**
 * How much of a file ran: all, all but tests that its own code skipped, or only what the user picked.
 * @typedef {"whole" | "skips" | "cut"} Extent
 */

/**
 * @param {string} id
 * @param {{failed: boolean, ran: boolean, retried: boolean, extent: Extent, ms: number}} result
 */
function finished(id, { failed, ran, retried, extent, ms }) {
  // A trial repeats the user's filters, and asks only whether the failure comes again.
  if (extent !== "whole") log(extent === "cut" && !isTrial ? "cut" : "skips", id);
  const passed = retried ? "flaky" : "passed";
  log("finished", [id, failed ? "failed" : ran ? passed : "skipped", (ms || 0) / 1000]);
}

module.exports = {
  ended,
  finished,
  folder,
  guarded,
  hasStartedTests,
  idOf,
  interactive,
  introduce,
  isTrial,
  log,
  logTraces,
  order,
  orderListed,
  pluginFailed,
  settings,
  standAside,
  started,
  unowned,
  warn,
};
