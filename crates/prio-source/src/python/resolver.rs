//! Follows dotted names through imports.

use foldhash::{HashMap, HashSet};

use super::Python;
use super::imports::STAR;
use crate::Language;
use crate::language::{File, FileId, Origin, Resolver, Target};
use crate::literal::Name;
use crate::module::{Reference, Role, name_in};

#[derive(Default)]
pub(super) struct Modules<'a> {
    /// A file goes by its path from each folder that may be on Python's path.
    by_name: HashMap<Vec<Name<'a>>, Vec<FileId>>,
    /// The same names with their dots, for those that are only known by how they start.
    dotted: Vec<(String, FileId)>,
    scopes: Vec<Scope<'a>>,
}

#[derive(Default)]
struct Scope<'a> {
    /// What each imported name stands for.
    imported: HashMap<Name<'a>, Vec<&'a str>>,
    /// What it imports all names of.
    starred: Vec<&'a str>,
    defined: HashSet<Name<'a>>,
    conftests: Vec<FileId>,
}

/// One search. It meets no name twice, since modules may import each other.
#[derive(Default)]
struct Search<'a> {
    found: Vec<Target<'a>>,
    origin: Option<Origin<'a>>,
}

impl<'a> Modules<'a> {
    pub(super) fn new(files: &[File<'a>]) -> Self {
        let ids: HashMap<&str, FileId> = files.iter().map(|(path, _)| *path).zip(0..).collect();
        let mut modules = Self::default();
        for (id, (path, module)) in files.iter().enumerate() {
            let scope = modules.scopes.push_mut(Scope::default());
            let Some(stem) = path.strip_suffix(".py") else { continue };
            let stem = stem.strip_suffix("/__init__").unwrap_or(stem);
            for start in [0].into_iter().chain(stem.match_indices('/').map(|(at, _)| at + 1)) {
                if start == 0
                    || !ids.contains_key(format!("{}__init__.py", &stem[..start]).as_str())
                {
                    let names = stem[start..].split(['/', '.']).map(Name::new).collect();
                    modules.by_name.entry(names).or_default().push(id);
                    modules.dotted.push((stem[start..].replace('/', "."), id));
                }
            }
            for definition in &module.definitions {
                let name = name_in(&definition.key);
                match (&definition.role, &definition.references[..]) {
                    (Role::Import, [Reference::Absolute(target)]) if name == STAR => {
                        scope.starred.push(target);
                    }
                    (Role::Import, [Reference::Absolute(target)]) => {
                        scope.imported.entry(Name::new(name)).or_default().push(target);
                    }
                    _ if definition.key.ends_with("\texport") => {}
                    _ => _ = scope.defined.insert(Name::new(name)),
                }
            }
            let conftests = Python.surroundings(path);
            scope.conftests =
                conftests.iter().filter_map(|it| ids.get(it.as_str()).copied()).collect();
        }
        modules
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
        // A file, or with `None` the top of the project, and the names to look up from there.
        let mut pending = match reference {
            Reference::Local(dotted) => vec![(Some(file), Name::all_in(dotted))],
            Reference::Absolute(dotted) => vec![(None, Name::all_in(dotted))],
            _ => Vec::new(),
        };
        while let Some((file, names)) = pending.pop() {
            let Some(file) = file else {
                let along = self.modules_along(&names).into_iter();
                pending.extend(along.map(|(file, rest)| (Some(file), rest.to_vec())));
                continue;
            };
            let Some((&name, rest)) = names.split_first() else {
                search.found.push(Target::AnyName(file));
                continue;
            };
            if search.found.contains(&Target::Name(file, name)) {
                continue;
            }
            search.found.push(Target::Name(file, name));
            let scope = &self.scopes[file];
            if let (None, Some(&name)) = (search.origin, scope.defined.get(&name)) {
                search.origin = Some(Origin { file, name, has_attribute: !rest.is_empty() });
            }
            for target in scope.imported.get(&name).into_iter().flatten() {
                pending.push((None, [&Name::all_in(target), rest].concat()));
            }
            for target in &scope.starred {
                pending.push((None, [&Name::all_in(target), &names[..]].concat()));
            }
        }
        search
    }
}

impl<'a> Resolver<'a> for Modules<'a> {
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>) {
        match reference {
            Reference::Imported(..) => {}
            Reference::Local(_) | Reference::Absolute(_) => {
                found.append(&mut self.search(file, reference).found);
            }
            Reference::Member(name) => found.push(Target::Member(Name::new(name))),
            Reference::OwnNames => found.push(Target::AnyName(file)),
            Reference::Injected(name) => {
                let files = self.scopes[file].conftests.iter().chain([&file]);
                found.extend(files.map(|&file| Target::Name(file, Name::new(name))));
            }
            Reference::Import(dotted) => {
                let names = Name::all_in(dotted);
                found.extend(self.modules_along(&names).iter().map(|&(it, _)| Target::Module(it)));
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
