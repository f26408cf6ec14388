// @ts-check
// Logs each test file as Jest finishes it.
"use strict";

const { finished, guarded, idOf } = require("./exchange.cjs");

/**
 * @typedef {{rootDir: string, testNamePattern?: string}} GlobalConfig
 * @typedef {object} FileResult
 * @property {string} testFilePath
 * @property {number} numFailingTests
 * @property {number} numPassingTests
 * @property {{code?: string} | undefined} testExecError Set when the file failed to load.
 * @property {{start: number, end: number}} perfStats
 * @property {{invocations?: number}[]} testResults
 */

module.exports = class Reporter {
  /** @param {GlobalConfig} config */
  constructor(config) {
    this.config = config;
  }

  /**
   * @param {unknown} _test
   * @param {FileResult} result
   */
  onTestResult(_test, result) {
    guarded(() => this.log(result));
  }

  /** @param {FileResult} result */
  log(result) {
    finished(idOf(this.config.rootDir, result.testFilePath), {
      failed: result.numFailingTests > 0 || Boolean(result.testExecError),
      ran: result.numPassingTests > 0,
      retried: result.testResults.some((test) => (test.invocations ?? 1) > 1),
      filtered: Boolean(this.config.testNamePattern),
      ms: result.perfStats.end - result.perfStats.start,
    });
  }
};
