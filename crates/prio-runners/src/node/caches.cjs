// @ts-check
// Task runners cache a task's exit code by its inputs, and know nothing of prio's plan. This stops
// their writes from within their own processes, where no script's flag or variable can undo it.
// It has to parse on any Node.
"use strict";

const fs = require("fs");
const path = require("path");

const { ANY_VALUE, addFlags, takeFlag } = require("./flags.cjs");

const { env } = process;

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {RegExp} script What the path of its script is like.
 * @property {(script: string, isShard: boolean) => void} stopWrites
 * @property {string} [variable] One that it gives to each task.
 * @property {() => boolean} [isStopped] Asked in a task.
 */

/** @type {Tool[]} */
const TOOLS = [
  {
    name: "Turborepo",
    script: /\/turbo\/bin\/turbo$/,
    stopWrites: stopTurbo,
    variable: "TURBO_HASH",
    isStopped: () => fs.existsSync(markOf("turbo")),
  },
  {
    // Lerna has Nx run its tasks.
    name: "Nx",
    script: /\/(nx\/(dist\/)?bin\/nx|\.nx\/nxw|lerna\/(dist\/)?cli)\.js$/,
    stopWrites: () => (env.NX_SKIP_NX_CACHE = "true"),
    variable: "NX_TASK_TARGET_PROJECT",
    isStopped: () => env.NX_SKIP_NX_CACHE === "true",
  },
  {
    name: "Lage",
    script: /\/(lage\/dist|lage\/bin|@lage-run\/cli\/bin)\/lage\.js$/,
    stopWrites: stopLage,
    variable: "LAGE_PACKAGE_NAME",
    isStopped: () => fs.existsSync(markOf("lage")),
  },
  {
    name: "moon",
    script: /\/@moonrepo\/cli\/moonx?\.js$/,
    stopWrites: stopMoon,
    variable: "MOON_TARGET",
    isStopped: () => env.MOON_CACHE === "read" || env.MOON_CACHE === "off",
  },
  { name: "Wireit", script: /\/wireit\/bin\/wireit\.js$/, stopWrites: stopWireit },
];

/** The first release that reads TURBO_CACHE. */
const TURBO_WITH_VARIABLE = [2, 3];
/** In the releases before it, any other first word is a task. */
const TURBO_VERBS = /^(bin|completion|config|daemon|g|gen|generate|info|link|log(in|out)|ls|prune|query|scan|telemetry|unlink)$/;
const LAGE_VERBS = /^(affected|cache|exec|info|init|server)$/;

/**
 * The file by which a task knows that its tool writes no cache. A variable may not get through.
 * @param {string} tool
 */
function markOf(tool) {
  return path.join(__dirname, `${tool}.stopped`);
}

/**
 * Takes a switch out of the flags and the variables, and tells whether it was on.
 * @param {string} flag
 * @param {string} variable
 */
function takeSwitch(flag, variable) {
  const value = takeFlag(flag).pop() || env[variable];
  delete env[variable];
  return value === "true" || value === "1";
}

/**
 * @param {string} script
 * @param {boolean} isShard A package that one shard took from its cache would be missing from that shard's report.
 */
function stopTurbo(script, isShard) {
  // A global turbo hands over to the project's.
  const manifest = require.resolve("turbo/package.json", { paths: [process.cwd(), script] });
  const [major, minor] = require(manifest).version.split(".").map(Number);
  const [firstMajor, firstMinor] = TURBO_WITH_VARIABLE;
  if (major < firstMajor || (major === firstMajor && minor < firstMinor)) {
    if (TURBO_VERBS.test(process.argv[2])) return;
    takeFlag("--no-cache");
    addFlags("--no-cache");
    if (isShard) env.TURBO_FORCE = "true";
  } else {
    // These would override the variable, or be refused beside it. What the user reads stays.
    let sources = takeFlag("--cache", ANY_VALUE).pop() || env.TURBO_CACHE || "local:r,remote:r";
    if (takeSwitch("--remote-only", "TURBO_REMOTE_ONLY")) sources = "remote:r";
    if (takeSwitch("--force", "TURBO_FORCE") || isShard) sources = "local:,remote:";
    takeSwitch("--remote-cache-read-only", "TURBO_REMOTE_CACHE_READ_ONLY");
    takeFlag("--no-cache");
    env.TURBO_CACHE = sources.replace(/w/g, "");
  }
  fs.writeFileSync(markOf("turbo"), "");
}

function stopLage() {
  if (LAGE_VERBS.test(process.argv[2])) return;
  addFlags("--no-cache");
  fs.writeFileSync(markOf("lage"), "");
}

function stopMoon() {
  const mode = takeFlag("--cache", ANY_VALUE).pop() || env.MOON_CACHE;
  env.MOON_CACHE = mode === "off" || mode === "write" ? "off" : "read";
}

function stopWireit() {
  env.WIREIT_CACHE = "none";
  // Even with no cache, it skips a script whose last fingerprint still holds.
  const { writeFile } = fs.promises;
  fs.promises.writeFile = async (file, ...rest) => {
    if (!/[\\/]\.wireit[\\/]\w+[\\/]fingerprint$/.test(String(file))) await writeFile(file, ...rest);
  };
  require("module").syncBuiltinESMExports();
}

/**
 * @param {string} script This process's, with `/` between its parts.
 * @param {boolean} isShard
 */
function stopWrites(script, isShard) {
  const tool = TOOLS.find((it) => it.script.test(script));
  if (tool) tool.stopWrites(script, isShard);
}

/**
 * Takes back what has stopped the writes of the tool that started this daemon.
 * @param {string[]} variables The names of prio's own.
 */
function forgetStop(variables) {
  if (!variables.includes("NX_SKIP_NX_CACHE")) delete env.NX_SKIP_NX_CACHE;
}

/**
 * The tool that this process is a task of, if it has started in a way that prio did not see.
 * @param {string[]} variables The names of prio's own. A tool that caches prio's command is the
 * user's choice.
 */
function wouldCache(variables) {
  for (const { name, variable, isStopped } of TOOLS) {
    if (!variable || !isStopped || variables.includes(variable)) continue;
    if (env[variable] && !isStopped()) return name;
  }
  return null;
}

module.exports = { forgetStop, stopWrites, wouldCache };
