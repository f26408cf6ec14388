//! Installs a JDK, Maven and Gradle, and a repository with all that the tests' builds need offline.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use xtask::workspace;

use super::runners::{install_programs, pinned};

/// A JDK from conda-forge does not know the authorities that the machine trusts.
const SYSTEMS_TRUST: &str = "/etc/ssl/certs/java/cacerts";

/// Surefire downloads what a framework needs only once it has a class to run with that.
const TEST: &str = "public class OneTest {}";

/// The last has a Surefire that prio does not steer.
const BUILDS: [&str; 4] = ["-Pjupiter,tools", "-Pjunit4", "-Ptestng", "-Pjunit4 -Dsurefire=2.18.1"];

/// `pins` is the folder in `tests/runners/` that has the versions.
pub fn install(pins: &str, folder: &Path) -> Result<()> {
    install_programs(&format!("{pins}/jvm.txt"), &folder.join("conda"))?;
    let versions = pinned(&format!("{pins}/jvm.properties"))?;
    let mut properties = String::new();
    for (name, version) in versions.lines().filter_map(|line| line.split_once('=')) {
        properties += &format!("<{name}>{version}</{name}>");
    }
    let parent = pinned("parent.pom")?.replace("<!-- versions -->", &properties);
    let stamp = folder.join("installed.txt");
    let installed = format!("{parent}{BUILDS:?}");
    if fs::read_to_string(&stamp).ok().as_ref() == Some(&installed) {
        return Ok(());
    }

    let in_repository = folder.join("repository/demo/parent/1");
    let project = folder.join("project");
    fs::create_dir_all(&in_repository)?;
    fs::create_dir_all(project.join("src/test/java"))?;
    fs::write(in_repository.join("parent-1.pom"), &parent)?;
    fs::write(folder.join("jvm.properties"), versions)?;
    fs::write(project.join("pom.xml"), parent.replace("<packaging>pom</packaging>", ""))?;
    fs::write(project.join("src/test/java/OneTest.java"), TEST)?;
    for flags in BUILDS {
        workspace::stdout(
            maven_in(folder).arg("verify").args(flags.split(' ')).current_dir(&project),
        )?;
    }
    Ok(fs::write(stamp, installed)?)
}

fn maven_in(folder: &Path) -> Command {
    let mut maven = Command::new(folder.join("conda/bin/mvn"));
    let java = folder.join("conda/bin/javac").canonicalize().unwrap_or_default();
    maven.env("JAVA_HOME", java.ancestors().nth(2).unwrap_or(folder));
    let mut options = String::from("-XX:TieredStopAtLevel=1");
    if Path::new(SYSTEMS_TRUST).exists() {
        options += &format!(" -Djavax.net.ssl.trustStore={SYSTEMS_TRUST}");
    }
    maven.env("MAVEN_OPTS", options).args(["--batch-mode", "--quiet"]);
    maven.arg(format!("-Dmaven.repo.local={}", folder.join("repository").display()));
    maven
}
