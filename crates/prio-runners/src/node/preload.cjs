// @ts-check
// Tells whether this Node process is a runner or a task runner, and acts only in those. It has to
// be quick, and to parse on any Node.
"use strict";

const fs = require("fs");
const path = require("path");

const OLDEST_NODE = 18;

/**
 * @typedef {object} Plugin
 * @property {string} name
 * @property {string} title
 * @property {string} script
 * @property {string} manifest
 * @property {number[]} majors
 * @property {import("./library.cjs").Library | null} library
 */

const home = path.dirname(__dirname);
/** @type {{may_be_partial: boolean, own: {runners: Plugin[], variables: string[], is_shard: boolean}}} */
const settings = JSON.parse(fs.readFileSync(path.join(home, "settings.json"), "utf8"));

/** The calls of a runner's function in this process. */
const calls = { finished: 0, isUnderWay: false };

/** @param {() => void} restoreEnvironment */
function start(restoreEnvironment) {
  const script = ownScript();
  const spelled = script.split(path.sep).join("/");
  const runner = settings.own.runners.find((plugin) => RegExp(plugin.script).test(spelled));
  if (runner) {
    restoreEnvironment();
    control(runner, script, (plugin) => plugin.attach(script));
    return;
  }
  const caches = require("./caches.cjs");
  const { hideFromDaemon, isDaemon } = require("./daemon.cjs");
  if (isDaemon(spelled)) {
    restoreEnvironment();
    caches.forgetStop(settings.own.variables);
    return;
  }
  if (settings.may_be_partial) caches.stopWrites(spelled, settings.own.is_shard);

  /** Gives what undoes it, since the process may go on to start a runner as a child. */
  function hidePrio() {
    const { NODE_OPTIONS = "", PATH = "" } = process.env;
    restoreEnvironment();
    return () => void Object.assign(process.env, { NODE_OPTIONS, PATH });
  }
  hideFromDaemon(hidePrio);
  const { watchCalls } = require("./library.cjs");
  for (const plugin of settings.own.runners) {
    if (plugin.library) watchCalls(plugin.library, (file, values) => controlCall(plugin, file, values, hidePrio));
  }
}

/** Its real path, which is empty where Node runs no file, as under `-e`. */
function ownScript() {
  try {
    return fs.realpathSync(process.argv[1]);
  } catch (error) {
    void error;
    return "";
  }
}

/**
 * Each call is a suite of its own.
 * @param {Plugin} runner
 * @param {string} file The library's.
 * @param {unknown[]} values
 * @param {() => () => void} hidePrio
 * @returns {import("./library.cjs").Release | undefined}
 */
function controlCall(runner, file, values, hidePrio) {
  try {
    if (calls.isUnderWay) {
      const text = `a script has two runs of ${runner.title} going at once, so the second ran unchanged`;
      require("./exchange.cjs").warn(text);
      return undefined;
    }
    const showPrio = hidePrio();
    if (calls.finished > 0) beginAnotherSuite();
    const release = control(runner, file, (plugin) => plugin.attachToCall(file, ...values));
    calls.isUnderWay = true;
    return (hasThrown) => {
      calls.isUnderWay = false;
      calls.finished += 1;
      showPrio();
      if (release) require("./exchange.cjs").guarded(() => release(hasThrown));
    };
  } catch (error) {
    // The run is over, or the disk is full.
    void error;
    return undefined;
  }
}

/** A plugin's modules hold the state of one suite. */
function beginAnotherSuite() {
  for (const file of Object.keys(require.cache)) {
    if (file.startsWith(home + path.sep)) delete require.cache[file];
  }
  // A process has one tracer, and that writes for the first suite.
  require("./exchange.cjs").settings.tracing = "never";
}

/**
 * Gives what `attach` has given, if the runner can be controlled.
 * @param {Plugin} runner
 * @param {string} file The runner's script, or its library.
 * @param {(plugin: any) => any} attach
 * @returns {any}
 */
function control(runner, file, attach) {
  const { name } = runner;
  const { guarded, introduce, isTrial, standAside, warn } = require("./exchange.cjs");
  introduce(name);
  let attached;
  guarded(() => {
    const tool = settings.may_be_partial && require("./caches.cjs").wouldCache(settings.own.variables);
    if (tool) {
      warn(`${tool} would cache a part of the tests as a pass of all, so ${runner.title} ran unchanged`);
      // No tool caches a failure.
      if (isTrial) process.exit(1);
      return;
    }
    const { version } = require(path.join(path.dirname(file), runner.manifest, "package.json"));
    const major = parseInt(version);
    const [oldest, newest] = runner.majors;
    if (major >= oldest && major <= newest && parseInt(process.versions.node) >= OLDEST_NODE) {
      require("./ending.cjs").watchExit();
      attached = attach(require(`../${name}/plugin.cjs`));
      return;
    }
    const known = `${name} ${oldest} to ${newest} on Node ${OLDEST_NODE} or later`;
    standAside(`prio steers ${known}, so ${version} on Node ${process.versions.node} ran unchanged`);
  });
  return attached;
}

module.exports = { start };
