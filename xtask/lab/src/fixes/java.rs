//! The JDK, the jars, and the two Java programs beside this file.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xtask::workspace;

const HELPERS: [(&str, &str); 2] =
    [("Probes.java", include_str!("Probes.java")), ("Tests.java", include_str!("Tests.java"))];
/// Runs this short do not repay the optimizing compiler or a parallel collector.
const QUICK_START: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
/// Small, so that a fault that allocates without end fails soon.
const HEAP: &str = "-Xmx1g";

#[derive(clap::Args)]
#[group(id = "java")]
pub struct Args {
    /// The JDK
    #[arg(long, value_name = "FOLDER", env = "JAVA_HOME")]
    java_home: PathBuf,
    /// JUnit 4 with Hamcrest, ASM 9, and what the library and its tests need
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    jar: Vec<PathBuf>,
    /// Language levels for javac. A commit gets the first at which its main sources compile
    #[arg(long, value_name = "LEVEL", num_args = 1.., default_value = "8")]
    source: Vec<String>,
}

pub struct Java {
    pub levels: Vec<String>,
    programs: PathBuf,
    libraries: Vec<PathBuf>,
}

impl Java {
    pub fn new(args: Args, work: &Path) -> Result<Self> {
        let helpers = work.join("helpers");
        fs::create_dir_all(&helpers)?;
        let mut libraries = vec![helpers.clone()];
        for jar in &args.jar {
            libraries.push(existing(jar)?);
        }
        let programs = existing(&args.java_home.join("bin"))?;
        let java = Self { levels: args.source, programs, libraries };
        let mut javac = java.javac(&[], &helpers)?;
        for (name, text) in HELPERS {
            fs::write(helpers.join(name), text)?;
            javac.arg(helpers.join(name));
        }
        workspace::stdout(&mut javac).context("--jar must name JUnit 4 and ASM 9")?;
        Ok(java)
    }

    pub fn javac(&self, class_path: &[PathBuf], output: &Path) -> Result<Command> {
        fs::create_dir_all(output)?;
        let mut command = Command::new(self.programs.join("javac"));
        command.args(QUICK_START.map(|option| format!("-J{option}")));
        command.args(["-g", "-nowarn", "-proc:none", "-d"]).arg(output);
        command.arg("-cp").arg(self.with_libraries(class_path)?);
        Ok(command)
    }

    /// `timeout` ends it after `seconds`.
    pub fn java(&self, class_path: &[PathBuf], seconds: u64) -> Result<Command> {
        let mut command = Command::new("timeout");
        command.args(["--signal=KILL", &seconds.to_string()]).arg(self.programs.join("java"));
        command.args(QUICK_START).args([HEAP, "-ea", "-Dfile.encoding=UTF-8"]);
        command.arg("-cp").arg(self.with_libraries(class_path)?);
        Ok(command)
    }

    fn with_libraries(&self, class_path: &[PathBuf]) -> Result<OsString> {
        Ok(env::join_paths(class_path.iter().chain(&self.libraries))?)
    }
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
}
