// @ts-check
// What a test file, or the work for all of them, has used, and how the protocol spells that.
"use strict";

const { readdirSync, statSync } = require("node:fs");
const { sep } = require("node:path");

const { OWN_FOLDER } = require("./callers.cjs");
const { isData, packageOf, wayTo } = require("./paths.cjs");

/**
 * @typedef {{root: string, temporary: string}} Folders
 * @typedef {typeof KINDS[number]} Kind
 */

const INPUTS = /** @type {const} */ (["file", "folder", "exists", "stat"]);
const KINDS = /** @type {const} */ ([...INPUTS, "listedTree", "readTree", "modules", "writes", "settings", "gaps"]);
const MOST_PATHS_OF_TREES = 20000;
/** prio's stub, and what Vite builds on the way. */
const PASSING_MODULE = /[\\/]node-\w+[\\/]stub\.cjs$|[\\/]node_modules[\\/]\.vite|\.timestamp-[\w-]+\.mjs$/;

/** Its paths are absolute. */
class Seen {
  /** @type {Set<string>} */
  file = new Set();
  /** @type {Set<string>} */
  folder = new Set();
  /** @type {Set<string>} */
  exists = new Set();
  /** @type {Set<string>} */
  stat = new Set();
  /** @type {Set<string>} Folders that were listed with all below them. */
  listedTree = new Set();
  /** @type {Set<string>} The same, where the files were read too. */
  readTree = new Set();
  /** @type {Set<string>} Files that count wherever they lie, as those of packages do. */
  modules = new Set();
  /** @type {Set<string>} */
  writes = new Set();
  /** @type {Set<string>} The names of settings of the listing. */
  settings = new Set();
  /** @type {Set<string>} What was done that no trace shows. */
  gaps = new Set();
  /** @type {Map<Kind, number>} How many of each kind `takeNews` has given. */
  #taken = new Map();

  /** What has been added since the last call. */
  takeNews() {
    const news = Object.create(null);
    for (const kind of KINDS) {
      news[kind] = [...this[kind]].slice(this.#taken.get(kind) ?? 0);
      this.#taken.set(kind, this[kind].size);
    }
    return news;
  }

  /** @param {Record<Kind, string[]>} news */
  addAll(news) {
    for (const kind of KINDS) {
      for (const text of news[kind]) this[kind].add(text);
    }
  }
}

/**
 * It looks at the disk, and so is not for the time of a test.
 * @param {Seen} seen
 * @param {Folders} folders
 */
function usesOf(seen, folders) {
  for (const top of seen.listedTree) addTree(seen, top, seen.exists, folders);
  for (const top of seen.readTree) addTree(seen, top, seen.file, folders);
  for (const module of seen.modules) addModule(seen, module);
  /** @type {object[]} */
  const uses = [];
  for (const kind of INPUTS) {
    for (const full of seen[kind]) uses.push({ reads: { [kind]: wayTo(folders.root, full) } });
  }
  for (const setting of seen.settings) uses.push({ reads: { setting } });
  for (const gap of seen.gaps) uses.push({ unseen: gap });
  return uses;
}

/**
 * @param {Seen} seen
 * @param {Folders} folders
 */
function writtenBy(seen, { root }) {
  return [...seen.writes].map((full) => wayTo(root, full));
}

/**
 * @param {Seen} seen
 * @param {string} module
 */
function addModule(seen, module) {
  if (module.startsWith(OWN_FOLDER) || PASSING_MODULE.test(module)) return;
  seen.file.add(module);
  // It says which file an import of the package loads.
  const folder = packageOf(module);
  if (folder) seen.file.add(`${folder}${sep}package.json`);
}

/**
 * Node walks a tree in C++, or through functions that no hook hears.
 * @param {Seen} seen
 * @param {string} top
 * @param {Set<string>} files Where its files go.
 * @param {Folders} folders
 */
function addTree(seen, top, files, folders) {
  const paths = [top];
  // The loop also comes to the paths that it adds.
  for (const full of paths) {
    if (paths.length > MOST_PATHS_OF_TREES) {
      seen.gaps.add("walks a tree of folders that is too large to trace");
      return;
    }
    const names = namesIn(full);
    if (names === null) {
      files.add(full);
      continue;
    }
    seen.folder.add(full);
    for (const name of names) {
      if (isData(folders, full + sep + name)) paths.push(full + sep + name);
    }
  }
  seen.exists.add(top);
}

/**
 * @param {string} full
 * @returns {string[] | null} null if it is no folder.
 */
function namesIn(full) {
  try {
    return statSync(full).isDirectory() ? readdirSync(full) : null;
  } catch {
    return null;
  }
}

module.exports = { Seen, usesOf, writtenBy };
