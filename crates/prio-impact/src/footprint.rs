//! What a single test touches, for judging whether its failure is its own.

use std::collections::{BTreeSet, HashMap};

use prio_source::{Definition, FileId, Reference, Target};

use crate::graph::Node;
use crate::{Graph, Observed, Owner, Traces, Use};

/// An object that outlives a test.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum SharedObject {
    /// One at the top of a file: the file's path, and the digest of its name.
    Own(String, u64),
    /// A library's, such as `os.environ`, by the first names with which the code spells it.
    Foreign(String),
}

/// What some tests may take from others.
#[derive(Debug, Default)]
pub struct Footprint {
    /// The objects that their functions mention.
    objects: BTreeSet<SharedObject>,
    /// The functions that they enter themselves, by path and key. What those set up, they need no
    /// other test for.
    entered: BTreeSet<(String, String)>,
}

impl Observed {
    /// The files that `test` used. `None` if it has no trace, or did what no trace shows.
    pub fn files_used_by(&self, test: &str) -> Option<BTreeSet<&str>> {
        let mut files = BTreeSet::new();
        for &context in self.tests.get(test)? {
            for &used in &self.contexts[context as usize].uses {
                match &self.uses[used as usize] {
                    Use::Unseen(_) => return None,
                    Use::Reads(input) => files.extend(input.path()),
                    Use::Enters(path, _)
                    | Use::Inspects(path, _)
                    | Use::Names(path, _)
                    | Use::ReadsNames(path)
                    | Use::Loads(path)
                    | Use::Within(path)
                    | Use::Imports(path)
                    | Use::EntersAllBut(path, _) => _ = files.insert(path.as_str()),
                }
            }
        }
        Some(files)
    }
}

impl Traces {
    /// Adds the objects that `tests` use, and the functions that they or their `company` enter.
    pub fn add_footprint(&self, tests: &[&str], company: &[&str], footprint: &mut Footprint) {
        let graph = Graph::new(self, &[]);
        for used in BTreeSet::from_iter(tests.iter().flat_map(|test| self.own_uses(test))) {
            footprint.objects.extend(graph.objects_mentioned(used));
        }
        for used in tests.iter().chain(company).flat_map(|test| self.own_uses(test)) {
            if let Use::Enters(path, key) = &self.uses[used] {
                footprint.entered.insert((path.clone(), key.clone()));
            }
        }
    }

    /// The tests that alter an object of `footprint`, through a function that it lacks.
    pub fn tests_that_alter(&self, footprint: &Footprint) -> Vec<String> {
        let graph = Graph::new(self, &[]);
        let mut altering = BTreeSet::new();
        for (number, used) in self.uses.iter().enumerate() {
            if let Use::Enters(path, key) = used
                && !footprint.entered.contains(&(path.clone(), key.clone()))
                && !graph.objects_altered(number).is_disjoint(&footprint.objects)
            {
                altering.insert(number);
            }
        }
        let mut tests = Vec::new();
        for test in self.tests.keys() {
            if self.own_uses(test).any(|used| altering.contains(&used)) {
                tests.push(test.clone());
            }
        }
        tests
    }

    /// Whether one of `tests` uses an object that another test alters, through a function that it
    /// does not enter itself.
    pub fn any_uses_what_others_alter(&self, tests: &[&str]) -> bool {
        let graph = Graph::new(self, &[]);
        let mut altering = Vec::new();
        for used in BTreeSet::from_iter(self.tests.keys().flat_map(|test| self.own_uses(test))) {
            let objects = graph.objects_altered(used);
            if !objects.is_empty() {
                altering.push((used, objects));
            }
        }
        let mut mentioned: HashMap<usize, BTreeSet<SharedObject>> = HashMap::new();
        for test in tests {
            let own = BTreeSet::from_iter(self.own_uses(test));
            for (_, altered) in altering.iter().filter(|(function, _)| !own.contains(function)) {
                for &used in &own {
                    let objects =
                        mentioned.entry(used).or_insert_with(|| graph.objects_mentioned(used));
                    if !objects.is_disjoint(altered) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// The numbers of what `test` and its fixtures used, without the work that all tests share.
    fn own_uses(&self, test: &str) -> impl Iterator<Item = usize> {
        let contexts = self.tests.get(test).into_iter().flatten();
        let contexts = contexts.map(|&context| &self.contexts[context as usize]);
        let own = contexts.filter(|context| context.owner == Owner::Tests);
        own.flat_map(|context| &context.uses).map(|&used| used as usize)
    }
}

impl<'a> Graph<'a> {
    fn function_of(&self, used: usize) -> Option<(FileId, &'a Definition)> {
        let Some(Node::Definition(file, key)) = self.used[used] else { return None };
        Some((file, self.definition(file, key)?))
    }

    fn objects_mentioned(&self, used: usize) -> BTreeSet<SharedObject> {
        let mut objects = BTreeSet::new();
        let Some((file, function)) = self.function_of(used) else { return objects };
        for reference in &function.references {
            for target in self.targets(file, reference) {
                if let Target::Name(home, name) = target {
                    objects.insert(SharedObject::Own(self.files[home].0.into(), name.digest()));
                }
            }
            objects.extend(foreign(reference, 1));
            objects.extend(foreign(reference, 2));
        }
        objects
    }

    fn objects_altered(&self, used: usize) -> BTreeSet<SharedObject> {
        let mut objects = BTreeSet::new();
        let Some((file, function)) = self.function_of(used) else { return objects };
        for written in function.writes() {
            objects.extend(match self.resolver(file).and_then(|it| it.origin(file, written)) {
                Some(it) => Some(SharedObject::Own(self.files[it.file].0.into(), it.name.digest())),
                None => foreign(written, 2),
            });
        }
        objects
    }
}

/// The object that the first `count` names of `reference` stand for, if it is not the project's.
fn foreign(reference: &Reference, count: usize) -> Option<SharedObject> {
    let (Reference::Local(dotted) | Reference::Absolute(dotted)) = reference else { return None };
    let names: Vec<&str> = dotted.split('.').take(count).collect();
    Some(SharedObject::Foreign(names.join(".")))
}
