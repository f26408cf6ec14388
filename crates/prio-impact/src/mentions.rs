//! Who mentions each name, or imports each module.

use prio_source::{FileId, Target};
use rayon::prelude::*;

/// How many files' mentions are found at a time. All at once would be held twice.
const FILES_AT_ONCE: usize = 256;

/// A large project has millions, so they are small and lie in one sorted list.
pub(crate) struct Mentions(Vec<Mention>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mention {
    target: Key,
    file: u32,
    pub(crate) by: By,
}

/// What in a file mentions a target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum By {
    /// The definition at this position.
    Definition(u32),
    /// The module itself, which imports it.
    Module,
}

/// A [`Target`] with only the digest of its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Name(u32, u64),
    Member(u64),
    AnyName(u32),
    Module(u32),
}

impl Mentions {
    /// `find` gives those of one file.
    pub(crate) fn new(file_count: usize, find: impl Fn(FileId) -> Vec<Mention> + Sync) -> Self {
        let mut all = Vec::new();
        for first in (0..file_count).step_by(FILES_AT_ONCE) {
            let files = first..file_count.min(first + FILES_AT_ONCE);
            all.par_extend(files.into_par_iter().flat_map_iter(&find));
        }
        all.par_sort_unstable();
        Self(all)
    }

    /// In the order of the files, and of the definitions in each.
    pub(crate) fn of(&self, target: Target<'_>) -> &[Mention] {
        let key = Key::of(target);
        let start = self.0.partition_point(|mention| mention.target < key);
        let count = self.0[start..].iter().take_while(|mention| mention.target == key).count();
        &self.0[start..start + count]
    }
}

impl Mention {
    pub(crate) fn new(target: Target<'_>, file: FileId, by: By) -> Self {
        Self { target: Key::of(target), file: file as u32, by }
    }

    pub(crate) fn file(&self) -> FileId {
        self.file as FileId
    }
}

impl Key {
    fn of(target: Target<'_>) -> Self {
        match target {
            Target::Name(file, name) => Self::Name(file as u32, name.digest()),
            Target::Member(name) => Self::Member(name.digest()),
            Target::AnyName(file) => Self::AnyName(file as u32),
            Target::Module(file) => Self::Module(file as u32),
        }
    }
}
