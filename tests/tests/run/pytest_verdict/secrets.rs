//! What the plugin says of a gap or a fault quotes nothing of the tests'.

use prio_runners::{Request, Tracing};
use prio_suite::Listing;

use crate::suites::python;

#[test]
#[ignore = "needs pytest"]
fn no_word_of_a_command_or_an_error_leaves_the_plugin() {
    let project = python();
    project.write(
        "test_it.py",
        "import contextlib, os, subprocess, sys, pytest
TOKEN = os.environ['TOKEN']
def test_shell(): os.system(f'KEY={TOKEN} true')
def test_other_shell(): subprocess.run(f'KEY={TOKEN} true', shell=True)
def test_argument(): subprocess.run([sys.executable, '-I', '-c', 'pass', TOKEN])
def test_missing():
    with contextlib.suppress(OSError): subprocess.run([TOKEN])
def test_named(tmp_path):
    (tmp_path / TOKEN).symlink_to('/bin/sh')
    subprocess.run([tmp_path / TOKEN, '-c', ''])
def test_child(): subprocess.run([sys.executable, '-c', f'import os; os.system(\"{TOKEN}=1\")'])
",
    );
    let request = Request { tracing: Tracing::Always, ..Request::default() };
    let ran = project.adapter("TOKEN=hunter2 pytest", request, &mut |_: &Listing| None);
    let all = format!("{ran:?}");
    assert!(ran.code == 0 && all.contains("runs a shell command") && all.contains("starts `sh`"));
    assert!(!all.contains("hunter2"), "{all}");

    // The plugin reads this marker, and fails on it.
    project.write(
        "test_it.py",
        "import os, pytest\nclass Odd:\n    def __iter__(self): raise KeyError(os.environ['TOKEN'])\n\
         @pytest.mark.depends(on=Odd())\ndef test_it(): pass\n",
    );
    let ran = project.in_own_order("TOKEN=hunter2 pytest");
    let warnings: String = ran.warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.contains("KeyError in prio_pytest") && !warnings.contains("hunter2"));
}
