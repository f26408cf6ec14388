// @ts-check
// Mocha tells of tests and suites, and prio's log of files.
"use strict";

const { ended, finished, guarded, log, started, unowned } = require("../node/exchange.cjs");

// Taken before a test can fake the clock.
const now = performance.now.bind(performance);

/** What one file has done so far. */
class Tally {
  failed = false;
  ran = false;
  retried = false;
  skips = false;
  ms = 0;

  /** @param {import("./files.cjs").TestFile} file */
  constructor(file) {
    this.file = file;
    this.testsLeft = file.picked;
  }

  report() {
    const { failed, retried, ms } = this;
    finished(this.file.id, { failed, ran: this.ran || failed, retried, extent: this.extent(), ms });
    // prio adds up the results of one file.
    this.ms = 0;
  }

  /** @returns {"whole" | "skips" | "cut"} */
  extent() {
    if (this.file.isCut || this.testsLeft > 0) return "cut";
    return this.skips ? "skips" : "whole";
  }
}

class Results {
  /** @type {Map<unknown, Tally>} */
  byMember = new Map();
  /** @type {Tally | undefined} */
  running;
  since = 0;
  /**
   * The files that were left with tests to go. One with both tests and suites at its top runs in two stretches.
   * @type {Set<Tally>}
   */
  paused = new Set();

  /**
   * @param {any} root
   * @param {import("./files.cjs").TestFile[]} files
   */
  constructor(root, files) {
    this.root = root;
    for (const file of files) {
      const tally = new Tally(file);
      for (const member of file.members) this.byMember.set(member, tally);
    }
  }

  /** @param {any} runner */
  listenTo(runner) {
    /** @type {Record<string, (subject: any) => void>} */
    const listeners = {
      suite: (suite) => this.turnTo(this.tallyOf(suite)),
      test: (test) => this.turnTo(this.tallyOf(test)),
      hook: (hook) => this.hookBegins(hook),
      pass: (test) => this.note(test, "ran"),
      retry: (test) => this.note(test, "retried"),
      pending: (test) => this.note(test, "skips"),
      fail: (runnable) => this.fail(runnable),
      "test end": (test) => this.testEnds(test),
      end: () => this.end(),
    };
    for (const [event, listener] of Object.entries(listeners)) {
      runner.on(event, (/** @type {any} */ subject) => guarded(() => listener(subject)));
    }
  }

  /**
   * There is none for a root hook, a test of `--file`, or a suite that a hook has added to the root.
   * @param {any} subject A test, a hook or a suite.
   */
  tallyOf(subject) {
    let member = subject;
    while (member.parent && member.parent !== this.root) member = member.parent;
    // A retry is a copy of its test.
    return this.byMember.get(member.retriedTest?.() ?? member);
  }

  /**
   * A file runs until something else begins, since hooks follow the end of its last test.
   * @param {Tally | undefined} next
   */
  turnTo(next) {
    const last = this.running;
    if (next === last) return;
    this.running = next;
    if (last) this.leave(last);
    if (!next) return;
    this.paused.delete(next);
    started(next.file.id);
    this.since = now();
  }

  /** @param {Tally} tally */
  leave(tally) {
    tally.ms += now() - this.since;
    if (tally.failed || tally.testsLeft <= 0) {
      tally.report();
      return;
    }
    // Or else it would be blamed for another file's crash.
    log("abandoned", tally.file.id);
    this.paused.add(tally);
  }

  /** @param {any} hook */
  hookBegins(hook) {
    if (this.root.getHooks("afterAll").includes(hook)) this.turnTo(undefined);
  }

  /**
   * @param {any} test
   * @param {"ran" | "retried" | "skips"} fact
   */
  note(test, fact) {
    const tally = this.tallyOf(test);
    // A pending test has no event for its beginning.
    this.turnTo(tally);
    if (tally) tally[fact] = true;
  }

  /** @param {any} test */
  testEnds(test) {
    const tally = this.tallyOf(test);
    if (tally) tally.testsLeft -= 1;
  }

  /** @param {any} runnable */
  fail(runnable) {
    const tally = this.tallyOf(runnable);
    if (!tally) {
      unowned("running");
      return;
    }
    tally.failed = true;
    // A test can fail after its file has ended, as by calling `done` again.
    if (tally !== this.running) tally.report();
  }

  end() {
    this.turnTo(undefined);
    for (const tally of this.paused) tally.report();
    ended();
  }
}

module.exports = { Results };
