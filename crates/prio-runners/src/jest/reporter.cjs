// @ts-check
// Logs each test file as Jest starts and finishes it.
"use strict";

const { ended, finished, guarded, idOf, started } = require("../node/exchange.cjs");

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

  /** @param {{path: string}} test */
  onTestStart(test) {
    guarded(() => started(idOf(this.config.rootDir, test.path)));
  }

  onRunComplete() {
    guarded(ended);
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
