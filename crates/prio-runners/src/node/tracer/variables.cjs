// @ts-check
// Hears of the environment variables that are read, through a proxy of `process.env`.
"use strict";

const { platform } = require("node:process");

const { get, getOwnPropertyDescriptor, has, ownKeys, set } = Reflect;

/**
 * @typedef {import("./seen.cjs").Seen} Seen
 * @typedef {object} Readers
 * @property {(setting: string) => boolean} isKnown Whether it counts already, whoever reads it.
 * @property {(setting: string) => Seen | null} current Whom the read that is under way counts for.
 */

const LIST_OF_VARIABLES = "the list of environment variables";
/**
 * What a shell, a package manager, a task runner or a CI service sets anew for each command. These
 * count where they are read by name, and not as a part of a list or a copy of all.
 */
const PASSING = new RegExp(
  "^(_|OLDPWD|SHLVL|COLUMNS|LINES|HOSTNAME|WINDOWID|TERM_SESSION_ID|TMUX|TMUX_PANE|INVOCATION_ID|" +
    "TURBO_(HASH|CACHE|FORCE)|NX_(TASK_HASH|SKIP_NX_CACHE|TERMINAL_OUTPUT_PATH|INVOCATION_.*|BASE|HEAD)|" +
    "JOURNAL_STREAM|SYSTEMD_EXEC_PID|(SSH|npm|GITHUB|RUNNER|ACTIONS|CI|GITLAB|BUILDKITE|CIRCLE)_.*)$",
);

/** @param {string} name */
function settingOf(name) {
  return `the variable \`${platform === "win32" ? name.toUpperCase() : name}\``;
}

/** Follows one pass over all variables, which asks for each in turn and may take its value. */
class Pass {
  described = 0;
  taken = 0;

  /**
   * @param {(string | symbol)[]} keys
   * @param {Seen | null} reader
   */
  constructor(keys, reader) {
    this.keys = keys;
    this.reader = reader;
  }

  /** @param {string | symbol} key */
  describes(key) {
    if (this.keys[this.described] !== key) return false;
    this.described += 1;
    return true;
  }

  /** @param {string | symbol} key */
  takes(key) {
    if (this.taken !== this.described - 1 || this.keys[this.taken] !== key) return false;
    this.taken += 1;
    return true;
  }
}

/**
 * @param {object} variables
 * @param {Readers} readers
 */
function watchVariables(variables, readers) {
  let pass = new Pass([], null);
  /** @type {Map<string, string>} Some code reads a variable in its innermost loop. */
  const settings = new Map();

  /** @param {string | symbol} key */
  function note(key) {
    if (typeof key !== "string") return;
    if (!settings.has(key)) settings.set(key, settingOf(key));
    const setting = /** @type {string} */ (settings.get(key));
    if (!readers.isKnown(setting)) readers.current(setting)?.settings.add(setting);
  }

  /** @type {object} */
  const proxy = new Proxy(variables, {
    get(target, key) {
      if (!pass.takes(key)) note(key);
      else if (typeof key === "string" && !PASSING.test(key)) pass.reader?.settings.add(settingOf(key));
      return get(target, key);
    },
    has(target, key) {
      note(key);
      return has(target, key);
    },
    getOwnPropertyDescriptor(target, key) {
      if (!pass.describes(key)) note(key);
      return getOwnPropertyDescriptor(target, key);
    },
    ownKeys(target) {
      pass = new Pass(ownKeys(target), readers.current(LIST_OF_VARIABLES));
      pass.reader?.settings.add(LIST_OF_VARIABLES);
      return pass.keys;
    },
    // Node sets a variable only if its own object is the receiver.
    set: (target, key, value, receiver) => set(target, key, value, receiver === proxy ? target : receiver),
  });
  return proxy;
}

module.exports = { LIST_OF_VARIABLES, PASSING, settingOf, watchVariables };
