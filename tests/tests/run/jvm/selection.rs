//! Selection by class files. The plain command says which tests an edit breaks.

use std::collections::BTreeSet;

use regex::Regex;

use super::projects::{add_module, maven};
use super::suite;
use crate::contract::TWO;
use crate::project::Project;

struct Hazard {
    name: &'static str,
    /// `both`, `any` or `none`.
    direct: &'static str,
    classes: &'static str,
    value: &'static str,
}

#[derive(Clone, Copy)]
enum Version {
    Before,
    After,
}

fn hazards() -> Vec<Hazard> {
    let mut hazards = Vec::new();
    for block in include_str!("hazards.txt").split("\n== ").skip(1) {
        let (head, text) = block.trim_end().split_once('\n').unwrap();
        let (name, direct) = head.split_once(": ").unwrap();
        let (classes, value) = text.rsplit_once('\n').unwrap_or(("", text));
        hazards.push(Hazard { name, direct, classes, value });
    }
    hazards
}

impl Hazard {
    fn tests(&self) -> [String; 2] {
        ["OneTest", "TwoTest"].map(|class| format!("{}.{class}", self.name))
    }

    /// A library may remember that a class was missing.
    fn exposes_all(&self) -> bool {
        self.name == "byname"
    }

    fn write(&self, project: &Project, version: Version) {
        let Self { name, value, .. } = self;
        let part = match version {
            Version::Before => "$1",
            Version::After => "$2",
        };
        let classes = Regex::new(r"⟨(.*?)\|(.*?)⟩").unwrap().replace_all(self.classes, part);
        let head = format!("package {name};\nimport java.util.*;\n");
        project.write(&format!("src/main/java/{name}/Code.java"), format!("{head}{classes}"));
        let (mut annotation, mut field) = ("", "");
        if name.starts_with("spring") {
            annotation =
                "@org.springframework.test.context.junit.jupiter.SpringJUnitConfig(Beans.class)";
            field = "@org.springframework.beans.factory.annotation.Autowired \
                     org.springframework.context.ApplicationContext context;";
        }
        for class in ["OneTest", "TwoTest"] {
            let test = format!(
                "{head}{annotation} class {class} {{ {field} @org.junit.jupiter.api.Test void it() throws Exception {{
                 org.junit.jupiter.api.Assertions.assertEquals(7, (long) ({value})); }} }}"
            );
            project.write(&format!("src/test/java/{name}/{class}.java"), test);
        }
    }
}

fn write_data(project: &mut Project, digit: &str) {
    for path in
        ["src/main/resources/digit.txt", "data/digit.txt", "data/other.txt", "inbox/old.txt"]
    {
        project.write(path, digit);
    }
    project.write("src/main/resources/words.properties", format!("digit={digit}"));
    project.variables.push(("DIGIT", digit.into()));
}

/// The classes that a selection runs. Its report leaves the store as it is.
fn selected(project: &Project, kind: &str) -> BTreeSet<String> {
    let run = project.run(&[kind, "--no-confirm", "--report", &project.scratch_file("report")]);
    classes_in(&run.exits(1).stdout, r"Running (\S+)")
}

/// The classes in the lines of Surefire's that match `pattern`.
fn classes_in(output: &str, pattern: &str) -> BTreeSet<String> {
    let lines = Regex::new(pattern).unwrap();
    lines.captures_iter(output).map(|line| line[1].to_string()).collect()
}

#[test]
#[ignore = "needs Maven"]
fn each_hazard_keeps_the_tests_that_it_breaks_and_a_quiet_edit_none() {
    let mut project = maven("test");
    add_module(&project, ".", &["jupiter", "tools"], "");
    hazards().iter().for_each(|hazard| hazard.write(&project, Version::Before));
    write_data(&mut project, "7");
    project.commit();
    project.run(&[]).exits(0);

    // What exposes every test comes last, or it would hide a miss.
    let (late, early): (Vec<_>, Vec<_>) = hazards().into_iter().partition(Hazard::exposes_all);
    early.iter().for_each(|hazard| hazard.write(&project, Version::After));
    let for_code = selected(&project, "--select");
    late.iter().for_each(|hazard| hazard.write(&project, Version::After));
    write_data(&mut project, "8");
    project.write("src/main/resources/new.txt", "").write("inbox/new.txt", "");
    let broken = classes_in(&project.plain(&[]).stdout, r"FAILURE! -+ in (\S+)");
    let direct = selected(&project, "--select=direct");
    assert!(selected(&project, "--select").is_superset(&broken));

    let mut wrong = Vec::new();
    for hazard in hazards() {
        let [breaks, safe, direct] = [&broken, &for_code, &direct]
            .map(|tests| hazard.tests().iter().filter(|it| tests.contains(*it)).count());
        let expected = if hazard.direct == "none" { 0 } else { 2 };
        let is_kept_for_code =
            hazard.classes.contains('⟨') && !hazard.exposes_all() || hazard.name == "program";
        if breaks != expected
            || safe != if is_kept_for_code { expected } else { 0 }
            || hazard.direct != "any" && direct != expected
        {
            wrong.push((hazard.name, breaks, safe, direct));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
#[ignore = "needs Maven"]
fn a_preview_says_when_the_classes_are_older_than_the_sources() {
    let project = maven("test");
    add_module(&project, ".", &["jupiter"], "");
    let [body, quiet] = ["body", "quietlayout"]
        .map(|name| hazards().into_iter().find(|it| it.name == name).unwrap());
    body.write(&project, Version::Before);
    quiet.write(&project, Version::Before);
    project.run(&[]).exits(0);
    assert_eq!(project.prio(&["select"]).ok(), "");

    body.write(&project, Version::After);
    let stale = project.prio(&["select"]);
    assert!(
        stale.stderr.contains("classes are older than `src/main/java/body/Code.java`"),
        "{stale:?}"
    );
    assert_eq!(stale.ok().lines().count(), 4);
    project.plain(&["-DskipTests"]).exits(0);
    assert_eq!(
        project.prio(&["select", "--explain"]).ok().matches("`Price.net` changed").count(),
        2
    );
}

#[test]
#[ignore = "needs Maven"]
fn a_changed_option_or_a_class_that_cannot_be_read_runs_every_test() {
    let project = suite::maven(TWO);
    project.run(&[]).exits(0);
    assert_eq!(project.run(&["--select"]).exits(0).ran, [""; 0]);
    let with_property = project.run_with(&["--select"], &["-Dmode=other"]).exits(0);
    assert_eq!(
        with_property.says("the build's options for the tests changed").sorted(),
        ["a", "b"]
    );

    // The JVM takes a method of the greatest length, and no probe fits into it.
    let longest =
        format!("static void longest(int i) {{ {} i = -1; i = 2; }}", "i++; ".repeat(21_843));
    project.edit("tests/probe/Probe.java", "class Probe {", &format!("class Probe {{ {longest}"));
    project.edit("tests/probe/Probe.java", "Thread.sleep(", "Thread.sleep(1 + ");
    suite::compile(&project);
    project.run(&["--select"]).exits(0);
    let again = project
        .run(&["--select"])
        .exits(0)
        .says("`probe/Probe`, whose class file prio cannot read");
    assert_eq!(again.sorted(), ["a", "b"]);
}
