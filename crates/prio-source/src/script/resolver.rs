//! Follows names through imports and barrel files.
//!
//! A relative path is resolved by its spelling. Aliases and a workspace's packages are not read
//! from any configuration: such a source may be any file that the runner saw this one import.
//! Sources are digests word by word, so paths are compared with them in that spelling.

use foldhash::{HashMap, HashSet};

use super::specifier::{BUILT_IN, digested_path};
use super::{Script, TYPED, UNTYPED, extension};
use crate::Language;
use crate::Links;
use crate::definition::{Effect, Reference, Role, name_in};
use crate::literal::Name;
use crate::module::Module;
use crate::resolver::{File, FileId, Origin, Resolver, Target};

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

impl<'a> Exports<'a> {
    pub(super) fn new(files: &[File<'a>], links: &'a Links) -> Self {
        let numbered = files.iter().map(|(path, _)| *path).zip(0..);
        let ids: HashMap<&str, FileId> = numbered.filter(|it| Script.claims(it.0)).collect();
        let mut digested = vec![String::new(); files.len()];
        for (path, &id) in &ids {
            digested[id] = digested_path(path);
        }
        let digested_ids = ids.values().map(|&id| (digested[id].as_str(), id)).collect();
        let linked = |(&(path, module), digested): (&File<'a>, &String)| {
            let (mut aliases, mut named) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
            for definition in module.definitions.iter().filter(|_| ids.contains_key(path)) {
                if definition.role == Role::Import {
                    aliases
                        .entry(Name::new(name_in(&definition.key)))
                        .or_default()
                        .extend(&definition.references);
                }
                for (source, _) in definition.references.iter().filter_map(imported) {
                    named
                        .entry(source)
                        .or_insert_with(|| named_files(digested, source, &digested_ids));
                }
            }
            named.retain(|_, files: &mut Vec<FileId>| !files.is_empty());
            let seen = links.get(path).into_iter().flatten().filter_map(|it| ids.get(it.as_str()));
            let seen: Vec<FileId> = seen.copied().collect();
            let all_named: HashSet<&FileId> = named.values().flatten().collect();
            let unnamed = seen.iter().copied().filter(|it| !all_named.contains(it)).collect();
            Linked { path, digested_path: digested.clone(), module, aliases, named, seen, unnamed }
        };
        let all = || (0..files.len()).filter(|&it| Script.claims(files[it].0)).collect();
        let fallback = links.is_empty().then(all);
        Self { files: files.iter().zip(&digested).map(linked).collect(), fallback }
    }

    fn files_of(&self, importer: FileId, source: &str) -> &[FileId] {
        let linked = &self.files[importer];
        match source {
            "" => self.fallback.as_ref().unwrap_or(&linked.seen),
            _ if source.starts_with(BUILT_IN) => &[],
            _ => linked.named.get(source).or(self.fallback.as_ref()).unwrap_or(&linked.unnamed),
        }
    }

    /// Adds what the dotted name `path` in `file` stands for. With no parts it is the whole file.
    fn follow(&self, file: FileId, path: Vec<Name<'a>>, found: &mut Vec<Target<'a>>) {
        let star = Name::new("*");
        let (mut pending, mut done) = (vec![(file, path)], HashSet::default());
        while let Some((file, path)) = pending.pop() {
            if !done.insert((file, path.clone())) {
                continue;
            }
            let aliases = &self.files[file].aliases;
            let named = |name| aliases.get(&name).into_iter().flatten();
            for (source, _) in named(star).copied().filter_map(imported) {
                pending.extend(self.files_of(file, source).iter().map(|&it| (it, path.clone())));
            }
            let (targets, rest): (Vec<_>, &[Name<'a>]) = match path.split_first() {
                Some((name, rest)) => (named(*name).collect(), rest),
                None => (aliases.values().flatten().collect(), &[]),
            };
            found.push(path.first().map_or(Target::AnyName(file), |&it| Target::Name(file, it)));
            for target in targets {
                let (files, name) = match target {
                    Reference::Imported(source, name) => (self.files_of(file, source), name),
                    Reference::Local(name) => (&[file][..], name),
                    _ => continue,
                };
                let start = (name != "*").then(|| Name::new(name));
                let path = Vec::from_iter(start.into_iter().chain(rest.iter().copied()));
                pending.extend(files.iter().map(|&it| (it, path.clone())));
            }
        }
    }

    /// Whether `file` has `name`, by itself or from the files that it exports all of.
    fn exports(&self, file: FileId, name: &'a str) -> bool {
        let name = Name::new(name);
        let mut targets = Vec::new();
        self.follow(file, vec![name], &mut targets);
        let binds = |it: &Effect| matches!(it, Effect::Binds(bound) if name.is(bound));
        targets.iter().any(|target| match *target {
            Target::Name(file, _) => {
                self.files[file].module.definitions.iter().any(|it| it.effects.iter().any(binds))
            }
            _ => false,
        })
    }
}

impl<'a> Resolver<'a> for Exports<'a> {
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>) {
        match reference {
            Reference::Local(dotted) => self.follow(file, Name::all_in(dotted), found),
            Reference::Imported(source, name) => {
                let path = Vec::from_iter((name != "*").then(|| Name::new(name)));
                self.files_of(file, source)
                    .iter()
                    .for_each(|&it| self.follow(it, path.clone(), found));
            }
            Reference::Import(source) => {
                let named = self.files[file].named.get(source.as_str());
                found.extend(named.into_iter().flatten().map(|&it| Target::Module(it)));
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
        let module = self.files[file].module;
        let mut running = module.definitions.iter().filter(|it| it.role == Role::Statement);
        let acts = module.is_opaque || running.any(|it| it.effects.contains(&Effect::WholeModule));
        let name = Name::new(self.files[file].path);
        (!acts).then_some(Origin { file, name, has_attribute: false })
    }

    /// What a plugin or a function of the project's own imports, or a file that was not parsed.
    fn unspelled_imports(&self, file: FileId, found: &mut Vec<Target<'a>>) {
        let linked = &self.files[file];
        if linked.unnamed.is_empty() {
            return;
        }
        let running = linked.module.definitions.iter().filter(|it| it.role != Role::Types);
        let mut names: Vec<(&str, &str)> =
            running.flat_map(|it| &it.references).filter_map(imported).collect();
        names.retain(|(source, _)| {
            !source.starts_with(BUILT_IN) && !linked.named.contains_key(source)
        });
        for &other in &linked.unnamed {
            // Any package may have a default, so that alone explains only a file of the same name.
            let explains = |&(source, name): &(&str, &'a str)| match name {
                "*" | "default" => self.files[other].is_called(source),
                _ => self.exports(other, name),
            };
            if !names.iter().any(explains) {
                self.follow(other, Vec::new(), found);
            }
        }
    }
}

impl Linked<'_> {
    fn is_called(&self, source: &str) -> bool {
        let last = stem(split(source).1);
        self.digested_path.split('/').rev().take(2).any(|part| stem(part) == last)
    }
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn imported(reference: &Reference) -> Option<(&str, &str)> {
    if let Reference::Imported(source, name) = reference { Some((source, name)) } else { None }
}

/// The files that the relative `source` may mean in the file at `importer`.
fn named_files(importer: &str, source: &str, ids: &HashMap<&str, FileId>) -> Vec<FileId> {
    if !source.starts_with('.') {
        return Vec::new();
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in split(importer).0.split('/').chain(source.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let path = parts.join("/");
    // TypeScript spells its own files as what they are compiled to.
    let is_compiled = UNTYPED.contains(&extension(&path));
    let bare = path.rsplit_once('.').filter(|_| is_compiled).map_or(path.as_str(), |it| it.0);
    let index = format!("{path}/index");
    let stems = [bare, index.trim_start_matches('/')];
    let endings = || TYPED.iter().chain(&UNTYPED).chain(&["d.ts"]);
    let spelled = stems.iter().flat_map(|stem| endings().map(move |it| format!("{stem}.{it}")));
    let mut found: Vec<FileId> =
        spelled.chain([path.clone()]).filter_map(|it| ids.get(it.as_str()).copied()).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
