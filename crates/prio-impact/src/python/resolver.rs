//! Follows dotted names through imports.

use foldhash::{HashMap, HashSet};

use super::Python;
use super::imports::STAR;
use crate::Language;
use crate::language::{File, FileId, Origin, Resolver, Target};
use crate::module::{Reference, Role, name_in};

pub(super) struct Modules<'a> {
    /// A file goes by its path from each folder that may be on Python's path.
    by_name: HashMap<String, Vec<FileId>>,
    scopes: Vec<Scope<'a>>,
}

#[derive(Default)]
struct Scope<'a> {
    /// What each imported name stands for.
    imported: HashMap<&'a str, Vec<&'a str>>,
    defined: HashSet<&'a str>,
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
        let mut modules = Self { by_name: HashMap::default(), scopes: Vec::new() };
        for (id, (path, module)) in files.iter().enumerate() {
            let scope = modules.scopes.push_mut(Scope::default());
            let Some(stem) = path.strip_suffix(".py") else { continue };
            let stem = stem.strip_suffix("/__init__").unwrap_or(stem);
            for start in [0].into_iter().chain(stem.match_indices('/').map(|(at, _)| at + 1)) {
                if start == 0
                    || !ids.contains_key(format!("{}__init__.py", &stem[..start]).as_str())
                {
                    modules.by_name.entry(stem[start..].replace('/', ".")).or_default().push(id);
                }
            }
            for definition in &module.definitions {
                let name = name_in(&definition.key);
                match (&definition.role, &definition.references[..]) {
                    (Role::Import, [Reference::Absolute(target)]) => {
                        scope.imported.entry(name).or_default().push(target);
                    }
                    _ if definition.key.ends_with("\texport") => {}
                    _ => _ = scope.defined.insert(name),
                }
            }
            let conftests = Python.surroundings(path);
            scope.conftests =
                conftests.iter().filter_map(|it| ids.get(it.as_str()).copied()).collect();
        }
        modules
    }

    /// The files of each module that `names` start with, and the names that follow.
    fn modules_along<'s>(&'s self, names: &'s [&'a str]) -> Vec<(FileId, &'s [&'a str])> {
        let (mut dotted, mut found) = (String::new(), Vec::new());
        for (at, name) in names.iter().enumerate() {
            dotted.extend([if at == 0 { "" } else { "." }, name]);
            let files = self.by_name.get(&dotted).into_iter().flatten();
            found.extend(files.map(|&file| (file, &names[at + 1..])));
        }
        found
    }

    fn search(&self, file: FileId, reference: &'a Reference) -> Search<'a> {
        let mut search = Search::default();
        let split = |dotted: &'a str| dotted.split('.').collect::<Vec<_>>();
        // A file, or with `None` the top of the project, and the names to look up from there.
        let mut pending = match reference {
            Reference::Local(dotted) => vec![(Some(file), split(dotted))],
            Reference::Absolute(dotted) => vec![(None, split(dotted))],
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
            if scope.defined.contains(name) && search.origin.is_none() {
                search.origin = Some(Origin { file, name, has_attribute: !rest.is_empty() });
            }
            for (alias, rest) in [(name, rest), (STAR, &names[..])] {
                for target in scope.imported.get(alias).into_iter().flatten() {
                    pending.push((None, [&split(target), rest].concat()));
                }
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
            Reference::Member(name) => found.push(Target::Member(name)),
            Reference::OwnNames => found.push(Target::AnyName(file)),
            Reference::Injected(name) => {
                let files = self.scopes[file].conftests.iter().chain([&file]);
                found.extend(files.map(|&file| Target::Name(file, name)));
            }
            Reference::Import(dotted) => {
                let names: Vec<&str> = dotted.split('.').collect();
                found.extend(self.modules_along(&names).iter().map(|&(it, _)| Target::Module(it)));
            }
            Reference::ModulesFrom(start) => {
                let named = self.by_name.iter().filter(|(name, _)| name.starts_with(start));
                let mut files: Vec<FileId> = named.flat_map(|(_, files)| files).copied().collect();
                files.sort_unstable();
                found.extend(files.into_iter().map(Target::AnyName));
            }
        }
    }

    fn origin(&self, file: FileId, reference: &'a Reference) -> Option<Origin<'a>> {
        self.search(file, reference).origin
    }
}
