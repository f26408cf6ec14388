// @ts-check
// nyc and c8 write their reports once Mocha has ended, after a trial too.
"use strict";

const fs = require("node:fs");
const { basename, dirname, join, resolve, sep } = require("node:path");

const { folder, settings } = require("../node/exchange.cjs");

/** Has prio put back the reports of the run before. */
function keepCoverageReports() {
  const reports = reportFolder();
  if (!reports?.startsWith(join(settings.root, sep)) || !fs.existsSync(reports)) return;
  const kept = join(folder, "kept");
  fs.mkdirSync(kept, { recursive: true });
  for (const [index, file] of filesIn(reports).entries()) {
    fs.cpSync(file, join(kept, `${index}.copy`), { preserveTimestamps: true });
    fs.writeFileSync(join(kept, `${index}.path`), file);
  }
}

function reportFolder() {
  const { NYC_CONFIG, NODE_V8_COVERAGE } = process.env;
  if (NYC_CONFIG) {
    const { cwd, reportDir } = JSON.parse(NYC_CONFIG);
    return resolve(cwd ?? "", reportDir ?? "coverage");
  }
  // By default, c8 gathers its counts in `tmp` among its reports.
  if (NODE_V8_COVERAGE && basename(NODE_V8_COVERAGE) === "tmp") return dirname(resolve(NODE_V8_COVERAGE));
  return undefined;
}

/**
 * @param {string} parent
 * @returns {string[]}
 */
function filesIn(parent) {
  const files = [];
  for (const entry of fs.readdirSync(parent, { withFileTypes: true })) {
    const path = join(parent, entry.name);
    if (entry.isDirectory()) files.push(...filesIn(path));
    if (entry.isFile()) files.push(path);
  }
  return files;
}

module.exports = { keepCoverageReports };
