//! Empty projects for Maven and Gradle, which build offline with the installed versions.

use std::fs;
use std::path::PathBuf;

use prio_tests::installed;

use crate::project::Project;

/// These JVMs are short-lived.
pub(super) const QUICK: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/// `Probe.step(name, milliseconds)` does what the tests of every runner's suite do.
pub(super) const PROBE: &str = r#"package probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import java.nio.file.*;
import java.util.*;

public class Probe {
  public static void step(String name, long milliseconds) throws Exception {
    Files.write(Paths.get(System.getenv("LOG")), (name + "\n").getBytes(UTF_8), StandardOpenOption.APPEND);
    Thread.sleep(milliseconds);
    for (String line : Files.readAllLines(Paths.get(System.getenv("BROKEN")))) {
      String[] victimAndOther = line.split(" after ");
      if (line.equals(name + " dies")) Runtime.getRuntime().halt(3);
      if (victimAndOther[0].equals(name) && (line.equals(name) || Boolean.getBoolean(victimAndOther[1]))) {
        throw new AssertionError("broken");
      }
    }
    System.setProperty(name, "true");
  }
}
"#;

pub(super) fn java_home() -> PathBuf {
    let javac = installed("jvm/conda/bin/javac").canonicalize().unwrap();
    javac.ancestors().nth(2).unwrap().into()
}

pub(super) fn has_modules() -> bool {
    java_home().join("lib/modules").exists()
}

fn on_the_jvm(program: &str, arguments: &[&str]) -> Project {
    let program = installed(&format!("jvm/conda/bin/{program}"));
    let mut project = Project::new(&[&[program.to_str().unwrap()], arguments].concat());
    project.write(".gitignore", "target\nbuild\n.gradle\n");
    project.variables = vec![
        ("JAVA_HOME", java_home()),
        // The agent is compiled once for all tests.
        ("XDG_CACHE_HOME", installed("jvm").join("cache")),
        ("GRADLE_USER_HOME", installed("jvm").join("gradle")),
    ];
    project
}

pub(super) fn maven(goal: &str) -> Project {
    let project = on_the_jvm("mvn", &[goal]);
    let repository = installed("jvm/repository");
    let options = format!("--offline\n--batch-mode\n-Dmaven.repo.local={}\n", repository.display());
    project
        .write(".mvn/maven.config", options)
        .write(".mvn/jvm.config", format!("{QUICK} -Xmn128m -Xverify:none"));
    project
}

/// Writes the module in `folder`, with these profiles of `tests/runners/parent.pom` and the `rest`.
pub(super) fn add_module(project: &Project, folder: &str, profiles: &[&str], rest: &str) {
    let name = folder.replace('.', "root");
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion>
         <parent><groupId>demo</groupId><artifactId>parent</artifactId><version>1</version><relativePath/></parent>
         <artifactId>{name}</artifactId><properties><argLine>{QUICK}</argLine></properties>
         {rest}</project>"
    );
    project.write(&format!("{folder}/pom.xml"), pom);
    for profile in profiles {
        project.write(&format!("{folder}/uses-{profile}"), "");
    }
}

/// Its script gives each project the repository and the Java plugin, and then has the `rest`.
pub(super) fn gradle(task: &str, rest: &str) -> Project {
    let project = on_the_jvm("gradle", &[task, "--offline"]);
    let versions = fs::read_to_string(installed("jvm/jvm.properties")).unwrap();
    // The tests share daemons, which end soon after the last.
    let daemon = format!(
        "org.gradle.jvmargs={QUICK} -Xmx1g\norg.gradle.daemon.idletimeout=120000\norg.gradle.vfs.watch=false\n"
    );
    let script = format!(
        "allprojects {{
           apply plugin: 'java-library'
           repositories {{ maven {{ url = uri('{}') }} }}
           tasks.withType(Test).configureEach {{ jvmArgs '{QUICK}'.split(' ') }}
           ext.onJupiter = {{
             dependencies {{
               testImplementation \"org.junit.jupiter:junit-jupiter:$jupiter\"
               testRuntimeOnly \"org.junit.platform:junit-platform-launcher:${{property('platform')}}\"
             }}
             test {{ useJUnitPlatform() }}
           }}
         }}
         {rest}",
        installed("jvm/repository").display()
    );
    project.write("gradle.properties", versions + &daemon).write("build.gradle", script);
    project.write("settings.gradle", "rootProject.name = 'demo'\n");
    project
}
