// @ts-check
// The listing's `environment`: the runner's options, Node's, and the variables. Each is a digest,
// spelled alike in any checkout.
"use strict";

const { createHash } = require("node:crypto");
const { isMap, isRegExp, isSet } = require("node:util").types;

const { idOf, settings } = require("./exchange.cjs");
const { LIST_OF_VARIABLES, PASSING, settingOf } = require("./tracer/variables.cjs");

/** Node, ICU and OpenSSL read these in C, and a runner reads the first five before any test can. */
const HEEDED = [
  ...["CI", "FORCE_COLOR", "NO_COLOR", "NODE_DISABLE_COLORS", "NODE_ENV"],
  ...["NODE_OPTIONS", "NODE_PATH", "NODE_PRESERVE_SYMLINKS", "NODE_PENDING_DEPRECATION", "NODE_NO_WARNINGS"],
  ...["NODE_EXTRA_CA_CERTS", "NODE_TLS_REJECT_UNAUTHORIZED", "OPENSSL_CONF", "SSL_CERT_DIR", "SSL_CERT_FILE"],
  ...["TZ", "LANG", "LC_ALL", "LC_MESSAGES", "NODE_ICU_DATA", "ICU_TIMEZONE_FILES_DIR", "UV_THREADPOOL_SIZE"],
];

/** The variables as the command gave them. What the config makes of them follows from its files. */
const variables = { ...process.env };
const nodeFlags = [...process.execArgv];

/**
 * What JSON is to have for `value`, whatever order its keys were set in.
 * @param {any} value
 * @param {Set<object>} spelled The objects so far, since options may hold a cycle.
 */
function spell(value, spelled) {
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "bigint" || isRegExp(value)) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (spelled.has(value)) return "as above";
  spelled.add(value);
  if (Array.isArray(value) || isMap(value) || isSet(value)) return [...value];
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, value[key]]));
}

/** @param {unknown} value */
function digest(value) {
  const spelled = new Set();
  const text = JSON.stringify([value], (_, part) => spell(part, spelled));
  const anywhere = text.replaceAll(JSON.stringify(settings.root).slice(1, -1), "<root>");
  return createHash("sha256").update(anywhere).digest("hex").slice(0, 16);
}

/**
 * A copy of `options` without those that are `harmless`.
 * @param {any} options
 * @param {string[]} harmless A dot leads into an option's own.
 */
function without(options, harmless) {
  const rest = { ...options };
  for (const name of harmless) {
    const [key, ...below] = name.split(".");
    if (below.length === 0) delete rest[key];
    else rest[key] = without(rest[key], [below.join(".")]);
  }
  return rest;
}

/** The settings of Node itself. The system may give the time zone and the locale. */
function settingsOfNode() {
  const { locale, timeZone } = globalThis.Intl?.DateTimeFormat().resolvedOptions() ?? {};
  /** @type {Record<string, string>} */
  const all = {
    "the time zone": digest(timeZone),
    "the locale": digest(locale),
    "Node's options": digest(nodeFlags),
  };
  for (const name of HEEDED) all[settingOf(name)] = digest(variables[name]);
  return all;
}

function settingsIfRead() {
  const names = Object.keys(variables).sort();
  /** @type {Record<string, string>} */
  const all = { [LIST_OF_VARIABLES]: digest(names.filter((name) => !PASSING.test(name))) };
  for (const name of names) all[settingOf(name)] = digest(variables[name]);
  return all;
}

/**
 * What the tests run in. Where a suite has projects, a file's trace holds only for the projects
 * that it ran in, and for their options.
 * @template {object} Project
 * @param {{root: string, options: unknown}} suite `options` are those of all projects.
 * @param {{file: string, name: string, project: Project}[]} runs Each file in each of its projects.
 * @param {(project: Project) => unknown} optionsOf Those that a result may rest on.
 */
function environment({ root, options }, runs, optionsOf) {
  /** @type {Map<Project, string>} */
  const projects = new Map();
  /** @type {Map<string, string[]>} */
  const ofFiles = new Map();
  for (const { file, name, project } of runs) {
    const ofProject = projects.get(project) ?? digest([name, optionsOf(project)]);
    projects.set(project, ofProject);
    ofFiles.set(file, [...(ofFiles.get(file) ?? []), ofProject]);
  }
  const hasProjects = projects.size > 1 || runs.some((run) => run.name);
  /** @type {Record<string, Record<string, string>>} */
  const byTest = {};
  for (const [file, digests] of hasProjects ? ofFiles : []) {
    const id = idOf(root, file);
    byTest[id] = { [`the set of projects that run ${id}`]: digests.sort().join() };
  }
  const ofRunner = digest([options, hasProjects ? [] : [...projects.values()]]);
  return {
    interpreter: `node ${parseInt(process.versions.node)} on ${process.platform}`,
    settings: { "the runner's options": ofRunner, ...settingsOfNode() },
    settings_by_test: byTest,
    settings_if_read: settingsIfRead(),
  };
}

module.exports = { environment, variables, without };
