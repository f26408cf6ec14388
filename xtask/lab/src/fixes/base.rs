//! A commit on which fixes are taken back: its files, compiled without the library's own build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::git::Repository;
use super::java::Java;
use crate::remembered::remembered;

/// Maven's layout, and the one that was usual before it.
const MAIN_FOLDERS: [&str; 3] = ["src/main/java/", "src/main/resources/", "src/java/"];
const TEST_FOLDERS: [&str; 3] = ["src/test/java/", "src/test/resources/", "src/test/"];

pub struct Base<'a> {
    pub repository: &'a Repository,
    pub java: &'a Java,
    pub folder: PathBuf,
    pub build: Build,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Build {
    /// Sources and resources, by their paths in the repository.
    pub main_files: Vec<String>,
    /// Those that compile.
    pub test_sources: Vec<String>,
    level: String,
    encoding: String,
}

pub enum Compiled {
    Cleanly,
    /// With javac's messages.
    Refused(String),
}

impl<'a> Base<'a> {
    /// `None` if the main sources do not compile.
    pub fn build(
        repository: &'a Repository,
        java: &'a Java,
        commit: &str,
        folder: &Path,
    ) -> Result<Option<Self>> {
        let mut base = Self { repository, java, folder: folder.into(), build: Build::default() };
        let build = remembered(&folder.with_extension("json"), || {
            repository.export(commit, &base.tree())?;
            base.compile_all()
        })?;
        Ok(build.map(|build| Self { build, ..base }))
    }

    pub fn tree(&self) -> PathBuf {
        self.folder.join("tree")
    }

    pub fn classes(&self) -> PathBuf {
        self.folder.join("classes")
    }

    fn test_classes(&self) -> PathBuf {
        self.folder.join("test-classes")
    }

    /// With `overlay` before all else, and the source folders for the resources in them.
    pub fn class_path(&self, overlay: Option<&Path>) -> Vec<PathBuf> {
        let mut folders: Vec<PathBuf> = overlay.into_iter().map(PathBuf::from).collect();
        folders.extend([self.test_classes(), self.classes()]);
        folders.extend(TEST_FOLDERS.iter().chain(&MAIN_FOLDERS).map(|it| self.tree().join(it)));
        folders
    }

    /// Compiles only `sources`, against the classes that are there.
    pub fn compile(&self, sources: &[impl AsRef<Path>], output: &Path) -> Result<Compiled> {
        let Build { level, encoding, .. } = &self.build;
        let mut javac = self.java.javac(&[self.test_classes(), self.classes()], output)?;
        javac.args(["-source", level, "-target", level, "-encoding", encoding]);
        javac.current_dir(self.tree()).args(sources.iter().map(AsRef::as_ref));
        let ended = javac.output()?;
        if ended.status.success() {
            return Ok(Compiled::Cleanly);
        }
        fs::write(output.with_extension("log"), &ended.stderr)?;
        Ok(Compiled::Refused(String::from_utf8_lossy(&ended.stderr).into_owned()))
    }

    fn compile_all(&mut self) -> Result<Option<Build>> {
        let mut main_sources = Vec::new();
        self.build.encoding = "UTF-8".into();
        for path in files_in(&self.tree())? {
            let is_main = in_main_folder(&path).is_some();
            if is_main {
                self.build.main_files.push(path.clone());
            }
            if !path.ends_with(".java") || !(is_main || in_test_folder(&path).is_some()) {
                continue;
            }
            if str::from_utf8(&fs::read(self.tree().join(&path))?).is_err() {
                self.build.encoding = "ISO-8859-1".into();
            }
            if is_main { main_sources.push(path) } else { self.build.test_sources.push(path) }
        }
        for level in &self.java.levels {
            self.build.level.clone_from(level);
            if let Compiled::Cleanly = self.compile(&main_sources, &self.classes())? {
                self.compile_tests()?;
                return Ok(Some(std::mem::take(&mut self.build)));
            }
        }
        Ok(None)
    }

    /// Drops the files that javac refuses, as for want of a jar, until the rest compile.
    fn compile_tests(&mut self) -> Result<()> {
        while let Compiled::Refused(messages) =
            self.compile(&self.build.test_sources, &self.test_classes())?
        {
            let errors: Vec<&str> = messages.lines().filter(|it| it.contains(": error")).collect();
            let (refused, rest): (Vec<String>, _) = (self.build.test_sources.drain(..))
                .partition(|path| errors.iter().any(|error| error.starts_with(path)));
            anyhow::ensure!(!refused.is_empty(), "the tests do not compile:\n{messages}");
            eprintln!("warning: leaving out what does not compile: {}", refused.join(", "));
            self.build.test_sources = rest;
        }
        Ok(())
    }
}

/// The paths of the files below `folder`, from there and sorted.
pub fn files_in(folder: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            paths.push(entry.path().strip_prefix(folder)?.to_string_lossy().into_owned());
        }
    }
    Ok(paths)
}

/// The part of `path` from its package on, if it is a main source or resource.
pub fn in_main_folder(path: &str) -> Option<&str> {
    MAIN_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder))
}

pub fn in_test_folder(path: &str) -> Option<&str> {
    TEST_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
