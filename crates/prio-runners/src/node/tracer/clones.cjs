// @ts-check
// Node can clone `process.env`, and no proxy. This lets it clone the tracer's proxy of that.
"use strict";

const { MessagePort } = require("node:worker_threads");

const { isPlainToSee } = require("./hooks.cjs");

const { apply, ownKeys } = Reflect;
/** That of the tests' realm. */
const globals = require("node:vm").runInThisContext("globalThis");

/**
 * @param {object} proxy
 * @param {object} variables What it stands in for.
 */
function keepCloneable(proxy, variables) {
  /**
   * @param {Function} clone
   * @param {unknown} self
   * @param {unknown[]} values
   */
  function cloneWithoutProxy(clone, self, values) {
    if (values[0] !== proxy) {
      try {
        return apply(clone, self, values);
      } catch (error) {
        if (!holdersOf(proxy, values[0]).length) throw error;
      }
    }
    const holders = holdersOf(proxy, values);
    // The clone has all variables, which the proxy is to hear of.
    Object.entries(proxy);
    for (const { owner, key } of holders) Reflect.set(owner, key, variables);
    try {
      return apply(clone, self, values);
    } finally {
      for (const { owner, key } of holders) Reflect.set(owner, key, proxy);
    }
  }
  /** @type {ProxyHandler<any>} */
  const handler = { apply: cloneWithoutProxy };
  globals.structuredClone = new Proxy(globals.structuredClone, handler);
  MessagePort.prototype.postMessage = new Proxy(MessagePort.prototype.postMessage, handler);
}

/**
 * Each property at any depth of `top` whose value is `wanted`.
 * @param {object} wanted
 * @param {unknown} top
 */
function holdersOf(wanted, top) {
  const holders = [];
  const values = new Set([top]);
  for (const owner of values) {
    if (!isPlainToSee(owner) || ArrayBuffer.isView(owner)) continue;
    for (const key of ownKeys(owner)) {
      const value = Reflect.getOwnPropertyDescriptor(owner, key)?.value;
      if (value === wanted) holders.push({ owner, key });
      else values.add(value);
    }
  }
  return holders;
}

module.exports = { keepCloneable };
