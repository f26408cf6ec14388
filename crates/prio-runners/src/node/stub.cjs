// @ts-check
// Every Node process of the command loads this first. A daemon keeps its NODE_OPTIONS for longer
// than prio keeps its temporary folder, so this file stays, and does nothing once that is gone.
// It has to be quick, and to parse on any Node.
"use strict";

const fs = require("fs");
const path = require("path");

// Task runners pass on NODE_OPTIONS and drop the variables that they do not know. So the option
// itself names the folder, in a part of the path that `..` takes back.
const OPTION = /--require[ =]"[^"]*run-([0-9a-f]+)[\\/]+\.\.[\\/]+stub\.cjs"/g;

/** So that the runner's workers, and whatever a test starts, know nothing of prio. */
function restoreEnvironment() {
  const { env } = process;
  const options = (env.NODE_OPTIONS || "").replace(OPTION, "").trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  const own = path.basename(__dirname);
  const folders = (env.PATH || "").split(path.delimiter);
  env.PATH = folders.filter((folder) => path.basename(path.dirname(folder)) !== own).join(path.delimiter);
}

function start() {
  // Where one prio has started another, the inner one has the last option.
  const parts = (process.env.NODE_OPTIONS || "").split(OPTION);
  const home = Buffer.from(parts[parts.length - 2], "hex").toString();
  // Another user may have made a folder of the same name since.
  if (fs.statSync(home).uid !== fs.statSync(__filename).uid) return;
  require(path.join(home, "node", "preload.cjs")).start(restoreEnvironment);
}

try {
  start();
} catch (error) {
  // The run is over, or the disk is full. prio says so if it has heard from no runner.
  void error;
}
