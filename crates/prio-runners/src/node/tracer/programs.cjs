// @ts-check
// Hears of the programs and threads that are started, which no trace can follow.
"use strict";

const children = require("node:child_process");
const threads = require("node:worker_threads");

const { before, dataOf } = require("./hooks.cjs");
const { textOf } = require("./paths.cjs");

/** A command line may start with anything else, such as `KEY=secret`. */
const PROGRAM = /^(?:(?:\w:)?[\w.@+/\\-]*[/\\])?([\w.+-]+)(?: |$)/;

/** @param {unknown} what A program, a command line, or the options of `ChildProcess.spawn`. */
function describeStart(what) {
  const name = PROGRAM.exec(textOf(dataOf(what, "file") ?? what) ?? "")?.[1];
  return `starts ${name ? `\`${name}\`` : "a program"}, which prio cannot follow`;
}

/** @param {(gap: string) => void} noteGap */
function watchPrograms(noteGap) {
  before(children.ChildProcess.prototype, "spawn", (values) => noteGap(describeStart(values[0])));
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    before(children, name, (values) => noteGap(describeStart(values[0])));
  }
  before(threads, "Worker", () => noteGap("starts a thread, which prio cannot follow"));
}

module.exports = { watchPrograms };
