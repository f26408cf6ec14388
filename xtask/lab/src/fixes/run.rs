//! One run of test classes in a fresh JVM, as `Tests.java` tells of it.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::base::{Base, in_test_folder};

#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    pub classes: Vec<ClassRun>,
    /// The methods that ran within a class's initializer. Methods go by the numbers of their probes.
    pub initializing: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct ClassRun {
    pub name: String,
    pub tests: Vec<Test>,
    /// By its tests and by the set-up that they share.
    pub entered: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Test {
    /// As in `src/test/a/BTest.java::testC`.
    pub name: String,
    pub verdict: Verdict,
    pub seconds: f64,
    pub entered: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    Failed,
    Skipped,
}

pub struct Request<'a> {
    pub classes: &'a [&'a str],
    /// Classes and resources that stand in for the base's.
    pub overlay: Option<&'a Path>,
    pub probes: usize,
    pub seconds: u64,
}

impl Run {
    /// `None` if the JVM hangs or dies.
    pub fn of(base: &Base, request: &Request) -> Result<Option<Self>> {
        let scratch = tempfile::tempdir_in(&base.folder)?;
        let lines = base.folder.join("last-run.tsv");
        fs::write(&lines, "")?;
        let mut java = base.java.java(&base.class_path(request.overlay), request.seconds)?;
        java.arg(format!("-Djava.io.tmpdir={}", scratch.path().display()));
        java.arg("Tests").arg(&lines).arg(request.probes.to_string()).args(request.classes);
        java.current_dir(base.tree()).stdin(Stdio::null());
        if !java.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success() {
            return Ok(None);
        }
        Self::parse(&fs::read_to_string(lines)?, &base.build.test_sources)
    }

    fn parse(lines: &str, sources: &[String]) -> Result<Option<Self>> {
        let mut run = Self::default();
        let mut tests = Vec::new();
        for line in lines.lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["test", class, method, verdict, nanoseconds, entered] => {
                    // JUnit reports a class without tests as a failing test of its own.
                    let Some(name) = test_name(class, method, sources) else { continue };
                    let verdict = match verdict {
                        "passed" => Verdict::Passed,
                        "skipped" => Verdict::Skipped,
                        _ => Verdict::Failed,
                    };
                    let seconds = nanoseconds.parse::<f64>()? / 1e9;
                    tests.push(Test { name, verdict, seconds, entered: numbers(entered)? });
                }
                ["class", name, entered] => run.classes.push(ClassRun {
                    name: name.into(),
                    tests: std::mem::take(&mut tests),
                    entered: numbers(entered)?,
                }),
                ["end", entered] => {
                    run.initializing = numbers(entered)?;
                    return Ok(Some(run));
                }
                _ => bail!("cannot read the test runner's line `{line}`"),
            }
        }
        Ok(None)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.classes.iter().flat_map(|class| &class.tests)
    }
}

fn numbers(list: &str) -> Result<Vec<usize>> {
    Ok(list.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
}

fn test_name(class: &str, method: &str, sources: &[String]) -> Option<String> {
    let mut nesting = class.split('$');
    let source = format!("{}.java", nesting.next()?.replace('.', "/"));
    let path = sources.iter().find(|path| in_test_folder(path) == Some(&source))?;
    let within: Vec<&str> = nesting.chain([method]).collect();
    Some(format!("{path}::{}", within.join(".")))
}
