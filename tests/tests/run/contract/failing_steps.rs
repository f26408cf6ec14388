//! prio's own piece fails at each of its steps, and the plain command's tests and exit code result.

use std::fs;

use super::runner::runner_of;
use crate::project::Project;

/// Each step, and a shell line that breaks it once prio has made its folder `$own`.
const PYTEST: &[(&str, &str)] = &[
    ("start", "rm -r $own/suites"),
    ("load", "echo 'raise ImportError' > $own/python/prio_pytest/results.py"),
    ("list", "echo 'Listing.of = None' >> $own/python/prio_pytest/listing.py"),
    (
        "ask",
        "echo 'Exchange.file = lambda *_: \"/dev/null/x\"' >> $own/python/prio_pytest/exchange.py",
    ),
    (
        "be understood",
        "echo 'Listing.of = lambda *_, **__: {}' >> $own/python/prio_pytest/listing.py",
    ),
    ("follow", "echo 'Exchange.plan = lambda _: {1: 2}' >> $own/python/prio_pytest/exchange.py"),
    ("report", "echo '_sum_up = None' >> $own/python/prio_pytest/results.py"),
];
const NODE: &[(&str, &str)] = &[
    ("start", "rm -r $own/suites"),
    ("load", "echo 'throw 1' | tee $own/*/plugin.cjs > /dev/null"),
    (
        "list",
        "echo 'orderListed = module.exports.orderListed = async () => { throw 1 }' >> $own/node/exchange.cjs",
    ),
    ("ask", "echo 'ask = async () => { throw 1 }' >> $own/node/exchange.cjs"),
    (
        "be understood",
        "echo 'introduce = module.exports.introduce = () => { runner = 1 }' >> $own/node/exchange.cjs",
    ),
    ("follow", "echo 'follow = null' >> $own/node/exchange.cjs"),
    ("report", "echo 'module.exports.finished = null' >> $own/node/exchange.cjs"),
];
const NEXTEST: &[(&str, &str)] = &[
    ("list", r#"case "$*" in *" list "*) exit 1; esac"#),
    ("be understood", r#"case "$*" in *" list "*) echo '[1'; exit; esac"#),
    ("follow", "[ -f $own/nextest.toml ] && echo '= =' > $own/nextest.toml"),
    ("report", "[ -f $own/nextest.toml ] && mkdir $own/junit.xml"),
];
const GO: &[(&str, &str)] = &[
    ("start", r#"case "$*" in *" env "*) exit 1; esac"#),
    ("list", r#"case "$*" in *" list "*) exit 1; esac"#),
    ("be understood", r#"case "$*" in *" list "*) echo '[1'; exit; esac"#),
];
const CTEST: &[(&str, &str)] = &[
    ("start", r#"case "$*" in *" -N"*) exit 1; esac"#),
    ("list", r#"case "$*" in *json-v1*) exit 1; esac"#),
    ("be understood", r#"case "$*" in *json-v1*) echo '[1'; exit; esac"#),
    ("follow", "[ -d $own/tests ] && echo '((' > $own/tests/CTestTestfile.cmake"),
    ("report", "[ -d $own ] && mkdir -p $own/log"),
];
const JVM: &[(&str, &str)] =
    &[("start", "rm -r $own/suites"), ("follow", "rm $own/test-agent.txt")];

pub(crate) fn whichever_step_of_prios_fails_the_plain_run_results(
    mut project: Project,
    runner: &str,
) {
    let runner = runner_of(runner).name();
    project.break_tests(&["b"]);
    let plain = Plain { runner, code: project.plain(&[]).failing_code() };
    let temporary = project.scratch_file("tmp");
    fs::create_dir(&temporary).unwrap();
    plain.results(&project, "plan", &["--budget", "0", "--since", "gone"], &temporary);
    plain.results(&project, "record", &["--report", "/dev/null/report"], &temporary);
    if ["pytest", "nextest", "ctest"].contains(&runner) {
        // The others cannot run without a temporary folder themselves.
        plain.results(&project, "prepare", &[], "/dev/null/tmp");
    }

    let steps = match runner {
        "pytest" => PYTEST,
        "nextest" => NEXTEST,
        "go-test" => GO,
        "ctest" => CTEST,
        "maven" | "gradle" => JVM,
        _ => NODE,
    };
    let wrapper = ["sh".into(), project.scratch_file("break.sh")];
    project.runner.splice(..0, wrapper);
    for (step, line) in steps {
        let script = format!("own=$(echo $TMPDIR/prio-*)\n{line}\nexec \"$@\"\n");
        project.scratch.write("break.sh", script);
        plain.results(&project, step, &[], &temporary);
    }
}

/// The plain command, which runs the tests `a` and `b` and ends in `code`.
struct Plain {
    runner: &'static str,
    code: i32,
}

impl Plain {
    /// Checks that a run in which prio fails to do `step` ends like the plain one, with a warning.
    fn results(&self, project: &Project, step: &str, flags: &[&str], temporary: &str) {
        let flags = [&["--runner", self.runner, "--no-confirm"], flags].concat();
        let run = project.finish(project.line(Some(&flags), &[]).env("TMPDIR", temporary));
        assert!(run.stderr.contains("prio: warning: "), "failing to {step}: {run:#?}");
        let mut ran = run.sorted();
        // nextest finds out that it cannot report only once it has run the tests.
        if self.runner == "nextest" && step == "report" {
            ran.dedup();
        }
        assert_eq!(run.code, Some(self.code), "{step}: {run:#?}");
        assert_eq!(ran, ["a", "b"], "{step}: {run:#?}");
    }
}
