// @ts-check
// Adds prio's reporter through the variable that keeps the user's own.
"use strict";

const path = require("node:path");

const { warn } = require("../node/exchange.cjs");

/** The first release in which a reporter can leave tests out. */
const OLDEST_MINOR = 62;
const FLAGS_THAT_RUN_NO_TESTS = /^(--list|--ui.*|--help|-h)$/;

/** @param {string} script The one that starts Playwright. */
function attach(script) {
  const [verb, ...words] = process.argv.slice(2);
  if (verb !== "test" || words.some((word) => FLAGS_THAT_RUN_NO_TESTS.test(word))) return;
  const { version } = require(path.join(path.dirname(script), "package.json"));
  if (Number(version.split(".")[1]) < OLDEST_MINOR) {
    warn(`prio steers Playwright 1.${OLDEST_MINOR} or later, so ${version} ran unchanged`);
  } else if (process.env.PW_TEST_REPORTER) {
    warn("PW_TEST_REPORTER is taken, so Playwright ran unchanged");
  } else {
    // Playwright would end the run on a reporter that does not load.
    require("./reporter.cjs");
    process.env.PW_TEST_REPORTER = require.resolve("./reporter.cjs");
  }
}

module.exports = { attach };
