// @ts-check
// Which of Jest's options a result may rest on: all but those listed here.
"use strict";

const { environment, without } = require("../node/environment.cjs");

const HARMLESS = [
  // Which files and tests run.
  ...["changedFilesWithAncestor", "changedSince", "filter", "findRelatedTests", "lastCommit", "nonFlagArgs"],
  ...["onlyChanged", "onlyFailures", "passWithNoTests", "projects", "runTestsByPath", "shard", "skipFilter"],
  ...["testMatch", "testNamePattern", "testPathIgnorePatterns", "testPathPattern", "testPathPatterns", "testRegex"],
  // When and where they run.
  ...["bail", "forceExit", "maxWorkers", "runInBand", "seed", "testSequencer", "workerIdleMemoryLimit"],
  ...["watch", "watchAll", "watchPathIgnorePatterns", "watchPlugins", "watchman"],
  // Caches. `id` is a digest of the checkout's path.
  ...["cache", "cacheDirectory", "id"],
  // Reports.
  ...["detectOpenHandles", "displayName", "expand", "json", "logHeapUsage", "noStackTrace", "notify", "notifyMode"],
  ...["openHandlesTimeout", "outputFile", "reporters", "showSeed", "silent", "slowTestThreshold"],
  ...["testFailureExitCode", "testLocationInResults", "testResultsProcessor", "useStderr", "verbose"],
  // Coverage.
  ...["collectCoverage", "collectCoverageFrom", "coverageDirectory", "coveragePathIgnorePatterns"],
  ...["coverageProvider", "coverageReporters", "coverageThreshold", "forceCoverageMatch"],
];

/**
 * @param {{path: string, context: {config: {displayName?: {name: string}}}}[]} tests
 * @param {{rootDir: string}} globalConfig
 * @param {{config?: string, projects?: string[]}} flags
 */
function environmentOf(tests, globalConfig, flags) {
  const options = [flags.config, flags.projects, without(globalConfig, HARMLESS)];
  const runs = [];
  for (const { path, context } of tests) {
    runs.push({ file: path, name: context.config.displayName?.name ?? "", project: context.config });
  }
  return environment({ root: globalConfig.rootDir, options }, runs, (config) => without(config, HARMLESS));
}

/**
 * The modules that the options of a project name. Node shows no list of those that a worker imports.
 * @param {any} config
 * @returns {unknown[]}
 */
function filesOfOptions(config) {
  const { globalSetup, resolver, runner, snapshotResolver, testEnvironment, testRunner } = config;
  const files = [globalSetup, resolver, runner, snapshotResolver, testEnvironment, testRunner];
  for (const [, transformer] of config.transform) files.push(transformer);
  return files;
}

module.exports = { environmentOf, filesOfOptions };
