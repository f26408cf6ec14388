//! What the Python package adds to the crates' own time.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::workspace;

use super::table::{Target, row};
use super::timing::{alternate, process, show};

const STUDY: &str = "import prio_study as ps; ps.study('space', 'risk', seeds=0).save('package')";

pub fn run(prio: &Path, folder: &Path, scratch: &Path) -> Result<()> {
    let python = workspace::python_with("python3", &folder.join("package"), &["numpy"])?;
    let mut pip = Command::new(&python);
    pip.args(["-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps"]);
    workspace::run(pip.arg(workspace::root().join("crates/prio-python")))?;

    let mut package = Command::new(&python);
    package.current_dir(scratch).args(["-c", STUDY]);
    let mut command = Command::new(prio);
    command.current_dir(scratch).arg("study").arg(workspace::root().join("data/space"));
    command.args(["--technique=risk", "--seeds=0", "--out=command"]);
    let [through_python, direct] = alternate(
        5,
        [&mut || process(&mut package, |_| true), &mut || process(&mut command, |_| true)],
    )?;
    let of_package = fs::read(scratch.join("package/observations.csv"))?;
    let of_command = fs::read(scratch.join("command/observations.csv"))?;
    ensure!(of_package == of_command, "their observations differ");
    let times = format!("{} against {}", show(through_python), show(direct));
    row(
        "`space` with `risk`, from Python",
        &times,
        through_python / direct,
        "×",
        Target::AtMost(1.1),
    );

    let micros =
        workspace::stdout(Command::new(&python).args(["-c", include_str!("callable.py")]))?;
    for (line, threads) in micros.lines().zip(["one thread", "two threads"]) {
        row(
            "A callable, for each case of nine calls",
            threads,
            line.parse()?,
            " µs",
            Target::AtMost(100.0),
        );
    }
    Ok(())
}
