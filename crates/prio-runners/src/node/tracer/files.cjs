// @ts-check
// Hears of what is done with `fs`. It runs within tests, and so only in the tracer's realm.
"use strict";

const fs = require("node:fs");

const { before, dataOf, isPlainToSee, mayBeSet } = require("./hooks.cjs");
const { fullPath, textOf } = require("./paths.cjs");

/**
 * @typedef {import("./seen.cjs").Kind} Kind
 * @typedef {object} Listener Neither method throws.
 * @property {(kind: Kind, name: unknown) => void} notePath
 * @property {() => void} noteUnplaced
 */

/** @type {[Kind, string[]][]} The functions that always do the same with their first argument. */
const PLAIN_USES = [
  ["file", ["readFile", "createReadStream", "openAsBlob", "copyFile", "rename", "link"]],
  ["exists", ["exists", "realpath"]],
  ["stat", ["stat", "lstat", "readlink"]],
  ["readTree", ["cp"]],
  ["writes", ["writeFile", "appendFile", "createWriteStream"]],
];
const WRITE_THEIR_SECOND = ["copyFile", "cp", "rename", "link"];
const WILDCARD = /[*?[{(\\]/;
const { O_WRONLY } = fs.constants;

/** @param {Listener} listener */
function watchFiles(listener) {
  for (const realpath of [fs.realpath, fs.realpathSync]) {
    before(realpath, "native", (values) => noteArgument(listener, "exists", values, 0));
  }
  for (const [kind, names] of PLAIN_USES) {
    for (const name of names) beforeEachForm(name, (values) => noteArgument(listener, kind, values, 0));
  }
  for (const name of WRITE_THEIR_SECOND) {
    beforeEachForm(name, (values) => noteArgument(listener, "writes", values, 1));
  }
  for (const name of ["readdir", "opendir"]) {
    beforeEachForm(name, (values) => noteArgument(listener, kindOfListing(values[1]), values, 0));
  }
  beforeEachForm("open", (values) => noteArgument(listener, kindOfOpening(values[1]), values, 0));
  beforeEachForm("access", (values) => noteArgument(listener, kindOfAccess(values[1]), values, 0));
  beforeEachForm("glob", (values) => noteGlob(listener, values[0], values[1]));
}

/**
 * @param {string} name That of a function of `fs`.
 * @param {(values: any[]) => void} listener
 */
function beforeEachForm(name, listener) {
  before(fs, name, listener);
  before(fs, `${name}Sync`, listener);
  before(fs.promises, name, listener);
}

/** @param {unknown} options */
function kindOfListing(options) {
  return mayBeSet(options, "recursive") ? "listedTree" : "folder";
}

/** @param {unknown} flags */
function kindOfOpening(flags) {
  if (typeof flags === "number") return flags & O_WRONLY ? "writes" : "file";
  return typeof flags === "string" && /^[wa][xs]?$/.test(flags) ? "writes" : "file";
}

/** @param {unknown} mode */
function kindOfAccess(mode) {
  return typeof mode === "number" && mode !== 0 ? "stat" : "exists";
}

/**
 * @param {Listener} listener
 * @param {Kind} kind
 * @param {any[]} values
 * @param {number} at
 */
function noteArgument(listener, kind, values, at) {
  const name = values[at];
  if (typeof name !== "object" || name === null || textOf(name) !== null) listener.notePath(kind, name);
  else if (!isPlainToSee(name)) listener.noteUnplaced();
  else if ("href" in name) values[at] = overhear(name, (text) => listener.notePath(kind, text));
}

/**
 * Stands in for an object that only its own getters show to be a URL, such as jsdom's. They then
 * run as often as Node calls them, and no more.
 * @param {object} url
 * @param {(text: string) => void} listener
 */
function overhear(url, listener) {
  return new Proxy(url, {
    get(target, key) {
      const value = Reflect.get(target, key);
      if (key === "href" && typeof value === "string") listener(value);
      return value;
    },
  });
}

/**
 * @param {Listener} listener
 * @param {unknown} patterns
 * @param {unknown} options
 */
function noteGlob(listener, patterns, options) {
  try {
    const folder = fullPath(mayBeSet(options, "cwd") ? dataOf(options, "cwd") : ".");
    if (folder === null) return listener.noteUnplaced();
    if (!isPlainToSee(patterns)) return notePattern(listener, patterns, folder);
    for (let at = 0; at < dataOf(patterns, "length"); at += 1) {
      notePattern(listener, dataOf(patterns, `${at}`), folder);
    }
  } catch {
    listener.noteUnplaced();
  }
}

/**
 * What a pattern matches lies below its parts that have no wildcard.
 * @param {Listener} listener
 * @param {unknown} pattern
 * @param {string} folder
 */
function notePattern(listener, pattern, folder) {
  if (typeof pattern !== "string") return listener.noteUnplaced();
  const wildcard = pattern.search(WILDCARD);
  if (wildcard < 0) return listener.notePath("exists", fullPath(pattern, folder));
  const fixed = pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1);
  const rest = pattern.slice(fixed.length);
  if (rest.includes("..")) return listener.noteUnplaced();
  const isDeep = rest.includes("/") || rest.includes("**");
  listener.notePath(isDeep ? "listedTree" : "folder", fullPath(fixed, folder));
}

module.exports = { watchFiles };
