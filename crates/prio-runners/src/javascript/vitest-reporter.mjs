// @ts-check
// Orders Vitest's test files as prio says, and logs each one as it finishes.

import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

/** @type {typeof import("./exchange.cjs")} */
const { finished, idOf, order } = createRequire(import.meta.url)("./exchange.cjs");

/**
 * @typedef {import("vitest/node").Vitest} Vitest
 * @typedef {import("vitest/node").TestSpecification} Specification
 * @typedef {import("vitest/node").Reporter} Reporter
 */

/**
 * A module of the running Vitest, which cannot be found from this file's folder.
 * @param {string} name
 */
async function importAsVitest(name) {
  const script = createRequire(import.meta.url).resolve(process.argv[1]);
  return import(/* @vite-ignore */ pathToFileURL(createRequire(script).resolve(name)).href);
}

/**
 * The reporters that Vitest would have made, had prio's --reporter not replaced them.
 * @param {Vitest} vitest
 * @returns {Promise<Reporter[]>}
 */
async function displacedReporters(vitest) {
  if (vitest.config.reporters.length > 1) return []; // The command has a --reporter of its own.
  const wanted = [Reflect.get(vitest.vite.config, "test")?.reporters ?? []].flat();
  if (wanted.length === 0) {
    wanted.push("default");
    if (process.env.GITHUB_ACTIONS === "true") wanted.push("github-actions");
  }
  const builtIn =
    (await importAsVitest("vitest/node")).ReportersMap ??
    (await importAsVitest("vitest/reporters")).ReportersMap;
  const made = wanted.map(async (reporter) => {
    const [name, options] = Array.isArray(reporter) ? reporter : [reporter];
    if (typeof name !== "string") return name;
    const file = name.startsWith(".") ? path.resolve(vitest.config.root, name) : name;
    /** @type {() => Promise<{default: unknown}>} */
    const load = () => vitest.import(name === "html" ? "@vitest/ui/reporter" : file);
    return new (builtIn[name] ?? (await load()).default)(options ?? {});
  });
  return Promise.all(made);
}

export default class PrioReporter {
  /** In watch mode, only the first run is prio's. */
  over = false;

  /** @param {Vitest} vitest */
  async onInit(vitest) {
    this.vitest = vitest;
    const displaced = await displacedReporters(vitest);
    Reflect.get(vitest, "reporters").push(...displaced);
    await Promise.all(displaced.map((reporter) => reporter.onInit?.(vitest)));

    const { config } = vitest;
    const Usual = config.sequence.sequencer;
    const isOver = () => this.over;
    config.sequence.sequencer = class {
      usual = new Usual(vitest);
      shard = this.usual.shard?.bind(this.usual);

      /** @param {Specification[]} specifications */
      async sort(specifications) {
        const sorted = await this.usual.sort(specifications);
        if (isOver()) return sorted;
        const kept = await order(sorted, (specification) => specification.moduleId, {
          project: config.root,
          workers: Number(config.maxWorkers) || Math.max(os.availableParallelism() - 1, 1),
          ordered_by: Usual.name === "BaseSequencer" ? null : "sequence.sequencer",
        });
        if (kept.length === 0 && sorted.length > 0) config.passWithNoTests = true;
        return kept;
      }
    };
  }

  /** @param {import("vitest/node").TestModule} file */
  onTestModuleEnd(file) {
    if (this.over || !this.vitest) return;
    const { config } = this.vitest;
    const tests = [...file.children.allTests()];
    const times = file.diagnostic();
    finished(idOf(config.root, file.moduleId), {
      failed: file.state() === "failed",
      ran: file.state() === "passed" && !Reflect.get(this.vitest, "isCancelling"),
      retried: tests.some((test) => test.diagnostic()?.flaky),
      filtered: Boolean(config.testNamePattern),
      ms:
        times.environmentSetupDuration +
        times.prepareDuration +
        times.setupDuration +
        times.collectDuration +
        times.duration,
    });
  }

  onTestRunEnd() {
    this.over = true;
  }
}
