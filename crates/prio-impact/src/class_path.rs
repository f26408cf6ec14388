//! A project's compiled classes and their resources, read as they are asked for.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;
use prio_source::class_file::{Class, Member};
use prio_source::content_digest;
use zip::ZipArchive;

use crate::content::Content;
use crate::tree::{Stat, Tree};

/// A class file or a resource in a jar that unpacks to more than this counts as unreadable.
const MAX_BYTES: u64 = 256 << 20;
const VERSIONS: &str = "META-INF/versions/";

/// Some folders and jars of a [`Tree`]. Of two classes with one name, the first counts.
pub struct ClassPath<'a> {
    tree: &'a dyn Tree,
    paths: &'a [String],
    entries: OnceLock<Vec<Entry>>,
    classes: Mutex<HashMap<String, Found>>,
}

/// What a class path has under a class's name.
#[derive(Debug, Clone)]
pub enum Found {
    /// Nothing, so it is a library's or missing.
    Absent,
    /// A file that cannot be read.
    Unreadable,
    /// The class.
    Class(Arc<Class>),
}

enum Entry {
    Folder(String),
    Jar(Jar),
    /// A file that is no archive.
    Damaged,
}

struct Jar {
    path: String,
    archive: Mutex<ZipArchive<Cursor<Vec<u8>>>>,
    /// The folders with classes for newer versions of Java.
    versions: BTreeSet<String>,
}

impl<'a> ClassPath<'a> {
    /// It reads nothing yet.
    pub fn new(tree: &'a dyn Tree, paths: &'a [String]) -> Self {
        Self { tree, paths, entries: OnceLock::new(), classes: Mutex::default() }
    }

    pub(crate) fn tree(&self) -> &'a dyn Tree {
        self.tree
    }

    /// What it has of the class whose `name` has slashes.
    pub fn find(&self, name: &str) -> Found {
        if let Some(found) = lock(&self.classes).get(name) {
            return found.clone();
        }
        let found = self.read_class(name);
        lock(&self.classes).insert(name.into(), found.clone());
        found
    }

    /// The same, if it can be read.
    pub fn class(&self, name: &str) -> Option<Arc<Class>> {
        match self.find(name) {
            Found::Class(class) => Some(class),
            Found::Absent | Found::Unreadable => None,
        }
    }

    /// The class and its supertypes, each once, as far as the project's classes name them.
    pub fn line(&self, name: &str) -> Vec<String> {
        let mut line = vec![name.to_string()];
        let mut next = 0;
        while next < line.len() {
            for above in self.class(&line[next]).iter().flat_map(|class| &class.supers) {
                if !line.contains(above) {
                    line.push(above.clone());
                }
            }
            next += 1;
        }
        line
    }

    /// The nearest class in the line of `class` that has the member `key`, and what `read` makes of
    /// that member.
    pub fn resolve<T>(
        &self,
        class: &str,
        key: &str,
        read: impl Fn(&Member) -> T,
    ) -> Option<(String, T)> {
        for name in self.line(class) {
            if let Some(class) = self.class(&name)
                && let Some(member) = class.members.get(key)
            {
                return Some((name, read(member)));
            }
        }
        None
    }

    /// The file of the class, if it lies in a folder.
    pub(crate) fn file_of(&self, class: &str) -> Option<String> {
        let mut files = self.paths.iter().map(|folder| format!("{folder}/{class}.class"));
        files.find(|file| self.tree.stat(file).is_some())
    }

    /// What each folder and jar has under a resource's name.
    pub(crate) fn resource(&self, name: &str) -> Vec<Content> {
        let mut contents = Vec::new();
        for entry in self.entries() {
            contents.push(match entry {
                Entry::Folder(folder) => {
                    let path = format!("{folder}/{}", name.trim_matches('/'));
                    match self.tree.stat(&path) {
                        Some(Stat::Folder) => Content::of(b"folder"),
                        _ => self.tree.content(&path),
                    }
                }
                Entry::Jar(jar) => jar.digest_of_all_at(name),
                Entry::Damaged => Content::Unsettled,
            });
        }
        contents
    }

    /// The files of a class that a jar has for newer versions of Java. The JVM may take any of them.
    pub(crate) fn newer_versions(&self, class: &str) -> Vec<Content> {
        let mut contents = Vec::new();
        for jar in self.jars() {
            for version in &jar.versions {
                contents.push(jar.digest_of_all_at(&format!("{version}{class}.class")));
            }
        }
        contents.retain(|content| *content != Content::Absent);
        contents
    }

    /// What the jar at `path` holds, whenever it was packed.
    pub(crate) fn jar_content(&self, path: &str) -> Content {
        let Some(jar) = self.jars().find(|jar| jar.path == path) else { return Content::Absent };
        let archive = lock(&jar.archive);
        let mut files = BTreeSet::new();
        for index in 0..archive.len() {
            let Ok(file) = archive.by_index_data(index) else { return Content::Unsettled };
            files.insert((file.name_raw().to_vec(), file.crc32(), file.size()));
        }
        Content::of_value(&files)
    }

    fn read_class(&self, name: &str) -> Found {
        let file = format!("{name}.class");
        for entry in self.entries() {
            let bytes = match entry {
                Entry::Folder(folder) => self.tree.bytes(&format!("{folder}/{file}")),
                Entry::Jar(jar) => jar.names_of(&file).find_map(|name| jar.bytes(&name)),
                Entry::Damaged => return Found::Unreadable,
            };
            let Some(bytes) = bytes else { continue };
            let parsed = match self.tree.modules() {
                Some(modules) => modules.class(&bytes),
                None => Class::parse(&bytes).map(Arc::new),
            };
            return parsed.map_or(Found::Unreadable, Found::Class);
        }
        Found::Absent
    }

    fn jars(&self) -> impl Iterator<Item = &Jar> {
        self.entries().iter().filter_map(|entry| match entry {
            Entry::Jar(jar) => Some(jar),
            Entry::Folder(_) | Entry::Damaged => None,
        })
    }

    fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| self.paths.iter().map(|path| self.open(path)).collect())
    }

    fn open(&self, path: &str) -> Entry {
        let Some(bytes) = self.tree.bytes(path) else { return Entry::Folder(path.into()) };
        let Ok(archive) = ZipArchive::new(Cursor::new(bytes)) else { return Entry::Damaged };
        let mut versions = BTreeSet::new();
        for name in archive.file_names().flatten() {
            if let Some((version, _)) =
                name.strip_prefix(VERSIONS).and_then(|it| it.split_once('/'))
            {
                versions.insert(format!("{VERSIONS}{version}/"));
            }
        }
        Entry::Jar(Jar { path: path.into(), archive: Mutex::new(archive), versions })
    }
}

impl Jar {
    /// Where it may have `file`, for any version of Java.
    fn names_of(&self, file: &str) -> impl Iterator<Item = String> {
        let versioned = self.versions.iter().map(move |version| format!("{version}{file}"));
        [file.to_string()].into_iter().chain(versioned)
    }

    /// A file that cannot be unpacked is empty, which no class file is.
    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        let mut archive = lock(&self.archive);
        let index = archive.index_for_name(name)?;
        let mut bytes = Vec::new();
        let read = archive.by_index(index).map(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
        if !matches!(read, Ok(Ok(_))) {
            bytes.clear();
        }
        Some(bytes)
    }

    fn digest_of_all_at(&self, name: &str) -> Content {
        let archive = lock(&self.archive);
        let mut found = Vec::new();
        for name in self.names_of(name).chain([format!("{name}/")]) {
            if let Some(index) = archive.index_for_name(&name) {
                let Ok(file) = archive.by_index_data(index) else { return Content::Unsettled };
                found.push((content_digest(name.as_bytes()), file.crc32(), file.size()));
            }
        }
        if found.is_empty() { Content::Absent } else { Content::of_value(&found) }
    }
}

/// Each value is put in whole, so a thread that panicked has left nothing half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
