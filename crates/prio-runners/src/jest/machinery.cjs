// @ts-check
// The files of Jest that read the project's for it.
"use strict";

const PACKAGES = [
  String.raw`@jest[\\/](reporters|test-sequencer|transform)`,
  "jest-(haste-map|message-util|resolve|runner|runtime)",
  "(babel|ts)-jest",
  "source-map-support",
];

const MACHINERY = new RegExp(String.raw`node_modules[\\/](${PACKAGES.join("|")})[\\/]`);

module.exports = { MACHINERY };
