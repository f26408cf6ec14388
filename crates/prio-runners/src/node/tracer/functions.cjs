// @ts-check
// Asks V8 which functions have not run. They go by name, which needs no source map: one that a
// compiler has renamed is not found among the idle ones, and so counts as entered.
"use strict";

/** @typedef {import("node:inspector").Session} Session */

function countCalls() {
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.post("Profiler.enable");
  // Counting calls without blocks would turn V8's optimizer off.
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  return session;
}

/**
 * The names of the functions of each of the project's files that have not run since the last call.
 * @param {Session} session
 * @param {(name: unknown) => string | null} own
 */
function idleFunctions(session, own) {
  /** @type {import("node:inspector").Profiler.ScriptCoverage[]} */
  let scripts = [];
  session.post("Profiler.takePreciseCoverage", (_, taken) => (scripts = taken?.result ?? []));
  /** @type {Map<string, {idle: Set<string>, ran: Set<string>}>} */
  const files = new Map();
  for (const { url, functions } of scripts) {
    const file = /^(file:|\/|\w:)/.test(url) && own(url.split("?")[0]);
    if (!file) continue;
    const names = files.get(file) ?? { idle: new Set(), ran: new Set() };
    files.set(file, names);
    for (const { functionName, ranges } of functions) {
      const name = functionName.split(/[. ]/).pop() ?? "";
      if (ranges[0].count === 0) names.idle.add(name);
      else names.ran.add(name).add(name.replace(/[_$]?\d+$|^_/g, ""));
    }
  }
  const lists = [...files].map(([file, { idle, ran }]) => [file, [...idle].filter((it) => !ran.has(it))]);
  return Object.fromEntries(lists);
}

module.exports = { countCalls, idleFunctions };
