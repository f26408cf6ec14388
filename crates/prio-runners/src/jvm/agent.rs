//! Compiles the agent once, with the user's own JDK. So installing prio takes none.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use prio_suite::hex_digest;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::CannotControl;
use crate::scratch::Scratch;
use crate::users_cache::{self, put};

pub(super) const TEST_AGENT: &str = "prio.jar";

macro_rules! sources {
    ($($name:literal),*) => {
        &[$((concat!($name, ".java"), include_str!(concat!("agent/", $name, ".java")))),*]
    };
}

const SOURCES: &[(&str, &str)] = sources![
    "Caller",
    "ClassPatcher",
    "Classes",
    "CodePatcher",
    "ConstantPool",
    "FileUses",
    "Frames",
    "Hook",
    "Instructions",
    "Json",
    "Junit4",
    "Log",
    "Platform",
    "Probe",
    "Recorder",
    "Reflect",
    "Results",
    "Snippet",
    "Surroundings",
    "TestAgent",
    "TestNg",
    "Transformer"
];

/// What one runner adds to the shared agent.
pub(crate) struct OwnAgent {
    /// Each file's name and text. Those in Java are compiled, and the others lie beside the jars.
    pub(crate) files: &'static [(&'static str, &'static str)],
    /// The class that is the agent in the build tool's own JVM. It gets a jar of its name.
    pub(crate) class: Option<&'static str>,
}

#[derive(Debug, thiserror::Error)]
enum CannotCompile {
    #[error("prio found no `javac` in `JAVA_HOME` or on the path to compile its agent")]
    NoCompiler,
    #[error("`javac` could not compile prio's agent, which needs a JDK of version 8 or later")]
    Refused,
}

/// Gives the folder of the jars.
pub(super) fn install(own: &OwnAgent, fallback: &Path) -> Result<PathBuf, CannotControl> {
    let texts = SOURCES.iter().chain(own.files).map(|(_, text)| *text);
    let name = format!("jvm-{}", hex_digest(texts));
    users_cache::install(&name, fallback, |folder| fill(folder, own))
}

fn fill(folder: &Path, own: &OwnAgent) -> Result<(), CannotControl> {
    for (name, text) in own.files.iter().filter(|(name, _)| !name.ends_with(".java")) {
        put(folder, name, text.as_bytes())?;
    }
    if let Some(class) = own.class {
        put(folder, &format!("{class}.jar"), &jar(class, &[])?)?;
    }
    // A JVM does not start if its agent's jar is damaged.
    let present = fs::File::open(folder.join(TEST_AGENT));
    if !present.is_ok_and(|file| zip::ZipArchive::new(file).is_ok()) {
        put(folder, TEST_AGENT, &jar("TestAgent", &compile(own)?)?)?;
    }
    Ok(())
}

/// Each class file's name and bytes.
fn compile(own: &OwnAgent) -> Result<Vec<(String, Vec<u8>)>, CannotControl> {
    let scratch = Scratch::new()?;
    let mut names = Vec::new();
    for (name, text) in SOURCES.iter().chain(own.files).filter(|(name, _)| name.ends_with(".java"))
    {
        scratch.write(name, text)?;
        names.push(*name);
    }
    // The compiler of Java 8 does not know the option, and needs none.
    if !javac(&["--release", "8"], &names, &scratch)? && !javac(&[], &names, &scratch)? {
        return Err(CannotControl::particular(CannotCompile::Refused));
    }
    let mut classes = Vec::new();
    for entry in fs::read_dir(scratch.file("java/prio"))? {
        let entry = entry?;
        let name = format!("java/prio/{}", entry.file_name().display());
        classes.push((name, fs::read(entry.path())?));
    }
    classes.sort();
    Ok(classes)
}

fn javac(options: &[&str], files: &[&str], scratch: &Scratch) -> Result<bool, CannotControl> {
    let in_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
    for program in in_home.into_iter().chain([PathBuf::from("javac")]) {
        let mut command = Command::new(program);
        command.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", "."]).args(options);
        command.args(files).current_dir(scratch.folder()).stdin(Stdio::null());
        if let Ok(output) = command.output() {
            return Ok(output.status.success());
        }
    }
    Err(CannotControl::particular(CannotCompile::NoCompiler))
}

fn jar(agent: &str, classes: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    jar.start_file("META-INF/MANIFEST.MF", options)?;
    writeln!(jar, "Manifest-Version: 1.0\nPremain-Class: java.prio.{agent}")?;
    writeln!(jar, "Can-Retransform-Classes: true\nBoot-Class-Path: {TEST_AGENT}")?;
    for (name, bytes) in classes {
        jar.start_file(name.as_str(), options)?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}
