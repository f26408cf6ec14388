//! The contract's suite, with a class for each test. It is compiled once, so that a run is quick.

use std::fs;
use std::path::{Path, PathBuf};

use prio_tests::{Finished, files_below, installed};
use serde_json::json;

use super::projects::{self, PROBE, add_module, java_home};
use crate::project::Project;
use crate::suites::Suite;

const CLASSES: &str = "target/test-classes";

pub(crate) fn maven(suite: Suite) -> Project {
    let project = projects::maven("surefire:test");
    add_module(&project, ".", &["jupiter"], "");
    with_tests(project, suite)
}

pub(crate) fn gradle(suite: Suite) -> Project {
    // What breaks a test here lies outside the project, where Gradle does not look.
    let script = format!(
        "onJupiter()
         test {{ testClassesDirs = files('{CLASSES}'); classpath += testClassesDirs; outputs.upToDateWhen {{ false }} }}"
    );
    with_tests(projects::gradle("test", &script), suite)
}

fn with_tests(project: Project, suite: Suite) -> Project {
    let (classes, creation) = names_that_list_in_order(suite, &project);
    for (class, (name, ms)) in classes.iter().zip(suite) {
        let text = format!(
            "package suite;\n\nclass {class} {{\n  @org.junit.jupiter.api.Test\n  \
             void it() throws Exception {{\n    probe.Probe.step({}, {ms});\n  }}\n}}\n",
            json!(name)
        );
        project.write(&format!("tests/suite/{class}.java"), text);
    }
    project.write("tests/probe/Probe.java", PROBE);
    compile(&project);
    let folder = project.path().join(CLASSES).join("suite");
    create_anew(&folder, &creation, files_below(&folder).into_iter());
    assert_eq!(listed_in(&folder), classes);
    project.commit();
    project
}

pub(crate) fn compile(project: &Project) {
    let _ = fs::remove_dir_all(project.path().join(CLASSES));
    fs::create_dir_all(project.path().join(CLASSES)).unwrap();
    let libraries = files_with_ending(&installed("jvm/repository/org/junit"), "jar");
    let mut javac = project.command(java_home().join("bin/javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", CLASSES, "-cp"]);
    javac.arg(std::env::join_paths(libraries).unwrap());
    Finished::of(javac.args(files_with_ending(&project.path().join("tests"), "java"))).ok();
}

fn files_with_ending(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let files = files_below(folder).into_keys();
    files.filter(|file| file.extension().is_some_and(|it| it == ending)).collect()
}

/// Both tools run classes in the file system's order. That follows a hash of the names, or else the
/// order in which the files were made, which this gives too.
fn names_that_list_in_order(suite: Suite, project: &Project) -> (Vec<String>, Vec<String>) {
    let folder = project.scratch.path().join("names");
    for number in 0.. {
        let mut classes = Vec::new();
        for (name, _) in suite {
            classes.push(format!(
                "{}{number}Test",
                name.replace(|c: char| !c.is_ascii_alphabetic(), "")
            ));
        }
        for creation in [classes.clone(), classes.iter().rev().cloned().collect()] {
            create_anew(&folder, &creation, [].into_iter());
            if listed_in(&folder) == classes {
                return (classes, creation);
            }
        }
    }
    unreachable!()
}

fn create_anew(
    folder: &Path,
    classes: &[String],
    contents: impl Iterator<Item = (PathBuf, Vec<u8>)>,
) {
    let _ = fs::remove_dir_all(folder);
    fs::create_dir(folder).unwrap();
    for class in classes {
        fs::write(folder.join(format!("{class}.class")), "").unwrap();
    }
    for (file, bytes) in contents {
        fs::write(file, bytes).unwrap();
    }
}

fn listed_in(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.map(|file| file.file_stem().unwrap().to_string_lossy().into_owned()).collect()
}
