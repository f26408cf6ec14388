// @ts-check
// Mocha loads every file in its own order, since any of them may add a root hook, say `.only` or set a global.
// The plan then applies to what the files have put into the root suite.
"use strict";

const { ChildProcess } = require("node:child_process");
const { existsSync } = require("node:fs");
const { createRequire } = require("node:module");
const { resolve } = require("node:path");

const { guarded, interactive, isTrial, orderListed, pluginFailed, standAside, unowned } = require("../node/exchange.cjs");
const { keepCoverageReports } = require("./coverage.cjs");
const { arrange, filesOf } = require("./files.cjs");
const { followPlanInParallel } = require("./parallel.cjs");
const { Results } = require("./results.cjs");

// A test file may change the folder as it loads.
const project = process.cwd();

/** @param {string} script */
function attach(script) {
  if (isTrial) guarded(keepCoverageReports);
  const helpers = requireOfMocha(script, "cli/run-helpers");
  const stopWatching = watchForRestart(resolve(script, "../../lib/cli/cli.js"));
  const { runMocha } = helpers;
  helpers.runMocha = (/** @type {any} */ mocha, /** @type {any} */ options) => {
    stopWatching();
    guarded(() => control(script, mocha, options));
    return runMocha(mocha, options);
  };
}

/**
 * @param {string} script
 * @param {string} name A CommonJS module in `lib`, which ends in `.cjs` since Mocha 12.
 */
function requireOfMocha(script, name) {
  const stem = resolve(script, "../../lib", name);
  return createRequire(script)(existsSync(`${stem}.cjs`) ? `${stem}.cjs` : `${stem}.js`);
}

/**
 * Given a flag for Node, Mocha starts itself anew in a child, which has no plugin.
 * @param {string} entry The child's script.
 */
function watchForRestart(entry) {
  const prototype = /** @type {any} */ (ChildProcess.prototype);
  const { spawn } = prototype;
  /** @param {{args?: string[]}} options */
  function watched(options) {
    guarded(() => {
      if (options.args?.includes(entry)) leaveToChild(options.args);
    });
    // @ts-expect-error `this` is the child process.
    return spawn.call(this, options);
  }
  prototype.spawn = watched;
  return () => {
    if (prototype.spawn === watched) prototype.spawn = spawn;
  };
}

/** @param {string[]} args */
function leaveToChild(args) {
  if (args.some((word) => /^(inspect$|--inspect|--watch$)/.test(word))) interactive();
  standAside("Mocha starts itself anew to pass flags to Node, which you can put in NODE_OPTIONS instead");
}

/**
 * Changes this one instance, so that a Mocha which a test makes is left alone.
 * @param {string} script
 * @param {any} mocha
 * @param {any} options The command line and the configuration files, merged.
 */
function control(script, mocha, options) {
  if (options.watch) interactive();
  for (const mode of ["watch", "dry-run"]) {
    if (options[mode]) {
      standAside(`prio does not steer Mocha's --${mode}`);
      return;
    }
  }
  if (isTrial) {
    mocha.bail(false);
    // Workers go by the options.
    mocha.options.bail = false;
    mocha.reporter(class Silent {});
    // Or else Mocha's own listener for `exit` has the last word on the code.
    options.exit = true;
  }
  if (!options.passOnFailingTestSuite) setExitCodeEarly(mocha);
  if (mocha._runnerClass.prototype.isParallelMode()) {
    const { BufferedWorkerPool } = requireOfMocha(script, "nodejs/buffered-worker-pool");
    followPlanInParallel(mocha, BufferedWorkerPool, project);
    return;
  }
  reportLoadingFailure(mocha);
  followPlan(mocha, options);
}

/**
 * Mocha sets its code only as the process exits, after prio has logged it.
 * @param {any} mocha
 */
function setExitCodeEarly(mocha) {
  const { run } = mocha;
  mocha.run = (/** @type {((failures: number) => void) | undefined} */ done) =>
    run.call(mocha, (/** @type {number} */ failures) => {
      if (failures > 0) process.exitCode = 1;
      done?.(failures);
    });
}

/** @param {any} mocha */
function reportLoadingFailure(mocha) {
  const { loadFilesAsync } = mocha;
  mocha.loadFilesAsync = async (/** @type {unknown[]} */ ...args) => {
    try {
      return await loadFilesAsync.apply(mocha, args);
    } catch (error) {
      guarded(() => unowned("loading"));
      throw error;
    }
  };
}

/**
 * When the root suite starts, `--delay` is over and `.only` is applied. The runner has also counted its tests by then,
 * so `--fail-zero` does not fail a plan that leaves none.
 * @param {any} mocha
 * @param {any} options
 */
function followPlan(mocha, options) {
  const Base = mocha._runnerClass;
  mocha._runnerClass = class Runner extends Base {
    /**
     * @param {any} suite
     * @param {() => void} done
     */
    runSuite(suite, done) {
      if (suite !== mocha.suite) {
        super.runSuite(suite, done);
        return;
      }
      // Outside the promise, an error stays an uncaught exception.
      plan(this, mocha, options)
        .catch(pluginFailed)
        .then(() => Base.immediately(() => super.runSuite(suite, done)));
    }
  };
}

/**
 * @param {any} runner
 * @param {any} mocha
 * @param {any} options
 */
async function plan(runner, mocha, options) {
  const root = mocha.suite;
  const setups = (options.file ?? []).map((/** @type {string} */ file) => resolve(project, file));
  const files = filesOf(runner, root, { project, loaded: mocha.files, setups });
  new Results(root, files).listenTo(runner);
  const planned = await orderListed(files, (file) => file.id, {
    project,
    workers: 1,
    filtered: Boolean(mocha.options.grep) || root.hasOnly(),
    ordered_by: options.sort ? "--sort" : null,
    unit: "file",
    tests: files.map(({ id, path }) => ({ id, file: path })),
  });
  arrange(root, files, planned);
}

module.exports = { attach };
