// @ts-check
// Hears of the files that the tests open, the folders that they list and the programs that they start.
"use strict";

const children = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const path = require("node:path");
const threads = require("node:worker_threads");

/** @typedef {Record<"reads" | "lists" | "writes" | "gaps", Set<string>>} Seen */

const USES = {
  reads: ["readFile", "open", "createReadStream", "openAsBlob", "exists", "access", "copyFile"],
  lists: ["readdir", "opendir"],
  writes: ["writeFile", "appendFile", "createWriteStream"],
};

/**
 * Has `listener` hear of each call of `owner[name]`, which keeps its name and properties.
 * @param {any} owner
 * @param {string} name
 * @param {(values: any[]) => void} listener It may alter the arguments.
 */
function before(owner, name, listener) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (target, self, values) => (listener(values), Reflect.apply(target, self, values)),
    construct: (target, values, made) => (listener(values), Reflect.construct(target, values, made)),
  });
}

/** The files of the calls on the stack, innermost first. */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: [] };
  Error.stackTraceLimit = Infinity;
  Error.prepareStackTrace = (_, calls) => calls.map((call) => call.getFileName() ?? "");
  Error.captureStackTrace(holder);
  /** @type {string[]} */
  const files = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files.filter((file) => !file.startsWith("node:"));
}

/**
 * @param {Seen} seen
 * @param {(name: unknown) => string | null} own
 * @param {RegExp} machinery
 */
function watch(seen, own, machinery) {
  const isOfTests = () => {
    const nearest = callers().find((file) => machinery.test(file) || own(file));
    return !nearest || !machinery.test(nearest);
  };
  /** @type {(set: Set<string>, describe: (values: any[]) => string | null) => (values: any[]) => void} */
  const note = (set, describe) => (values) => {
    try {
      const text = describe(values);
      if (text !== null && !set.has(text) && isOfTests()) set.add(text);
    } catch {
      seen.gaps.add("used a file that prio's tracer could not place");
    }
  };
  for (const [use, names] of Object.entries(USES)) {
    const listener = note(seen[/** @type {keyof Seen} */ (use)], ([name]) => own(name));
    for (const name of names) {
      before(fs, name, listener);
      before(fs, `${name}Sync`, listener);
      before(fs.promises, name, listener);
    }
  }
  const starts = note(seen.gaps, ([what]) => {
    const program = path.basename(String(what?.file ?? what).split(" ")[0]);
    return `starts \`${program}\`, which prio cannot follow`;
  });
  before(children.ChildProcess.prototype, "spawn", starts);
  ["spawnSync", "execSync", "execFileSync"].forEach((name) => before(children, name, starts));
  before(threads, "Worker", note(seen.gaps, () => "starts a thread, which prio cannot follow"));
  const isDeep = (/** @type {any[]} */ [name, options]) => options?.recursive && own(name) !== null;
  const walks = note(seen.gaps, (values) => (isDeep(values) ? "lists a whole tree of folders" : null));
  before(fs, "readdir", walks);
  before(fs, "readdirSync", walks);
  before(fs.promises, "readdir", walks);
  syncBuiltinESMExports();
}

module.exports = { before, watch };
