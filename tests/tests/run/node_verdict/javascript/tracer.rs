//! No test, and no program that the command leaves behind, can feel prio.

use std::time::{Duration, Instant};
use std::{fs, thread};

use prio_tests::files_below;

use super::super::whole_run;
use super::{both, is_vitest, jest, vitest};

/// Counts the calls of all that a hook could use, while it uses files, a program and a port.
const SPYING: &str = r#"
const fs = require('node:fs'), path = require('node:path'), url = require('node:url');
const { MessageChannel } = require('node:worker_threads');
const { execSync } = require('node:child_process');

test('spies', () => {
  const { apply } = Reflect, calls = {}, undo = [];
  const count = (name) => { calls[name] = (calls[name] ?? 0) + 1 };
  const file = url.pathToFileURL(path.resolve('by-url.txt'));
  const foreign = {};
  for (const key of ['href', 'origin', 'protocol', 'hostname', 'pathname']) {
    const value = url.pathToFileURL(path.resolve('foreign.txt'))[key];
    Object.defineProperty(foreign, key, { get: () => (count(key), value) });
  }
  file.toString = foreign.toString = () => count('toString');
  const { port1 } = new MessageChannel();
  const owners = [process, path, url, JSON, Reflect, Error, Object, Date, String.prototype,
    RegExp.prototype, Set.prototype, Array.prototype];
  const spies = owners.flatMap((owner) => Reflect.ownKeys(owner).map((key) => [owner, key]));
  for (const [owner, key] of spies) {
    const { value, writable } = Object.getOwnPropertyDescriptor(owner, key);
    if (typeof value !== 'function' || !writable || key === 'constructor') continue;
    const name = String(key);
    undo.push([owner, key, value, function (...values) { count(name); return apply(value, this, values) }]);
  }
  const formatter = Object.getOwnPropertyDescriptor(Error, 'prepareStackTrace');
  const put = (which) => { for (let at = 0; at < undo.length; at++) undo[at][0][undo[at][1]] = undo[at][which] };
  put(3);
  Object.defineProperty(Error, 'prepareStackTrace', { configurable: true, get() {}, set: () => count('formatter') });
  for (const name in calls) delete calls[name];

  fs.existsSync('relative.txt');
  fs.existsSync(file);
  fs.existsSync(foreign);
  fs.readdirSync('tests', { get recursive() { count('recursive') } });
  execSync('KEY=open-sesame true');
  port1.postMessage({ get type() { count('type') } });

  const seen = { ...calls };
  put(2);
  delete Error.prepareStackTrace;
  if (formatter) Object.defineProperty(Error, 'prepareStackTrace', formatter);
  port1.close();
  fs.appendFileSync(process.env.LOG, `${Object.entries(seen).sort().join(' ')}\n`);
});
"#;

#[test]
#[ignore = "needs Vitest and Jest"]
fn the_tracer_calls_nothing_that_a_test_can_spy_on_and_keeps_no_command_line() {
    for project in both(&[]) {
        project.write("tests/a.test.js", SPYING);
        let untraced = project.run(&["--no-trace"]).exits(0).ran;
        assert_eq!(project.run(&[]).exits(0).ran, untraced);

        let uses = format!("{:?}", whole_run(&project, &[]).traced.unwrap().observed.uses);
        for used in ["relative.txt", "by-url.txt", "starts a program"] {
            assert!(uses.contains(used), "{used} in {uses}");
        }
        // Node 18 takes no URL but its own.
        assert_eq!(uses.contains("foreign.txt"), untraced[0].contains("href"), "{uses}");
        for (path, bytes) in files_below(&project.path().join(".prio")) {
            assert!(!String::from_utf8_lossy(&bytes).contains("sesame"), "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs Vitest and Jest"]
fn mocks_that_a_test_leaves_behind_do_not_blind_the_tracer() {
    let test = "const fs = require('node:fs'), path = require('node:path');
        test('it', () => {
          fs.existsSync('before.txt');
          process.cwd = () => '/elsewhere';
          fs.appendFileSync = () => {};
          fs.existsSync('after.txt');
        });";
    for project in both(&[]) {
        project.write("a.test.js", test);
        let run = whole_run(&project, if is_vitest(&project) { &["--pool=threads"] } else { &[] });
        let uses = format!("{:?}", run.traced.unwrap().observed.uses);
        assert!(uses.contains(r#""before.txt""#) && uses.contains(r#""after.txt""#), "{uses}");
    }
}

#[test]
#[ignore = "needs Vitest"]
fn a_plugins_failure_does_not_quote_the_error() {
    let options = "setupFiles: Object.assign([], { toJSON() { throw Error('open-sesame') } })";
    let project = vitest(&[("a", 0)], "");
    let config = format!(
        "export default {{ test: {{ reporters: [{{ onInit(vitest) {{
           for (const it of vitest.projects) Object.assign(it.config, {{ {options} }});
         }} }}, 'dot'] }} }}"
    );
    project.write("vitest.config.mjs", config);
    let run = project.run(&[]).says("prio's plugin failed (Error at ");
    let mut own_lines = run.stderr.lines().filter(|line| line.starts_with("prio"));
    assert!(own_lines.all(|line| !line.contains("sesame")), "{}", run.stderr);
}

#[test]
#[ignore = "needs Jest"]
fn a_daemon_that_outlives_the_run_can_still_start_node() {
    let mut project = jest(&[("a", 0)], "");
    let daemon = "const fs = require('fs'), { execSync, execFileSync } = require('child_process');
        const node = execSync('command -v node').toString().trim();
        fs.writeFileSync(process.env.LOG + '.up', '');
        const timer = setInterval(() => {
          if (!fs.existsSync(process.env.LOG + '.over') && process.uptime() < 100) return;
          clearInterval(timer);
          const answers = [node, process.execPath].map((it) => execFileSync(it, ['-p', '`up`']));
          new (require('worker_threads').Worker)('', { eval: true }).on('exit', (code) =>
            fs.writeFileSync(process.env.LOG + '.out', answers.join('') + code));
        }, 20);";
    project.write("daemon.js", daemon);
    let script = r#"node daemon.js > /dev/null 2>&1 &
        until [ -e "$LOG.up" ]; do sleep 0.1; done; node_modules/.bin/jest"#;
    project.runner = ["sh", "-c", script].map(String::from).into();
    project.run(&["--runner", "jest"]).exits(0).says("recorded 1 test");

    project.scratch.write("log.over", "");
    let started = Instant::now();
    while !fs::read(project.scratch_file("log.out")).is_ok_and(|it| it == b"up\nup\n0") {
        assert!(started.elapsed() < Duration::from_secs(60), "the daemon's children did not run");
        thread::sleep(Duration::from_millis(20));
    }
}
