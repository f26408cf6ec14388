// @ts-check
// The plugins' end of the folder that they share with prio, which is the one that holds this file.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const POLL_MS = 2;
const PATIENCE_MS = 600_000;

/** @param {string} name */
const inFolder = (name) => path.join(__dirname, name);

/**
 * @param {string} kind
 * @param {unknown[]} details
 */
function log(kind, details) {
  try {
    fs.appendFileSync(inFolder(`${process.pid}.jsonl`), `${JSON.stringify({ [kind]: details })}\n`);
  } catch {
    // A full disk must not fail the tests; prio sees that results are missing.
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
  const size = (/** @type {string} */ file) => fs.statSync(file, { throwIfNoEntry: false })?.size;
  const sized = files.toSorted().map((file) => ({ file, bytes: size(file) ?? 0 }));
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
    for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
      if (fs.existsSync(answer) || !fs.existsSync(asked)) break;
      process.kill(Number(fs.readFileSync(inFolder("pid"), "utf8")), 0); // Throws if prio is gone.
      await sleep(POLL_MS);
    }
    return JSON.parse(fs.readFileSync(answer, "utf8"));
  } catch {
    return null;
  }
}

/**
 * Puts `tests` in prio's order, without those that it leaves out.
 * @template Test
 * @param {Test[]} tests
 * @param {(test: Test) => string} fileOf
 * @param {{project: string, workers: number, ordered_by: string | null}} about
 */
async function order(tests, fileOf, about) {
  const files = [...new Set(tests.map(fileOf))];
  const listed = about.ordered_by ? files : largestFirst(files);
  const plan = await ask({ ...about, files: listed.map((file) => idOf(about.project, file)) });
  if (!plan) return tests;
  const leftOut = new Set(plan.left_out);
  const ranks = new Map(plan.order.map((id, rank) => [id, rank]));
  return tests
    .map((test) => ({ test, id: idOf(about.project, fileOf(test)) }))
    .filter(({ id }) => !leftOut.has(id))
    .sort((a, b) => (ranks.get(a.id) ?? -1) - (ranks.get(b.id) ?? -1))
    .map(({ test }) => test);
}

/**
 * Logs a file's result. A file that passed under a filter on names may have failed without it.
 * @param {string} id
 * @param {{failed: boolean, ran: boolean, retried: boolean, filtered: boolean, ms: number}} result
 */
function finished(id, { failed, ran, retried, filtered, ms }) {
  const passed = retried ? "flaky" : "passed";
  log("finished", [id, failed ? "failed" : ran && !filtered ? passed : "skipped", (ms || 0) / 1000]);
}

log("loaded", []);

module.exports = { finished, idOf, order };
