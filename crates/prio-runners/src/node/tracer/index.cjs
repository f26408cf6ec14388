// @ts-check
// Traces the test files that run in this process or thread: the modules that each loads, the other
// files, variables and programs that it uses, and if asked the functions that it leaves idle.
// `realm.cjs` loads it.
"use strict";

const { relative, sep } = require("node:path");
const { pid } = require("node:process");
const { threadId } = require("node:worker_threads");

const { append } = require("../append.cjs");
const { countCalls, idleFunctions } = require("./functions.cjs");
const { fullPath, projectPaths } = require("./paths.cjs");
const { Seen, usesOf, writtenBy } = require("./seen.cjs");
const { watcherOfProcess } = require("./watcher.cjs");

/**
 * @typedef {object} Settings
 * @property {string} folder Where the traces go.
 * @property {string} root The repository's.
 * @property {string} temporary The system's folder for temporary files.
 * @property {string} project What the tests' ids start from.
 * @property {boolean} byFunction
 */

class Tracer {
  /** @type {Map<string, Set<string>>} Each module, with those that it imported. */
  modules = new Map();
  seen = new Seen();

  /**
   * @param {Settings} settings
   * @param {RegExp} machinery The files of the runner, whose reads are not the tests'.
   */
  constructor(settings, machinery) {
    this.settings = settings;
    this.own = projectPaths(settings.root);
    this.idOf = projectPaths(settings.project);
    this.log = `${settings.folder}${sep}${pid}-${threadId}.trace`;
    this.calls = settings.byFunction ? countCalls() : null;
    this.watcher = watcherOfProcess(settings, machinery);
  }

  /**
   * Runs a hook that the runner calls. If that fails, the test gets no trace that vouches.
   * @param {() => void} hook
   */
  guarded(hook) {
    try {
      hook();
    } catch {
      this.seen.gaps.add("made prio's tracer fail");
    }
  }

  /** @param {unknown} file */
  loaded(file) {
    const own = this.own(file);
    if (!own) this.read(file);
    else if (!this.modules.has(own)) this.modules.set(own, new Set());
  }

  /**
   * Notes a module that counts as a whole. One that is not the project's counts for all tests,
   * since a list for each would be long.
   * @param {unknown} file
   */
  read(file) {
    const full = fullPath(file);
    if (full === null) return;
    if (this.own(full)) this.seen.file.add(full);
    else this.watcher.shared.modules.add(full);
  }

  /**
   * @param {unknown} importer
   * @param {unknown} file
   */
  linked(importer, file) {
    const [from, to] = [this.own(importer), this.own(file)];
    if (from && to && from !== to) this.modules.get(from)?.add(to);
  }

  /** Says that a test file is next, which shares no module with those before it. */
  begin() {
    this.modules.clear();
    this.seen = new Seen();
    this.watcher.test = this.seen;
  }

  /**
   * @param {string[]} tests The files that all this counts for.
   * @param {{isAlone: boolean, checksTypes: boolean}} about
   */
  finish(tests, { isAlone, checksTypes }) {
    // What Node itself has loaded, it keeps for the later tests.
    for (const file of Object.keys(require.cache)) {
      if (!this.watcher.shared.modules.has(file)) this.read(file);
    }
    append(this.log.replace(/trace$/, "shared"), this.watcher.shared.takeNews());
    const idle = this.calls && isAlone ? idleFunctions(this.calls, this.own) : null;
    const written = writtenBy(this.seen, this.settings);
    for (const file of tests) {
      const own = this.own(file);
      // A test whose own file was not seen ran in a pool that the tracer cannot see into.
      if (!own || !this.modules.has(own)) {
        append(this.log, { written });
        continue;
      }
      const id = this.idOf(file) ?? relative(this.settings.project, file).replaceAll(sep, "/");
      const uses = this.usesOf(own);
      const context = { owner: "tests", uses: [...uses.keys()], modules: this.modulesOf(own, idle) };
      append(this.log, { uses, contexts: [context], tests: { [id]: [0] }, written, checks_types: checksTypes });
    }
  }

  /**
   * What `test` depends on besides its modules.
   * @param {string} test
   */
  usesOf(test) {
    const folder = test.slice(0, test.lastIndexOf("/") + 1);
    // The runner itself reads them, and a new one counts too.
    const snapshots = `${folder}__snapshots__/${test.slice(folder.length)}.snap`;
    return [{ names: [test, ""] }, { reads: { file: snapshots } }, ...usesOf(this.seen, this.settings)];
  }

  /**
   * @param {string} test
   * @param {Record<string, string[]> | null} idle The functions that did not run, by file.
   */
  modulesOf(test, idle) {
    const modules = Object.create(null);
    for (const [file, imports] of this.modules) {
      const isEntry = file === test || file.includes("__mocks__/");
      modules[file] = { imports: [...imports], is_entry: isEntry, idle: idle && (idle[file] ?? []) };
    }
    return modules;
  }
}

module.exports = { Tracer };
