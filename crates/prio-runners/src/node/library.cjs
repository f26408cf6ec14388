// @ts-check
// Hears when a toolkit, or a project's own script, starts a runner by calling its function. To load
// the runner is not enough, since a toolkit may only read its defaults and then start it as a child.
// It has to be quick, and to parse on any Node.
"use strict";

const Module = require("module");

/**
 * @typedef {{file: string, entry: string}} Library
 * @typedef {(hasThrown: boolean) => void} Release Tells the plugin that the call has ended.
 * @typedef {(file: string, values: unknown[]) => Release | undefined} Listener It must not throw.
 */

/**
 * Has `listener` get each CommonJS module whose path matches `pattern`, before its importer does.
 * @param {RegExp} pattern
 * @param {(loaded: {exports: any, filename: string}) => void} listener
 */
function afterLoad(pattern, listener) {
  /** @type {any} */
  const prototype = Module.prototype;
  const { load } = prototype;
  prototype.load = function (/** @type {string} */ file) {
    const result = load.call(this, file);
    if (pattern.test(file)) listener(this);
    return result;
  };
}

/**
 * Has `listener` hear of each call of the library's entry, which is an async function.
 * @param {Library} library
 * @param {Listener} listener
 */
function watchCalls({ file, entry }, listener) {
  afterLoad(RegExp(file), (loaded) => {
    if (typeof loaded.exports[entry] !== "function") return;
    // The exports are getters that cannot be replaced.
    const exported = Object.getOwnPropertyDescriptors(loaded.exports);
    const value = announcing(loaded.exports[entry], loaded.filename, listener);
    exported[entry] = { value, enumerable: true, configurable: true, writable: true };
    loaded.exports = Object.defineProperties({}, exported);
  });
}

/**
 * @param {(...values: unknown[]) => Promise<unknown>} entry
 * @param {string} file
 * @param {Listener} listener
 */
function announcing(entry, file, listener) {
  return async (/** @type {unknown[]} */ ...values) => {
    const release = listener(file, values);
    let hasThrown = true;
    try {
      const result = await entry(...values);
      hasThrown = false;
      return result;
    } finally {
      if (release) release(hasThrown);
    }
  };
}

module.exports = { afterLoad, watchCalls };
