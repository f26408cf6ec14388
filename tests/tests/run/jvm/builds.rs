//! Whole builds as teams have them: several modules and frameworks, forks, coverage and caches.

use std::fs;

use super::projects::{PROBE, add_module, gradle, has_modules, maven};
use super::suite;
use crate::contract::TWO;
use crate::project::{Project, sorted};

/// Each module, with its framework's annotation.
const FRAMEWORKS: [(&str, &str); 3] = [
    ("jupiter", "org.junit.jupiter.api.Test"),
    ("junit4", "org.junit.Test"),
    ("testng", "org.testng.annotations.Test"),
];

/// A library, and for each framework a module with a test of each of its two methods.
fn add_sources(project: &Project) {
    project.write("core/src/main/java/probe/Probe.java", PROBE).write(
        "core/src/main/java/probe/Shop.java",
        "package probe; public class Shop { public static int tax() { return 1; } public static int net() { return 1; } }",
    );
    for (module, annotation) in FRAMEWORKS {
        for method in ["tax", "net"] {
            let class = format!("{}Test", method.to_uppercase());
            add_test(project, module, &class, annotation, method);
        }
        project.write(
            &format!("{module}/src/test/java/checks/TestData.java"),
            "package checks; class TestData {}",
        );
    }
    if has_modules() {
        project.write("core/src/main/java/module-info.java", "module core { exports probe; }");
        project.write("jupiter/src/main/java/module-info.java", "module app { requires core; }");
        let descriptor = "open module checks { requires core; requires org.junit.jupiter.api; }";
        project.write("jupiter/src/test/java/module-info.java", descriptor);
        let check = "class NETTest { static { if (!NETTest.class.getModule().isNamed()) throw new Error(); }";
        project.edit("jupiter/src/test/java/checks/NETTest.java", "class NETTest {", check);
    }
}

fn add_test(project: &Project, module: &str, class: &str, annotation: &str, method: &str) {
    let text = format!(
        "package checks; public class {class} {{ @{annotation} public void it() throws Exception {{
         probe.Probe.step(\"{module} {method}\", 0); if (probe.Shop.{method}() != 1) throw new AssertionError(); }} }}"
    );
    project.write(&format!("{module}/src/test/java/checks/{class}.java"), text);
}

fn of_each_module(modules: &[&str], method: &str) -> Vec<String> {
    sorted(modules.iter().map(|module| format!("{module} {method}")).collect())
}

/// The same for both tools. `scopes` are those of the suites that have a test of `tax`.
fn check_selection_and_failures(project: &Project, scopes: &[&str], go_on: &str) {
    let modules = FRAMEWORKS.map(|(module, _)| module);
    let unchanged = project.run(&["--select"]).exits(0);
    assert!(unchanged.ran.is_empty(), "{unchanged:#?}");
    project.edit("core/src/main/java/probe/Shop.java", "tax() { return 1;", "tax() { return 2;");
    let mut ran = project.run_with(&["--select", "--no-confirm"], &[go_on]).exits(1).sorted();
    ran.dedup();
    assert_eq!(ran, of_each_module(&modules, "tax"));
    for scope in scopes {
        let tests = project.prio(&["tests", "--json", "--scope", scope]).json()["tests"].clone();
        let failures = tests
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (it["test"].as_str().unwrap(), it["failures"] == 1));
        assert_eq!(
            sorted(failures.map(|it| format!("{it:?}")).collect()),
            [r#"("checks.NETTest", false)"#, r#"("checks.TAXTest", true)"#]
        );
    }
}

#[test]
#[ignore = "needs Maven"]
fn maven_selects_in_each_module_and_framework_beside_jacoco_and_failsafe() {
    let project = maven("verify");
    add_sources(&project);
    let modules = "<module>core</module><module>jupiter</module><module>junit4</module><module>testng</module>";
    add_module(
        &project,
        ".",
        &[],
        &format!("<packaging>pom</packaging><modules>{modules}<module>covered</module></modules>"),
    );
    add_module(&project, "core", &[], "");
    let core = "<dependencies><dependency><groupId>demo</groupId><artifactId>core</artifactId><version>1</version></dependency></dependencies>";
    let configured = |options: &str| {
        format!(
            "{core}<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>{options}</configuration></plugin></plugins></build>"
        )
    };
    add_module(&project, "jupiter", &["jupiter"], core);
    add_module(
        &project,
        "junit4",
        &["junit4"],
        &configured("<forkCount>2</forkCount><reuseForks>false</reuseForks>"),
    );
    add_module(
        &project,
        "testng",
        &["testng"],
        &configured("<argLine>-XX:TieredStopAtLevel=1 -Dusers=own</argLine>"),
    );
    project.edit(
        "testng/src/test/java/checks/NETTest.java",
        "probe.Probe",
        "System.getProperty(\"users\").length(); probe.Probe",
    );
    let threshold = "<build><plugins><plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId>
        <executions><execution><id>check</id><goals><goal>check</goal></goals><configuration><rules><rule><limits>
        <limit><counter>METHOD</counter><minimum>0.5</minimum></limit></limits></rule></rules></configuration></execution></executions>
        </plugin></plugins></build>";
    add_module(&project, "covered", &["jupiter", "tools"], &format!("{core}{threshold}"));
    project.write(
        "covered/src/main/java/own/Own.java",
        "package own; public class Own { public static int net() { return 1; } }",
    );
    add_test(&project, "covered", "NetIT", FRAMEWORKS[0].1, "net");
    project.edit("covered/src/test/java/checks/NetIT.java", "probe.Shop", "own.Own");
    add_test(&project, "covered", "NetTest", FRAMEWORKS[0].1, "net");
    project.commit();

    // The threshold holds only if JaCoCo has seen the test that prio traced.
    let first = project.run_with(&[], &["-T2"]).exits(0).says("recorded 8 tests");
    assert!(
        first.stdout.contains("All coverage checks have been met")
            && !first.stderr.contains("prio: warning"),
        "{first:#?}"
    );
    fs::remove_file(project.path().join("covered/target/jacoco.exec")).unwrap();
    project.edit("covered/src/test/java/checks/NetTest.java", "!= 1", "> 1");
    // Failsafe, which gets no test now, is not to be judged by what an earlier build left.
    project.edit(
        "covered/target/failsafe-reports/failsafe-summary.xml",
        "<failures>0",
        "<failures>1",
    );
    let partial = project.run(&["--select"]).exits(0).says("thresholds are not enforced");
    assert_eq!(partial.ran, ["covered net"]);
    check_selection_and_failures(
        &project,
        &["maven:jupiter", "maven:junit4", "maven:testng"],
        "--fail-at-end",
    );
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_selects_in_each_project_and_framework_and_caches_no_part_as_the_whole() {
    let script = "
        configure(subprojects - project(':core')) { dependencies { implementation project(':core') } }
        project(':jupiter') { onJupiter() }
        project(':junit4') { dependencies { testImplementation 'junit:junit:4.13.2' }; test { forkEvery = 1; maxParallelForks = 2 } }
        project(':testng') { dependencies { testImplementation \"org.testng:testng:$testng\" }; test { useTestNG() } }";
    let mut project = gradle("test", script);
    let cache = project.scratch_file("cache");
    let settings = format!(
        "rootProject.name = 'demo'\ninclude 'core', 'jupiter', 'junit4', 'testng'\nbuildCache {{ local {{ directory = '{cache}' }} }}"
    );
    project.write("settings.gradle", settings);
    project.runner.extend(["--build-cache", "--configuration-cache"].map(String::from));
    add_sources(&project);
    project.commit();

    let half =
        project.run(&["--shard", "1/2", "--report", &project.scratch_file("report")]).exits(0);
    assert_eq!(half.ran.len(), 3);
    let whole = project.run(&[]).exits(0).says("recorded 6 tests");
    assert!(whole.ran.len() == 6 && !whole.stderr.contains("prio: warning"), "{whole:#?}");
    assert!(project.run(&["--select"]).exits(0).ran.is_empty());
    // The daemon has nothing of prio's, and the caches have no part of a suite.
    assert_eq!(project.plain(&[]).exits(0).ran.len(), 6);
    check_selection_and_failures(
        &project,
        &["gradle:jupiter", "gradle:junit4", "gradle:testng"],
        "--continue",
    );
}

#[test]
#[ignore = "needs Gradle"]
fn gradles_filter_holds_and_a_pass_of_some_methods_clears_no_failure() {
    let project = suite::gradle(TWO);
    project.break_tests(&["b"]);
    project.run(&["--no-confirm"]).exits(1);
    project.break_tests(&[]);
    assert_eq!(project.run_with(&["--select"], &["--tests", "suite.b*.it"]).exits(0).ran, ["b"]);
    assert_eq!(project.run(&["--select", "--no-confirm"]).exits(0).ran, ["b"]);
    project.run_with(&["--select"], &["--tests", "NoSuchTest"]).exits(1);
}

#[test]
#[ignore = "needs Maven"]
fn tests_in_mavens_own_jvm_are_ordered() {
    let project = suite::maven(TWO);
    project.break_tests(&["b"]);
    let unforked = ["-DforkCount=0"];
    project.run_with(&["--no-confirm"], &unforked).exits(1).says("are not traced");
    assert_eq!(project.run_with(&["--no-confirm"], &unforked).exits(1).ran, ["b", "a"]);
}

#[test]
#[ignore = "needs Maven"]
fn a_pass_on_a_retry_is_flaky_and_an_old_surefire_runs_unchanged() {
    let project = maven("test");
    add_module(&project, ".", &["junit4"], "");
    project.write(
        "src/test/java/OnceTest.java",
        "public class OnceTest { static int tries; @org.junit.Test public void it() { assert tries++ > 0; } }",
    );
    project.run_with(&[], &["-Dsurefire.rerunFailingTestsCount=1"]).exits(0);
    let record = project.record_of("OnceTest");
    assert!(record["failures"] == 0 && record["flaky"] == true, "{record}");

    let old = project.run_with(&["--budget", "0"], &["-Dsurefire=2.18.1"]).exits(1);
    assert!(old.stdout.contains("Tests run: 1"), "{old:#?}");
    old.says("so 2.18.1 ran every test unchanged");
}
