// @ts-check
// Keeps prio out of Nx's daemon, which outlives the command and runs none of its tasks.
// It has to parse on any Node.
"use strict";

const { afterLoad } = require("./library.cjs");

const DAEMON = /\/nx\/(dist\/)?src\/daemon\/server\/start\.js$/;
/** Recent releases also send a running daemon the variables of each command. */
const SENDER = /[\\/]nx[\\/].*[\\/]daemon-environment\.js$/;
const READERS = ["getDaemonEnv", "getDaemonSpawnEnv"];

/** @param {string} script This process's, with `/` between its parts. */
function isDaemon(script) {
  return DAEMON.test(script);
}

/** @param {() => () => void} hidePrio Takes prio out of the environment, and gives what puts it back. */
function hideFromDaemon(hidePrio) {
  afterLoad(SENDER, ({ exports }) => {
    for (const name of READERS) {
      const read = exports[name];
      if (typeof read !== "function") continue;
      Reflect.set(exports, name, (/** @type {unknown[]} */ ...values) => {
        const showPrio = hidePrio();
        try {
          return read(...values);
        } finally {
          showPrio();
        }
      });
    }
  });
}

module.exports = { hideFromDaemon, isDaemon };
