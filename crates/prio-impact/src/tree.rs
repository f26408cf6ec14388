//! How the crate sees a project's files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use prio_source::{MAX_SOURCE_BYTES, Module, Modules, content_digest_of_reader};

use crate::content::Content;
use crate::source_file::SourceFile;

/// The files of a project, by their paths from its root.
pub trait Tree: Sync {
    /// Those that git does not ignore, sorted.
    fn files(&self) -> &[String];

    /// `None` if there is no such file. It may be one that git ignores.
    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>>;

    /// Where what is parsed of its files may be kept.
    fn modules(&self) -> Option<&Modules> {
        None
    }

    /// The digest of the file's content, which is read in pieces. `None` if there is no such file.
    fn digest(&self, path: &str) -> Option<io::Result<u64>> {
        self.open(path).map(content_digest_of_reader)
    }

    /// What lies at `path`, behind any link.
    fn stat(&self, path: &str) -> Option<Stat> {
        if let Some(mut file) = self.open(path) {
            let size = io::copy(&mut file, &mut io::sink()).ok()?;
            return Some(Stat::File { size, is_executable: false });
        }
        if self.names_in(path).is_empty() { None } else { Some(Stat::Folder) }
    }

    /// The files and folders that lie directly in `folder`, sorted. Git may ignore some.
    fn names_in(&self, folder: &str) -> Vec<String> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let first = self.files().partition_point(|path| *path < start);
        let mut names = BTreeSet::new();
        for path in &self.files()[first..] {
            let Some(below) = path.strip_prefix(&start) else { break };
            names.insert(below.split_once('/').map_or(below, |(name, _)| name));
        }
        names.into_iter().map(String::from).collect()
    }
}

/// What a test learns of a path without opening it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stat {
    /// A folder.
    Folder,
    /// Anything else.
    File {
        /// In bytes.
        size: u64,
        /// Whether its owner may start it.
        is_executable: bool,
    },
}

impl dyn Tree + '_ {
    pub(crate) fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub(crate) fn content(&self, path: &str) -> Content {
        match self.digest(path) {
            Some(Ok(digest)) => Content::Digest(digest),
            Some(Err(_)) => Content::Unsettled,
            None => Content::Absent,
        }
    }

    /// It is parsed only if it is not the version that is `known`.
    pub(crate) fn source(&self, path: &str, known: Option<&SourceFile>) -> SourceFile {
        let mut bytes = Vec::new();
        let read = self
            .open(path)
            .map(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes));
        if bytes.len() > MAX_SOURCE_BYTES {
            return SourceFile { content: self.content(path), module: Module::opaque().into() };
        }
        let bytes = if matches!(read, Some(Ok(_))) { Some(&bytes[..]) } else { None };
        SourceFile::new(path, bytes, known, self.modules())
    }
}

/// The folder of `path`, which is empty at the root.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Files in memory.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    paths: Vec<String>,
    texts: BTreeMap<String, String>,
}

impl Texts {
    /// From each file's path and text.
    pub fn new(files: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        let mut texts = BTreeMap::new();
        for (path, text) in files {
            texts.insert(path.into(), text.into());
        }
        Self { paths: texts.keys().cloned().collect(), texts }
    }
}

impl Tree for Texts {
    fn files(&self) -> &[String] {
        &self.paths
    }

    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>> {
        Some(Box::new(self.texts.get(path)?.as_bytes()))
    }
}
