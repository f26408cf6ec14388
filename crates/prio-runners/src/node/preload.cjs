// @ts-check
// Every Node process of the command loads this first. It acts only in one that is a runner,
// and so has to be quick, and to parse on any Node.
"use strict";

const fs = require("fs");
const path = require("path");

const OLDEST_NODE = 18;
const home = path.dirname(__dirname);

/** @typedef {{title: string, script: string, manifest: string, majors: number[]}} Plugin */

/** So that the runner's workers, and whatever a test starts, know nothing of prio. */
function restoreEnvironment() {
  const { env } = process;
  const options = (env.NODE_OPTIONS || "").replace(env.PRIO_NODE_OPTION || "", "").trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  delete env.PRIO_NODE_OPTION;
  const folders = (env.PATH || "").split(path.delimiter);
  const shims = path.join(path.basename(home), "node", "bin");
  env.PATH = folders.filter((folder) => !folder.endsWith(shims)).join(path.delimiter);
}

function start() {
  const script = fs.realpathSync(process.argv[1]);
  /** @type {Plugin[]} */
  const runners = JSON.parse(fs.readFileSync(path.join(home, "settings.json"), "utf8")).runners;
  const runner = runners.find((it) => RegExp(it.script).test(script.split(path.sep).join("/")));
  if (!runner) return;
  restoreEnvironment();
  const name = runner.title.toLowerCase();
  const { guarded, introduce, warn } = require("./exchange.cjs");
  introduce(name);
  guarded(() => {
    const { version } = require(path.join(path.dirname(script), runner.manifest, "package.json"));
    const [major, [oldest, newest]] = [parseInt(version), runner.majors];
    if (major >= oldest && major <= newest && parseInt(process.versions.node) >= OLDEST_NODE) {
      require(`../${name}/plugin.cjs`).attach(script);
      return;
    }
    const known = `${name} ${oldest} to ${newest} on Node ${OLDEST_NODE} or later`;
    warn(`prio steers ${known}, so ${version} on Node ${process.versions.node} ran unchanged`);
  });
}

try {
  start();
} catch (error) {
  // A process with no script, or a full disk. prio says so if it has heard from no runner.
  void error;
}
