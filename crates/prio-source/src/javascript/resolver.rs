//! Follows names through imports and barrel files.
//!
//! A relative path is resolved by its spelling. Aliases and a workspace's packages are not read
//! from any configuration: such a source may be any file that the runner saw this one import.
//! Sources are digests word by word, so paths are compared with them in that spelling.

use foldhash::{HashMap, HashSet};

use super::extensions::is_claimed;
use super::specifier::{BUILT_IN, STAR, candidates, digested_path, ends_in_name_of};
use crate::definition::{Definition, Effect, Reference, Role, name_in};
use crate::literal::Name;
use crate::module::Module;
use crate::resolver::{File, FileId, Links, Origin, Resolver, Target};

pub(super) struct Exports<'a> {
    files: Vec<Linked<'a>>,
    /// Where no imports were seen, as in line coverage, an alias may be any of these.
    fallback: Option<Vec<FileId>>,
}

struct Linked<'a> {
    path: &'a str,
    digested_path: String,
    module: &'a Module,
    aliases: HashMap<Name<'a>, Vec<&'a Reference>>,
    /// The files that each relative source names.
    named: HashMap<&'a str, Vec<FileId>>,
    /// All that it was seen to import, and those of them that no relative source names.
    seen: Vec<FileId>,
    unnamed: Vec<FileId>,
}

/// The files of this language, by their paths as they are and as digests.
#[derive(Default)]
struct Index<'a> {
    by_path: HashMap<&'a str, FileId>,
    by_digested_path: HashMap<String, FileId>,
}

impl<'a> Linked<'a> {
    fn new((path, module): File<'a>, index: &Index<'_>, links: &Links) -> Self {
        let mut linked = Self {
            path,
            digested_path: String::new(),
            module,
            aliases: HashMap::default(),
            named: HashMap::default(),
            seen: Vec::new(),
            unnamed: Vec::new(),
        };
        if !is_claimed(path) {
            return linked;
        }
        linked.digested_path = digested_path(path);
        for definition in &module.definitions {
            linked.add_definition(definition, index);
        }
        linked.named.retain(|_, files| !files.is_empty());
        for imported in links.get(path).into_iter().flatten() {
            linked.seen.extend(index.by_path.get(imported.as_str()));
        }
        let named: HashSet<&FileId> = linked.named.values().flatten().collect();
        linked.unnamed = linked.seen.iter().copied().filter(|file| !named.contains(file)).collect();
        linked
    }

    fn add_definition(&mut self, definition: &'a Definition, index: &Index<'_>) {
        if definition.role == Role::Import {
            let name = Name::new(name_in(&definition.key));
            self.aliases.entry(name).or_default().extend(&definition.references);
        }
        for (source, _) in definition.references.iter().filter_map(imported) {
            self.named.entry(source).or_insert_with(|| index.named_by(&self.digested_path, source));
        }
    }

    fn aliases_of(&self, name: Name<'a>) -> &[&'a Reference] {
        self.aliases.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Each source that may be the project's and names no file, with the name that is taken from it.
    fn unresolved_imports(&self) -> Vec<(&'a str, &'a str)> {
        let mut imports = Vec::new();
        for definition in &self.module.definitions {
            if definition.role != Role::Types {
                imports.extend(definition.references.iter().filter_map(imported));
            }
        }
        imports.retain(|(source, _)| {
            !source.starts_with(BUILT_IN) && !self.named.contains_key(source)
        });
        imports
    }
}

impl Index<'_> {
    fn named_by(&self, importer: &str, source: &str) -> Vec<FileId> {
        let mut files = Vec::new();
        for path in candidates(importer, source) {
            files.extend(self.by_digested_path.get(&path));
        }
        files.sort_unstable();
        files.dedup();
        files
    }
}

impl<'a> Exports<'a> {
    pub(super) fn new(files: &[File<'a>], links: &'a Links) -> Self {
        let mut index = Index::default();
        let mut claimed = Vec::new();
        for (file, &(path, _)) in files.iter().enumerate() {
            if is_claimed(path) {
                index.by_path.insert(path, file);
                index.by_digested_path.insert(digested_path(path), file);
                claimed.push(file);
            }
        }
        Self {
            files: files.iter().map(|&file| Linked::new(file, &index, links)).collect(),
            fallback: if links.is_empty() { Some(claimed) } else { None },
        }
    }

    fn files_of(&self, importer: FileId, source: &str) -> &[FileId] {
        let linked = &self.files[importer];
        match source {
            "" => self.fallback.as_ref().unwrap_or(&linked.seen),
            _ if source.starts_with(BUILT_IN) => &[],
            _ => linked.named.get(source).or(self.fallback.as_ref()).unwrap_or(&linked.unnamed),
        }
    }

    /// Adds what the dotted name `names` in `file` stands for. With no parts it is the whole file.
    fn follow(&self, file: FileId, names: Vec<Name<'a>>, found: &mut Vec<Target<'a>>) {
        let star = Name::new(STAR);
        let mut pending = vec![(file, names)];
        let mut done = HashSet::default();
        while let Some((file, names)) = pending.pop() {
            if !done.insert((file, names.clone())) {
                continue;
            }
            let linked = &self.files[file];
            for alias in linked.aliases_of(star) {
                pending.extend(self.behind(file, alias, &names));
            }
            if let Some((&name, rest)) = names.split_first() {
                found.push(Target::Name(file, name));
                for alias in linked.aliases_of(name) {
                    pending.extend(self.behind(file, alias, rest));
                }
            } else {
                found.push(Target::AnyName(file));
                for alias in linked.aliases.values().flatten() {
                    pending.extend(self.behind(file, alias, &[]));
                }
            }
        }
    }

    /// The files that an alias of `file` leads to, each with the names to look up there.
    fn behind(
        &self,
        file: FileId,
        alias: &'a Reference,
        attributes: &[Name<'a>],
    ) -> Vec<(FileId, Vec<Name<'a>>)> {
        let (files, name) = match alias {
            Reference::Imported(source, name) => (self.files_of(file, source), name),
            Reference::Local(name) => (&[file][..], name),
            _ => return Vec::new(),
        };
        let mut names = Vec::new();
        if name != STAR {
            names.push(Name::new(name));
        }
        names.extend(attributes);
        files.iter().map(|&file| (file, names.clone())).collect()
    }

    /// Whether `file` has `name`, by itself or from the files that it exports all of.
    fn exports(&self, file: FileId, name: &'a str) -> bool {
        let name = Name::new(name);
        let mut targets = Vec::new();
        self.follow(file, vec![name], &mut targets);
        targets.iter().any(|target| match *target {
            Target::Name(file, _) => binds(self.files[file].module, name),
            _ => false,
        })
    }

    /// Whether taking `name` from `source` may be why `file` was seen to be imported.
    fn explains(&self, source: &str, name: &'a str, file: FileId) -> bool {
        match name {
            // Any package may have a default, so that alone explains only a file of the same name.
            STAR | "default" => ends_in_name_of(source, &self.files[file].digested_path),
            _ => self.exports(file, name),
        }
    }
}

impl<'a> Resolver<'a> for Exports<'a> {
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>) {
        match reference {
            Reference::Local(dotted) => self.follow(file, Name::all_in(dotted), found),
            Reference::Imported(..) => {
                for (file, names) in self.behind(file, reference, &[]) {
                    self.follow(file, names, found);
                }
            }
            Reference::Import(source) => {
                let named = self.files[file].named.get(source.as_str());
                found.extend(named.into_iter().flatten().copied().map(Target::Module));
            }
            Reference::Member(name) => found.push(Target::Member(Name::new(name))),
            Reference::OwnNames => self.follow(file, Vec::new(), found),
            Reference::Absolute(_) | Reference::Injected(_) | Reference::ModulesFrom(_) => {}
        }
    }

    fn sees_through_imports(&self) -> bool {
        true
    }

    /// A module has an origin if loading it does nothing but define its names.
    fn origin(&self, file: FileId, reference: &'a Reference) -> Option<Origin<'a>> {
        let Reference::Import(source) = reference else { return None };
        let &[file] = &self.files[file].named.get(source.as_str())?[..] else { return None };
        if acts_when_loaded(self.files[file].module) {
            return None;
        }
        Some(Origin { file, name: Name::new(self.files[file].path), has_attribute: false })
    }

    /// What a plugin or a function of the project's own imports, or a file that was not parsed.
    fn unspelled_imports(&self, file: FileId, found: &mut Vec<Target<'a>>) {
        let linked = &self.files[file];
        if linked.unnamed.is_empty() {
            return;
        }
        let imports = linked.unresolved_imports();
        for &other in &linked.unnamed {
            if !imports.iter().any(|(source, name)| self.explains(source, name, other)) {
                self.follow(other, Vec::new(), found);
            }
        }
    }
}

fn imported(reference: &Reference) -> Option<(&str, &str)> {
    if let Reference::Imported(source, name) = reference { Some((source, name)) } else { None }
}

fn binds(module: &Module, name: Name<'_>) -> bool {
    let mut effects = module.definitions.iter().flat_map(|definition| &definition.effects);
    effects.any(|effect| matches!(effect, Effect::Binds(bound) if name.is(bound)))
}

fn acts_when_loaded(module: &Module) -> bool {
    module.is_opaque
        || module.definitions.iter().any(|definition| {
            definition.role == Role::Statement && definition.effects.contains(&Effect::WholeModule)
        })
}
