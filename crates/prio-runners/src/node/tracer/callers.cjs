// @ts-check
// Finds the code that has called a hook. It runs within tests, and so only in the tracer's realm.
"use strict";

/** The nearest few callers mostly tell, and a whole stack is slow to take. */
const DEPTHS = [12, Infinity];
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):\d+:\d+\)?$/gm;

// This is the realm's own `Error`.
Error.prepareStackTrace = (_, calls) => calls;

/**
 * @param {number} depth
 * @param {Function} [above] The stack starts at its caller.
 */
function stackOfFiles(depth, above) {
  Error.stackTraceLimit = depth;
  /** @type {{stack?: NodeJS.CallSite[] | string}} */
  const holder = {};
  Error.captureStackTrace(holder, above);
  const calls = holder.stack;
  const files = [];
  if (typeof calls === "object") {
    for (let at = 0; at < calls.length; at += 1) files.push(calls[at].getScriptNameOrSourceURL());
  } else {
    // V8 gives only text while it is formatting another stack, for which source maps are read.
    for (const [, file] of (calls ?? "").matchAll(FRAME)) files.push(file);
  }
  return { files, isWhole: typeof calls === "object" && calls.length < depth };
}

const ownFile = stackOfFiles(1).files[0] ?? "";
/** That of all of prio's JavaScript. */
const OWN_FOLDER = ownFile.slice(0, -"node/tracer/callers.cjs".length);

/**
 * The file of the nearest caller that `matches`. Node's and prio's are passed over.
 * @param {(file: string) => boolean} matches
 */
function nearestCaller(matches) {
  for (const depth of DEPTHS) {
    const { files, isWhole } = stackOfFiles(depth, nearestCaller);
    for (const file of files) {
      if (file && !file.startsWith("node:") && !file.startsWith(OWN_FOLDER) && matches(file)) return file;
    }
    if (isWhole) break;
  }
  return null;
}

module.exports = { OWN_FOLDER, nearestCaller };
