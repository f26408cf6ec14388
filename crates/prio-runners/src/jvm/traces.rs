//! Turns what the agent saw into traces.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use foldhash::HashMap;
use prio_impact::{ClassPath, Context, Fact, Found, Input, Owner, Use};
use prio_source::class_file::Reference;
use prio_suite::Environment;

use super::calls::{Calls, Method};
use super::candidates::{is_nested_in, with_slashes};
use super::environment::{ALL_VARIABLES, LIBRARIES};
use super::hits::{Hit, Kind, Process};
use super::sharing::{Sharing, Work};
use crate::Traced;
use crate::inputs::{setting, variable, way_from};
use crate::observer::{EVERYONE, Observer};

const INITIALIZER: &str = "<clinit>()V";
/// What lies there is the machine's state.
const SYSTEMS: [&str; 3] = ["/dev", "/proc", "/sys"];

pub(super) struct Tracer<'a> {
    root: &'a Path,
    class_path: &'a [String],
    classes: &'a ClassPath<'a>,
    observer: Observer,
    written: BTreeSet<String>,
}

impl<'a> Tracer<'a> {
    /// Every test depends on the `settings` of these keys.
    pub(super) fn new(
        root: &'a Path,
        class_path: &'a [String],
        classes: &'a ClassPath<'a>,
        environment: &Environment,
        settings: &[String],
    ) -> Self {
        let mut observer = Observer::reading(environment, settings);
        observer.observed.class_path = class_path.to_vec();
        Self { root, class_path, classes, observer, written: BTreeSet::new() }
    }

    pub(super) fn finish(self, started: SystemTime) -> Traced {
        Traced { written: self.written, ..Traced::new(self.observer.finish(), started) }
    }

    /// The `silent` ones among the `listed` tests may have been looked at in this process.
    pub(super) fn add(&mut self, process: &Process, listed: &[String], silent: &BTreeSet<String>) {
        let classes: Vec<String> = listed.iter().map(|test| with_slashes(test)).collect();
        let calls = Calls::new(process, self.classes, &classes);
        let mut sharing = Sharing::new(&calls);
        let uses = self.number_the_hits(&calls);
        let for_all = self.add_what_libraries_may_keep(process, &uses);
        let mut contexts: HashMap<Work, u32> = HashMap::default();
        for (test, class) in listed.iter().zip(&classes) {
            let seen = process.work(Kind::Test, test);
            if seen.is_none() && !silent.contains(test) {
                continue;
            }
            let mut hits = sharing.prepared_for(class);
            if let Some(seen) = seen {
                hits |= seen;
            }
            let own = self.own_context(test);
            self.add_hits(own, hits.iter_ones(), &uses);
            self.observer.add(own, self.declarations_of_test(class));

            let mut shared = vec![for_all];
            let works = sharing.works_for(class, &hits);
            tracing::debug!(test, ?works, "may rest on shared work");
            for work in works {
                let context = contexts.entry(work);
                shared
                    .push(*context.or_insert_with_key(|it| self.add_work(it, &mut sharing, &uses)));
            }
            shared.retain(|&context| {
                !self.observer.observed.contexts[context as usize].uses.is_empty()
            });
            self.observer.observed.tests.entry(test.clone()).or_default().extend(shared);
        }
    }

    /// A test may run in several processes.
    fn own_context(&mut self, test: &str) -> u32 {
        if let Some(contexts) = self.observer.observed.tests.get(test) {
            return contexts[0];
        }
        let own = self.observer.context();
        self.observer.observed.tests.insert(test.into(), vec![own, EVERYONE]);
        own
    }

    fn shared_context(&mut self) -> u32 {
        let contexts = &mut self.observer.observed.contexts;
        contexts.push(Context { owner: Owner::Shared, uses: Vec::new() });
        contexts.len() as u32 - 1
    }

    fn add_hits(&mut self, context: u32, hits: impl IntoIterator<Item = usize>, uses: &[Vec<u32>]) {
        let all = &mut self.observer.observed.contexts[context as usize].uses;
        all.extend(hits.into_iter().flat_map(|hit| &uses[hit]));
        all.sort_unstable();
        all.dedup();
    }

    fn add_work(&mut self, work: &Work, sharing: &mut Sharing, uses: &[Vec<u32>]) -> u32 {
        let context = if *work == Work::Outside { EVERYONE } else { self.shared_context() };
        let hits = sharing.hits_of(work);
        tracing::debug!(?work, hits = ?sharing.named(&hits), "found shared work");
        self.add_hits(context, hits, uses);
        let fact = match work {
            // It may have none yet.
            Work::Initializing(class) => Fact::Body(class.clone(), INITIALIZER.into()),
            Work::Reflecting(class) => Fact::Declarations(class.clone()),
            _ => return context,
        };
        self.observer.add(context, [compiled(fact)]);
        context
    }

    /// A library's own caches are not traced, so whatever one has read may count for any test.
    fn add_what_libraries_may_keep(&mut self, process: &Process, uses: &[Vec<u32>]) -> u32 {
        let by_libraries = process.work(Kind::Libraries, "");
        let mut hits = Vec::new();
        for (number, hit) in process.hits.iter().enumerate() {
            let is_kept = match hit {
                Hit::Variable(_) | Hit::Variables(_) | Hit::Misses(_) | Hit::Native(_) => true,
                // Whoever rests on a class has named it or entered it.
                Hit::Reflects(_) => false,
                Hit::Resource(name) if name.ends_with(".class") => false,
                Hit::Reads(path) | Hit::Lists(path) if self.is_among_the_classes(path) => {
                    path.extension().is_some_and(|ending| ending != "class")
                        && by_libraries.is_some_and(|read| read[number])
                }
                _ => by_libraries.is_some_and(|read| read[number]),
            };
            if is_kept {
                hits.push(number);
            }
        }
        let context = self.shared_context();
        self.add_hits(context, hits, uses);
        let descriptor = compiled(Fact::Resource("module-info.class".into()));
        self.observer.add(context, [setting(LIBRARIES.into()), descriptor]);
        context
    }

    /// The framework finds a class's tests in its declarations, and in those of all that they name.
    fn declarations_of_test(&self, test: &str) -> Vec<Use<u32>> {
        let mut found = BTreeSet::new();
        let mut to_visit = vec![test.to_string()];
        while let Some(name) = to_visit.pop() {
            if !found.insert(name.clone()) {
                continue;
            }
            for above in self.classes.line(&name) {
                let Some(class) = self.classes.class(&above) else { continue };
                to_visit.extend(class.nested.iter().filter(|it| is_nested_in(it, &above)).cloned());
                to_visit.extend(class.mentions.iter().filter(|it| self.is_annotation(it)).cloned());
            }
        }
        let mut uses = vec![compiled(Fact::Body(test.into(), INITIALIZER.into()))];
        for class in found {
            uses.extend([Fact::Hierarchy(class.clone()), Fact::Declarations(class)].map(compiled));
        }
        uses
    }

    fn is_annotation(&self, name: &str) -> bool {
        let class = self.classes.class(name);
        class.is_some_and(|it| {
            it.supers.iter().any(|above| above == "java/lang/annotation/Annotation")
        })
    }

    /// The numbers of the uses that each hit stands for.
    fn number_the_hits(&mut self, calls: &Calls) -> Vec<Vec<u32>> {
        for hit in &calls.process.hits {
            match hit {
                Hit::Writes(path) => _ = self.written.insert(way_from(self.root, path)),
                Hit::Native(_) => self.observer.observed.insight.runs_native_code = true,
                Hit::Finds(class) if matches!(self.classes.find(class), Found::Unreadable) => {
                    let what = format!("uses `{class}`, whose class file prio cannot read");
                    self.observer.add(EVERYONE, [Use::Unseen(what)]);
                }
                _ => {}
            }
        }
        let mut all = Vec::new();
        for (hit, method) in calls.process.hits.iter().zip(&calls.methods) {
            let uses = match method {
                Some(method) => self.facts_of(method).into_iter().map(compiled).collect(),
                None => Vec::from_iter(self.use_of(hit)),
            };
            all.push(uses.into_iter().map(|used| self.observer.number(used)).collect());
        }
        all
    }

    fn facts_of(&self, method: &Method) -> BTreeSet<Fact> {
        let class = method.class.to_string();
        let mut facts = BTreeSet::from([Fact::Body(class.clone(), method.key.into())]);
        if method.is_constructor() {
            facts.insert(Fact::Overrides(class.clone()));
        }
        facts.insert(Fact::Hierarchy(class));
        for reference in method.references() {
            if self.classes.class(reference.class()).is_none() {
                continue;
            }
            facts.insert(Fact::Hierarchy(reference.class().into()));
            let Some(name) = reference.member() else { continue };
            // A class is compiled whole, so its calls always fit its own methods.
            let is_own =
                name.class == method.class && method.declared_in.members.contains_key(&name.key);
            if is_own && matches!(reference, Reference::Calls(_) | Reference::Passes(_)) {
                continue;
            }
            facts.insert(Fact::Resolution(name.class.clone(), name.key.clone()));
            if let Reference::Reads(_) = reference
                && let Some((owner, true)) =
                    self.classes.resolve(&name.class, &name.key, |field| field.is_static)
            {
                facts.insert(Fact::Body(owner, INITIALIZER.into()));
            }
        }
        facts
    }

    fn use_of(&self, hit: &Hit) -> Option<Use<u32>> {
        let is_projects = |class: &str| self.classes.class(class).is_some();
        Some(match hit {
            Hit::Reflects(class) if is_projects(class) => {
                compiled(Fact::Declarations(class.clone()))
            }
            Hit::Finds(class) if is_projects(class) => compiled(Fact::Hierarchy(class.clone())),
            Hit::Misses(class) if !is_projects(class) && may_be_a_class(class) => {
                compiled(Fact::Hierarchy(class.clone()))
            }
            Hit::Scans(file) => {
                let name = self.as_resource(Path::new(file)).unwrap_or(file.clone());
                let class = name.strip_suffix(".class").filter(|class| is_projects(class))?;
                compiled(Fact::Declarations(class.into()))
            }
            Hit::Resource(name) if !name.ends_with(".class") || may_be_a_class(name) => {
                compiled(Fact::Resource(name.clone()))
            }
            Hit::Reads(path) | Hit::Native(path) => self.use_of_file(path, Input::File)?,
            Hit::Lists(path) => self.use_of_file(path, Input::Folder)?,
            Hit::Tests(path) => self.use_of_file(path, Input::Exists)?,
            Hit::Measures(path) => self.use_of_file(path, Input::Stat)?,
            Hit::Variable(name) => variable(name),
            Hit::Variables(_) => setting(ALL_VARIABLES.into()),
            Hit::Unseen(what) => Use::Unseen(what.clone()),
            _ => return None,
        })
    }

    fn use_of_file(&self, path: &Path, input: fn(String) -> Input) -> Option<Use<u32>> {
        if path.is_relative() || SYSTEMS.iter().any(|system| path.starts_with(system)) {
            return None;
        }
        let path = way_from(self.root, path);
        if self.class_path.contains(&path) && path.ends_with(".jar") {
            return Some(compiled(Fact::Jar(path)));
        }
        let is_written = self.written.contains(&path);
        match input(path) {
            // That is the test's own folder or file, which it makes if it is not there.
            Input::Exists(_) | Input::Stat(_) if is_written => None,
            input => Some(Use::Reads(input)),
        }
    }

    fn is_among_the_classes(&self, path: &Path) -> bool {
        self.as_resource(path).is_some()
    }

    /// Its name in the folder of the class path that it lies in.
    fn as_resource(&self, path: &Path) -> Option<String> {
        let path = way_from(self.root, path);
        let mut names = self.class_path.iter().filter_map(|folder| path.strip_prefix(folder));
        names.find_map(|name| name.strip_prefix('/')).map(String::from)
    }
}

/// Whether the project could come to have a class of this name. An exception's text may be anything.
fn may_be_a_class(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "/$_.-".contains(c)) && !name.starts_with("java/")
}

fn compiled(fact: Fact) -> Use<u32> {
    Use::Reads(Input::Compiled(fact))
}
