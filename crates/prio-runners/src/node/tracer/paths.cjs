// @ts-check
// Tells the project's files from all others. Most functions of `path` call `process.cwd` or each
// other through their objects, where a test may have put a spy. `resolve` does not, once it has a
// folder to start from.
"use strict";

const { Buffer } = require("node:buffer");
const { isAbsolute, resolve, sep } = require("node:path");
const { cwd } = require("node:process");
const { URL } = require("node:url");
const { isUint8Array } = require("node:util").types;

const { isPlainToSee } = require("./hooks.cjs");

const { apply, getOwnPropertyDescriptor } = Reflect;
const { isPrototypeOf } = Object.prototype;
const { utf8Slice } = Buffer.prototype;
const hrefOf = /** @type {() => string} */ (getOwnPropertyDescriptor(URL.prototype, "href")?.get);

const NOT_THE_PROJECTS = /(^|[\\/])(node_modules|\.git|\.prio|\.yarn)([\\/]|$)/;
const PACKAGE = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^.@\\/][^\\/]*(?=[\\/])/;

/**
 * The path that a string, a buffer or one of Node's own URLs spells.
 * @param {unknown} name
 * @returns {string | null}
 */
function textOf(name) {
  if (typeof name === "string") return name;
  if (!isPlainToSee(name)) return null;
  // Making the error of a getter that refuses would run code of the tests' realm.
  if (!isUint8Array(name) && !apply(isPrototypeOf, URL.prototype, [name])) return null;
  try {
    return apply(isUint8Array(name) ? utf8Slice : hrefOf, name, []);
  } catch {
    return null;
  }
}

/**
 * `fileURLToPath` makes a URL and its errors in the tests' realm.
 * @param {string} url
 */
function pathOfUrl(url) {
  const [, host, encoded] = /^file:(?:\/\/([^/]*))?([^?#]*)/.exec(url) ?? [];
  const path = decodeURIComponent(encoded);
  if (sep === "/") return path;
  return host ? `//${host}${path}` : path.slice(1);
}

/**
 * The absolute path that `name` spells.
 * @param {unknown} name
 * @param {string} [folder] Where a relative one starts, if not in the working folder.
 */
function fullPath(name, folder) {
  const text = textOf(name);
  if (text === null || text.includes("\0")) return null;
  const given = text.startsWith("file:") ? pathOfUrl(text) : text;
  // Asking for a working folder that was deleted throws.
  if (isAbsolute(given) && sep === "/") return resolve(sep, given);
  return resolve(folder ?? cwd(), given);
}

/**
 * @param {string} folder
 * @param {string} full
 */
function holds(folder, full) {
  return (full + sep).startsWith(folder + sep);
}

/**
 * The way from `root` to `full`, which may leave it by `..`.
 * @param {string} root
 * @param {string} full
 */
function wayTo(root, full) {
  const from = root.split(sep);
  const to = full.split(sep);
  let common = 0;
  while (common < from.length && from[common] === to[common]) common += 1;
  return [...from.slice(common).fill(".."), ...to.slice(common)].join("/");
}

/**
 * @param {string} root
 * @returns {(name: unknown) => string | null} The way from `root` to a file or folder of the project.
 */
function projectPaths(root) {
  return (name) => {
    const full = fullPath(name);
    if (full === null || !holds(root, full)) return null;
    const own = full.slice(root.length + 1).replaceAll(sep, "/");
    return NOT_THE_PROJECTS.test(own) ? null : own;
  };
}

/**
 * Whether `full` may be data for the tests: it lies in the project, or in the folder that holds it.
 * @param {{root: string, temporary: string}} folders
 * @param {string} full
 */
function isData({ root, temporary }, full) {
  if (holds(root, full)) return !NOT_THE_PROJECTS.test(full.slice(root.length + 1));
  const parent = root.slice(0, root.lastIndexOf(sep));
  if (!parent.includes(sep) || !full.startsWith(parent + sep)) return false;
  const isScratch = holds(temporary, full) && !parent.startsWith(temporary + sep);
  return !isScratch && !NOT_THE_PROJECTS.test(full.slice(parent.length + 1));
}

/**
 * The folder of the installed package that `full` lies in. Tools keep their caches beside the
 * packages, under names that start with a dot.
 * @param {string} full
 */
function packageOf(full) {
  return PACKAGE.exec(full)?.[0] ?? null;
}

module.exports = { fullPath, holds, isData, packageOf, projectPaths, textOf, wayTo };
