// @ts-check
// Which of Vitest's options a result may rest on: all but those listed here.
"use strict";

const { existsSync } = require("node:fs");
const path = require("node:path");

const { environment, variables, without } = require("../node/environment.cjs");

const HARMLESS = [
  // Which files and tests run.
  ...["_cliFilters", "changed", "cliExclude", "dir", "exclude", "filters", "include", "lastFailed"],
  ...["passWithNoTests", "project", "related", "shard", "sinceLastRun", "tagsFilter", "testNamePattern"],
  // When and where they run.
  ...["bail", "fileParallelism", "maxWorkers", "minWorkers", "sequence.seed", "sequence.sequencer"],
  ...["poolOptions.forks.maxForks", "poolOptions.forks.minForks"],
  ...["poolOptions.threads.maxThreads", "poolOptions.threads.minThreads"],
  ...["forceRerunTriggers", "run", "standalone", "watch", "watchTriggerPatterns"],
  // Caches.
  ...["cache", "fsModuleCache", "fsModuleCachePath"],
  // Reports and the user's interface.
  ...["_apiRequested", "api", "attachmentsDir", "clearScreen", "color", "coverage", "expandSnapshotDiff"],
  ...["experimental.diagnostics", "hideSkippedTests", "includeTaskLocation", "logHeapUsage", "mergeReportsLabel"],
  ...["open", "outputFile", "printConsoleTrace", "reporter", "reporters", "silent", "slowTestThreshold"],
  ...["snapshotOptions.expand", "ui", "uiBase", "uiOptions"],
  // What the other options were resolved from. Each project counts for its own files.
  ...["c", "p", "r", "t", "w"],
  ...["_rawTestConfig", "cliOptions", "config", "projects", "providedOptions", "resolvedProjects", "workspace"],
];

/** @param {any} holder Vitest, or one of its projects. */
function viteConfigOf(holder) {
  return (holder.vite ?? holder.server).config;
}

/** @param {any} holder */
function optionsOf(holder) {
  const { configFile, define, env, mode } = viteConfigOf(holder);
  // Those that the command has set count only for the tests that read them.
  const fromFiles = Object.entries(env).filter(([name, value]) => variables[name] !== value);
  const test = without(holder.config, HARMLESS);
  if (!test.browser?.enabled) delete test.browser;
  return { configFile, define, env: fromFiles, mode, test };
}

/**
 * @param {{file: string, name: string, project: object}[]} runs Each file in each of its projects.
 * @param {any} vitest
 */
function environmentOf(runs, vitest) {
  return environment({ root: vitest.config.root, options: optionsOf(vitest) }, runs, optionsOf);
}

/**
 * The config with what it imports, and the files of variables that Vite looks for.
 * @param {any} holder
 * @returns {unknown[]}
 */
function filesOfOptions(holder) {
  const { configFile, configFileDependencies, envDir, mode } = viteConfigOf(holder);
  const files = [configFile, ...configFileDependencies];
  if (!envDir) return files;
  files.push(path.join(envDir, ".env"), path.join(envDir, ".env.local"));
  for (const name of [`.env.${mode}`, `.env.${mode}.local`]) {
    const file = path.join(envDir, name);
    // Another mode is a word of the command, which is not kept. What a new file sets counts in `env`.
    if (mode === "test" || existsSync(file)) files.push(file);
  }
  return files;
}

module.exports = { environmentOf, filesOfOptions };
