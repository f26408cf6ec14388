// @ts-check
// Decides whom each use of a file, a variable or a program counts for: the test file that is
// running, all tests, or nobody, because it is the runner's own. It runs within tests, and so only
// in the tracer's realm.
"use strict";

const { syncBuiltinESMExports } = require("node:module");
const process = require("node:process");

const { nearestCaller } = require("./callers.cjs");
const { keepCloneable } = require("./clones.cjs");
const { watchFiles } = require("./files.cjs");
const { fullPath, isData, packageOf, projectPaths } = require("./paths.cjs");
const { watchPrograms } = require("./programs.cjs");
const { Seen } = require("./seen.cjs");
const { LIST_OF_VARIABLES, watchVariables } = require("./variables.cjs");

/** @typedef {import("./seen.cjs").Kind} Kind */

const UNPLACED = "used a file that prio's tracer could not place";
/** Where Vite puts a config once it has bundled it. */
const BUNDLED_CONFIG = /[\\/]node_modules[\\/]\.vite-temp[\\/]/;
/** The parts of compilers that read their settings, once for all files. */
const READS_SETTINGS = /node_modules[\\/](@babel[\\/]core[\\/]lib|ts-jest[\\/]dist([\\/]legacy)?)[\\/]config[\\/]/;
/** It lists the variables as it loads, for those that lay out its log. */
const DEBUG_PACKAGE = /node_modules[\\/]debug[\\/]/;

class Watcher {
  /** What counts for all tests. */
  shared = new Seen();
  /** @type {Seen | null} What counts for the test file that is running. */
  test = null;
  /** @type {(file: string) => boolean} Whether one of the project's files runs as a part of tests. */
  runsInTests = () => this.test !== null;
  /** @type {((file: string) => boolean) | null} Whether a file reads `process.env` for the running test. */
  readsVariablesForTest = null;
  /** @type {Map<string, boolean>} Whether each caller so far is the project's. */
  #callers = new Map();

  /**
   * @param {import("./seen.cjs").Folders} folders
   * @param {RegExp} machinery
   */
  constructor(folders, machinery) {
    this.folders = folders;
    this.machinery = machinery;
    this.own = projectPaths(folders.root);
  }

  start() {
    watchFiles(this);
    watchPrograms((gap) => this.#noteGap(gap));
    const variables = process.env;
    const proxy = this.#watchVariables(variables, () => this.readsVariablesForTest);
    keepCloneable(proxy, variables);
    process.env = proxy;
    syncBuiltinESMExports();
  }

  /**
   * Gives what is to stand in for a copy of `process.env` that only tests get.
   * @param {object} variables
   * @param {(file: string) => boolean} isTests Whether a file reads them for the running test.
   */
  watchCopyOfVariables(variables, isTests) {
    return this.#watchVariables(variables, () => isTests);
  }

  /**
   * @param {Kind} kind
   * @param {unknown} name
   */
  notePath(kind, name) {
    try {
      const full = fullPath(name);
      if (full === null || (this.test ?? this.shared)[kind].has(full)) return;
      if (isData(this.folders, full)) this.#user(mayBeSetting(kind, full))?.[kind].add(full);
      else if (kind === "file" && this.test && packageOf(full)) this.shared.modules.add(full);
    } catch {
      this.noteUnplaced();
    }
  }

  noteUnplaced() {
    this.#noteGap(UNPLACED);
  }

  /** @param {string} gap */
  #noteGap(gap) {
    const seen = this.test ?? this.shared;
    try {
      if (!seen.gaps.has(gap) && this.#user(false)) seen.gaps.add(gap);
    } catch {
      seen.gaps.add(gap);
    }
  }

  /**
   * @param {object} variables
   * @param {() => ((file: string) => boolean) | null} ruleForTests
   * @returns {any}
   */
  #watchVariables(variables, ruleForTests) {
    return watchVariables(variables, {
      isKnown: (setting) => Boolean((ruleForTests() ? this.test : this.shared)?.settings.has(setting)),
      current: (setting) => this.#readerOf(setting, ruleForTests()),
    });
  }

  /**
   * @param {string} setting
   * @param {((file: string) => boolean) | null} isTests
   */
  #readerOf(setting, isTests) {
    try {
      if (setting === LIST_OF_VARIABLES && DEBUG_PACKAGE.test(nearestCaller(() => true) ?? "")) return null;
      if (!isTests) return this.#user(setting !== LIST_OF_VARIABLES) === this.shared ? this.shared : null;
      const caller = nearestCaller((file) => isTests(file) || this.machinery.test(file));
      return caller !== null && isTests(caller) ? this.test : null;
    } catch {
      // The stack has overflowed.
      return this.test ?? this.shared;
    }
  }

  /**
   * Whom the call that is under way counts for, by the nearest caller that is the project's or the
   * runner's.
   * @param {boolean} mayBeSetting Whether it counts if a compiler is reading its settings.
   */
  #user(mayBeSetting) {
    const caller = nearestCaller(
      (file) => this.isProjects(file) || this.machinery.test(file) || READS_SETTINGS.test(file),
    );
    if (caller === null) return this.test;
    if (this.isProjects(caller)) return this.runsInTests(caller) ? this.test : this.shared;
    return mayBeSetting && READS_SETTINGS.test(caller) ? this.shared : null;
  }

  /** @param {string} file */
  isProjects(file) {
    let isProjects = this.#callers.get(file);
    if (isProjects === undefined) {
      isProjects = /^(file:|\/|\w:)/.test(file) && (this.own(file) !== null || BUNDLED_CONFIG.test(file));
      this.#callers.set(file, isProjects);
    }
    return isProjects;
  }
}

/**
 * Of a `package.json`, only some keys count. A compiler also lists and measures its sources.
 * @param {Kind} kind
 * @param {string} full
 */
function mayBeSetting(kind, full) {
  return (kind === "file" || kind === "exists") && !/[\\/]package\.json$/.test(full);
}

/** @type {Watcher | undefined} */
let watcher;

/**
 * The first call starts it.
 * @param {import("./seen.cjs").Folders} folders
 * @param {RegExp} machinery The files of the runner, whose reads are not the project's.
 */
function watcherOfProcess(folders, machinery) {
  if (!watcher) {
    watcher = new Watcher(folders, machinery);
    watcher.start();
  }
  return watcher;
}

module.exports = { watcherOfProcess };
