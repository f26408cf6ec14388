// @ts-check
// Tells the project's files from all others.
"use strict";

const { relative, resolve, sep } = require("node:path");
const { fileURLToPath } = require("node:url");

const NOT_THE_PROJECTS = /(^|\/)(node_modules|\.git|\.prio|\.yarn)(\/|$)/;

/**
 * @param {string} root
 * @returns {(name: unknown) => string | null} The way from `root` to a file or folder of the project.
 */
function projectPaths(root) {
  return (name) => {
    const text = typeof name === "object" && name ? String(name) : name;
    if (typeof text !== "string" || text.includes("\0") || text.startsWith("[object ")) return null;
    if (text.includes("/node_modules/")) return null;
    const full = text.startsWith("file:") ? fileURLToPath(text) : resolve(text);
    if (!(full + sep).startsWith(root + sep)) return null;
    const own = relative(root, full).replaceAll(sep, "/");
    return NOT_THE_PROJECTS.test(own) ? null : own;
  };
}

module.exports = { projectPaths };
