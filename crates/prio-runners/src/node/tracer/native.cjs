// @ts-check
// Asks V8 for the ES modules that Node itself has loaded, of which Node shows no list.
"use strict";

const process = require("node:process");

/** Node loads this part of itself with the first ES module. */
const LOADER = "NativeModule internal/modules/esm/module_job";

/** Their URLs, but for those of a runner's sandboxes. It throws if Node has no inspector. */
function nativeModules() {
  if (Reflect.get(process, "moduleLoadList")?.includes(LOADER) === false) return [];
  const session = new (require("node:inspector").Session)();
  /** @type {string[]} */
  const urls = [];
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => {
    const isSandboxed = Reflect.get(params.executionContextAuxData ?? {}, "isDefault") === false;
    if (params.isModule && !isSandboxed && params.url.startsWith("file:")) urls.push(params.url);
  });
  // This tells of each script that is there already, before it returns.
  session.post("Debugger.enable");
  session.disconnect();
  return urls;
}

module.exports = { nativeModules };
