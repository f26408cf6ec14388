//! Follows dotted names through imports.

use foldhash::{HashMap, HashSet};

use super::conventions::conftests;
use super::imports::STAR;
use crate::definition::{Reference, Role, name_in};
use crate::literal::Name;
use crate::module::Module;
use crate::resolver::{File, FileId, Origin, Resolver, Target};

#[derive(Default)]
pub(super) struct Packages<'a> {
    /// A file goes by its path from each folder that may be on Python's path.
    by_name: HashMap<Vec<Name<'a>>, Vec<FileId>>,
    /// The same names with their dots, for those that are only known by how they start.
    dotted: Vec<(String, FileId)>,
    namespaces: Vec<Namespace<'a>>,
}

/// The names at the top of one file.
#[derive(Default)]
struct Namespace<'a> {
    /// What each imported name stands for.
    imported: HashMap<Name<'a>, Vec<&'a str>>,
    /// What it imports all names of.
    starred: Vec<&'a str>,
    defined: HashSet<Name<'a>>,
    conftests: Vec<FileId>,
}

/// Names that are still to be looked up, one within the other.
enum Lookup<'a> {
    FromTop(Vec<Name<'a>>),
    InFile(FileId, Vec<Name<'a>>),
}

/// One search. It meets no name twice, since modules may import each other.
#[derive(Default)]
struct Search<'a> {
    found: Vec<Target<'a>>,
    origin: Option<Origin<'a>>,
}

impl<'a> Namespace<'a> {
    fn of(module: &'a Module) -> Self {
        let mut namespace = Self::default();
        for definition in &module.definitions {
            let name = name_in(&definition.key);
            match (&definition.role, &definition.references[..]) {
                (Role::Import, [Reference::Absolute(target)]) if name == STAR => {
                    namespace.starred.push(target);
                }
                (Role::Import, [Reference::Absolute(target)]) => {
                    namespace.imported.entry(Name::new(name)).or_default().push(target);
                }
                _ if definition.key.ends_with("\texport") => {}
                _ => _ = namespace.defined.insert(Name::new(name)),
            }
        }
        namespace
    }
}

impl<'a> Packages<'a> {
    pub(super) fn new(files: &[File<'a>]) -> Self {
        let ids: HashMap<&str, FileId> = files.iter().map(|(path, _)| *path).zip(0..).collect();
        let mut packages = Self::default();
        for (file, (path, module)) in files.iter().enumerate() {
            let Some(stem) = path.strip_suffix(".py") else {
                packages.namespaces.push(Namespace::default());
                continue;
            };
            let namespace = packages.namespaces.push_mut(Namespace::of(module));
            for conftest in conftests(path) {
                namespace.conftests.extend(ids.get(conftest.as_str()));
            }
            let stem = stem.strip_suffix("/__init__").unwrap_or(stem);
            packages.add_name(stem, file);
            for (slash, _) in stem.match_indices('/') {
                // A package's own folder is not on Python's path.
                if !ids.contains_key(format!("{}/__init__.py", &stem[..slash]).as_str()) {
                    packages.add_name(&stem[slash + 1..], file);
                }
            }
        }
        packages
    }

    fn add_name(&mut self, path: &'a str, file: FileId) {
        let names = path.split(['/', '.']).map(Name::new).collect();
        self.by_name.entry(names).or_default().push(file);
        self.dotted.push((path.replace('/', "."), file));
    }

    /// The files of each module that `names` start with, and the names that follow.
    fn modules_along<'s>(&'s self, names: &'s [Name<'a>]) -> Vec<(FileId, &'s [Name<'a>])> {
        let mut found = Vec::new();
        for length in 1..=names.len() {
            let (module, rest) = names.split_at(length);
            found.extend(self.by_name.get(module).into_iter().flatten().map(|&file| (file, rest)));
        }
        found
    }

    fn search(&self, file: FileId, reference: &'a Reference) -> Search<'a> {
        let mut search = Search::default();
        let mut pending = match reference {
            Reference::Local(dotted) => vec![Lookup::InFile(file, Name::all_in(dotted))],
            Reference::Absolute(dotted) => vec![Lookup::FromTop(Name::all_in(dotted))],
            _ => Vec::new(),
        };
        while let Some(lookup) = pending.pop() {
            match lookup {
                Lookup::FromTop(names) => {
                    for (file, rest) in self.modules_along(&names) {
                        pending.push(Lookup::InFile(file, rest.to_vec()));
                    }
                }
                Lookup::InFile(file, names) => {
                    self.look_up(file, &names, &mut search, &mut pending)
                }
            }
        }
        search
    }

    fn look_up(
        &self,
        file: FileId,
        names: &[Name<'a>],
        search: &mut Search<'a>,
        pending: &mut Vec<Lookup<'a>>,
    ) {
        let Some((&name, rest)) = names.split_first() else {
            search.found.push(Target::AnyName(file));
            return;
        };
        if search.found.contains(&Target::Name(file, name)) {
            return;
        }
        search.found.push(Target::Name(file, name));
        let namespace = &self.namespaces[file];
        if search.origin.is_none()
            && let Some(&name) = namespace.defined.get(&name)
        {
            search.origin = Some(Origin { file, name, has_attribute: !rest.is_empty() });
        }
        for target in namespace.imported.get(&name).into_iter().flatten() {
            pending.push(Lookup::FromTop([&Name::all_in(target), rest].concat()));
        }
        for target in &namespace.starred {
            pending.push(Lookup::FromTop([&Name::all_in(target), names].concat()));
        }
    }
}

impl<'a> Resolver<'a> for Packages<'a> {
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>) {
        match reference {
            Reference::Imported(..) => {}
            Reference::Local(_) | Reference::Absolute(_) => {
                found.append(&mut self.search(file, reference).found);
            }
            Reference::Member(name) => found.push(Target::Member(Name::new(name))),
            Reference::OwnNames => found.push(Target::AnyName(file)),
            Reference::Injected(name) => {
                let files = self.namespaces[file].conftests.iter().chain([&file]);
                found.extend(files.map(|&file| Target::Name(file, Name::new(name))));
            }
            Reference::Import(dotted) => {
                for (file, _) in self.modules_along(&Name::all_in(dotted)) {
                    found.push(Target::Module(file));
                }
            }
            Reference::ModulesFrom(start) => {
                let named = self.dotted.iter().filter(|(name, _)| start.starts(name));
                found.extend(named.map(|&(_, file)| Target::AnyName(file)));
            }
        }
    }

    fn origin(&self, file: FileId, reference: &'a Reference) -> Option<Origin<'a>> {
        self.search(file, reference).origin
    }
}
