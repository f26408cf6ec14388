// @ts-check
// Tells whether this Node process is a runner or a task runner, and acts only in those. It has to
// be quick, and to parse on any Node.
"use strict";

const fs = require("fs");
const path = require("path");

const OLDEST_NODE = 18;

/** @typedef {{name: string, title: string, script: string, manifest: string, majors: number[]}} Plugin */

/** @type {{may_be_partial: boolean, own: {runners: Plugin[], variables: string[]}}} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, "..", "settings.json"), "utf8"));

/** @param {() => void} restoreEnvironment */
function start(restoreEnvironment) {
  const script = fs.realpathSync(process.argv[1]);
  const spelled = script.split(path.sep).join("/");
  const runner = settings.own.runners.find((plugin) => RegExp(plugin.script).test(spelled));
  if (runner) {
    restoreEnvironment();
    control(runner, script);
  } else if (settings.may_be_partial) {
    require("./caches.cjs").stopWrites(spelled);
  }
}

/**
 * @param {Plugin} runner
 * @param {string} script
 */
function control(runner, script) {
  const { name } = runner;
  const { guarded, introduce, isTrial, standAside, warn } = require("./exchange.cjs");
  introduce(name);
  guarded(() => {
    const tool = settings.may_be_partial && require("./caches.cjs").wouldCache(settings.own.variables);
    if (tool) {
      warn(`${tool} would cache a part of the tests as a pass of all, so ${runner.title} ran unchanged`);
      // No tool caches a failure.
      if (isTrial) process.exit(1);
      return;
    }
    const { version } = require(path.join(path.dirname(script), runner.manifest, "package.json"));
    const major = parseInt(version);
    const [oldest, newest] = runner.majors;
    if (major >= oldest && major <= newest && parseInt(process.versions.node) >= OLDEST_NODE) {
      require("./ending.cjs").watchExit();
      require(`../${name}/plugin.cjs`).attach(script);
      return;
    }
    const known = `${name} ${oldest} to ${newest} on Node ${OLDEST_NODE} or later`;
    standAside(`prio steers ${known}, so ${version} on Node ${process.versions.node} ran unchanged`);
  });
}

module.exports = { start };
