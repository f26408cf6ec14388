//! Finds the work that one test may have done for another in the same JVM.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use prio_source::class_file::Reference;

use super::calls::{Calls, Method};
use super::candidates::with_slashes;
use super::hits::{Hit, Hits, Kind};
use super::holding::held_by;
use super::stores::{Field, Stores};

/// Spring calls a method with one of these anew for each request.
const FOR_EACH_REQUEST: &str = "org/springframework/web/bind/annotation/";
/// A proxy may answer for a method whose annotation has one of these in its name.
const OF_CACHING: [&str; 3] = ["Cache", "Lazy", "Memo"];

/// Work whose result may outlast the test that did it. Each but the first two is about a class.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Work {
    /// All that ran outside the tests.
    Outside,
    /// The loading of a context of Spring's.
    Context(String),
    Initializing(String),
    /// The reading of its declarations, which libraries keep.
    Reflecting(String),
    /// The making of its objects, for a test that uses one and made none.
    Making(String),
    /// What libraries have called on its objects.
    CallingBack(String),
    /// All that may have gone into a field.
    Filling(Field),
    /// All beneath the method with this hit, which shared work has made a lambda of.
    Running(usize),
}

/// What follows from some hits.
#[derive(Default)]
struct Needs {
    works: BTreeSet<Work>,
    /// The classes of which objects were made, with their supertypes.
    made: BTreeSet<String>,
    /// The classes on whose objects a method ran.
    used: BTreeSet<String>,
    /// The fields of objects that were read, and that some method may have filled.
    fields: BTreeSet<Field>,
}

pub(super) struct Sharing<'a> {
    calls: &'a Calls<'a>,
    stores: Stores,
    reflected: HashSet<&'a str>,
    /// What each hit needs by itself.
    direct_needs: Vec<Vec<Work>>,
    known: HashMap<Work, Rc<(Hits, Needs)>>,
    beneath: HashMap<usize, Hits>,
}

impl<'a> Sharing<'a> {
    pub(super) fn new(calls: &'a Calls<'a>) -> Self {
        let mut sharing = Self {
            calls,
            stores: Stores::find(calls),
            reflected: reflected_on(calls),
            direct_needs: Vec::new(),
            known: HashMap::default(),
            beneath: HashMap::default(),
        };
        sharing.direct_needs =
            (0..calls.methods.len()).map(|it| sharing.needs_of_hit(it)).collect();
        sharing
    }

    /// All the work that a test may rest on, given its class and what it used.
    pub(super) fn works_for(&mut self, class: &str, used: &Hits) -> BTreeSet<Work> {
        let mut own = self.needs_of(used);
        self.add_class(class, &mut own.works);
        let mut to_visit = Vec::from_iter(own.works);
        to_visit.push(Work::Outside);
        let mut works = BTreeSet::new();
        let mut lasting = BTreeSet::new();
        let mut fields = own.fields;
        let mut borrowed = Vec::from_iter(own.used.difference(&own.made).cloned());
        loop {
            while let Some(work) = to_visit.pop() {
                if works.insert(work.clone()) {
                    let (_, needs) = &*self.look_at(&work);
                    to_visit.extend(needs.works.iter().filter(|it| !works.contains(it)).cloned());
                    lasting.extend(needs.made.iter().cloned());
                    fields.extend(needs.fields.iter().cloned());
                }
            }
            // No work that is known to be the test's explains where these objects came from.
            to_visit
                .extend(borrowed.drain(..).filter(|it| !lasting.contains(it)).map(Work::Making));
            let of_lasting = fields.extract_if(.., |field| lasting.contains(&field.name.class));
            to_visit.extend(of_lasting.map(Work::Filling));
            if to_visit.is_empty() {
                return works;
            }
        }
    }

    /// What a piece of work used.
    pub(super) fn hits_of(&mut self, work: &Work) -> Vec<usize> {
        self.look_at(work).0.iter_ones().collect()
    }

    /// For the debug log, which has no name that a test has asked for.
    pub(super) fn named(&self, hits: &[usize]) -> Vec<String> {
        let methods = self.calls.those(hits.iter().copied());
        methods.map(|(_, method)| format!("{}.{}", method.class, method.key)).collect()
    }

    /// What the framework ran of a test's own code outside it, as TestNG does its constructor.
    pub(super) fn prepared_for(&mut self, class: &str) -> Hits {
        let calls = self.calls;
        let outside = calls.process.work(Kind::Outside, "");
        let mut starts = Vec::new();
        for class in calls.classes.line(class) {
            let own = calls.of_class(&class).map(|(number, _)| number);
            starts.extend(own.filter(|&number| outside.is_some_and(|outside| outside[number])));
        }
        self.all_beneath(starts)
    }

    fn look_at(&mut self, work: &Work) -> Rc<(Hits, Needs)> {
        if let Some(known) = self.known.get(work) {
            return Rc::clone(known);
        }
        let hits = self.find_hits(work);
        let mut needs = self.needs_of(&hits);
        self.add_what_outlasts(work, &hits, &mut needs);
        let found = Rc::new((hits, needs));
        self.known.insert(work.clone(), Rc::clone(&found));
        found
    }

    fn find_hits(&mut self, work: &Work) -> Hits {
        let calls = self.calls;
        let seen = |kind, name| calls.process.work(kind, name).cloned();
        let hits = match work {
            Work::Outside => Some(self.outside()),
            Work::Context(name) => seen(Kind::Context, name),
            Work::Initializing(class) => seen(Kind::Initializer, class),
            Work::Reflecting(_) => None,
            Work::Making(class) => {
                let all = calls.those(0..calls.methods.len());
                let own = all.filter(|(_, it)| it.is_constructor() && it.line.contains(class));
                Some(self.all_beneath(own.map(|(number, _)| number)))
            }
            Work::CallingBack(class) => {
                let own =
                    calls.of_class(class).filter(|&(number, it)| may_be_kept(number, it, calls));
                Some(self.all_beneath(own.map(|(number, _)| number)))
            }
            Work::Filling(field) => Some(self.all_beneath(self.stores.fillers[field].clone())),
            Work::Running(number) => Some(self.all_beneath([*number])),
        };
        hits.unwrap_or_else(|| calls.process.none())
    }

    /// To find the tests, the framework loads and reads every class. Each test has that of its own.
    fn outside(&self) -> Hits {
        let process = self.calls.process;
        let mut hits = process.work(Kind::Outside, "").cloned().unwrap_or_else(|| process.none());
        for (number, hit) in process.hits.iter().enumerate() {
            if matches!(hit, Hit::Reflects(_) | Hit::Finds(_)) {
                hits.set(number, false);
            }
        }
        hits
    }

    fn all_beneath(&mut self, starts: impl IntoIterator<Item = usize>) -> Hits {
        let mut all = self.calls.process.none();
        for start in starts {
            all |= &*self.beneath.entry(start).or_insert_with(|| self.calls.beneath(start));
        }
        all
    }

    /// The objects and lambdas that shared work makes may each be asked once, for all tests.
    fn add_what_outlasts(&self, work: &Work, hits: &Hits, needs: &mut Needs) {
        if let Some(held) = self.held_after(work, &needs.made) {
            needs.made = held;
        }
        for class in &needs.made {
            needs.works.insert(Work::CallingBack(class.clone()));
        }
        if matches!(work, Work::Outside | Work::Context(_) | Work::Initializing(_)) {
            for (_, method) in self.calls.those(hits.iter_ones()) {
                for reference in method.references() {
                    if let Reference::Passes(name) = reference {
                        needs
                            .works
                            .extend(self.calls.targets_of(name).into_iter().map(Work::Running));
                    }
                }
            }
        }
        if let Work::Reflecting(class) = work {
            for above in self.calls.classes.line(class) {
                for mentioned in self.calls.classes.class(&above).iter().flat_map(|it| &it.mentions)
                {
                    self.add_class(mentioned, &mut needs.works);
                }
            }
        }
    }

    /// `None` if it is not known where the work keeps what it makes.
    fn held_after(&self, work: &Work, made: &BTreeSet<String>) -> Option<BTreeSet<String>> {
        let classes = self.calls.classes;
        match work {
            Work::Initializing(class) => {
                let class = classes.class(class)?;
                Some(held_by(class.members.values().filter(|it| it.is_static), made, classes))
            }
            Work::Filling(field) => {
                let class = classes.class(&field.name.class)?;
                Some(held_by(class.members.get(&field.name.key), made, classes))
            }
            _ => None,
        }
    }

    fn needs_of(&self, hits: &Hits) -> Needs {
        let mut needs = Needs::default();
        let works: HashSet<&Work> =
            hits.iter_ones().flat_map(|it| &self.direct_needs[it]).collect();
        needs.works = works.into_iter().cloned().collect();
        for (number, method) in self.calls.those(hits.iter_ones()) {
            if method.is_constructor() {
                needs.made.extend(method.line.iter().cloned());
            } else if method.member().is_some_and(|it| !it.is_static)
                && !needs.used.contains(method.class)
            {
                needs.used.insert(method.class.into());
            }
            for field in &self.stores.reads[number] {
                if !field.is_static && self.stores.fillers.contains_key(field) {
                    needs.fields.insert(field.clone());
                }
            }
        }
        needs
    }

    fn needs_of_hit(&self, number: usize) -> Vec<Work> {
        let mut works = BTreeSet::new();
        match &self.calls.process.hits[number] {
            Hit::Context(name) => _ = works.insert(Work::Context(name.clone())),
            Hit::Reflects(class) if self.calls.classes.class(class).is_some() => {
                works.insert(Work::Reflecting(class.clone()));
                self.add_class(class, &mut works);
            }
            Hit::Finds(class) if self.calls.classes.class(class).is_some() => {
                works.insert(Work::Initializing(class.clone()));
            }
            _ => {}
        }
        if let Some(method) = &self.calls.methods[number] {
            let named = method.references().iter().map(Reference::class);
            for class in BTreeSet::from_iter(named.chain([method.class])) {
                self.add_class(class, &mut works);
            }
        }
        for field in &self.stores.reads[number] {
            if field.is_static && self.stores.fillers.contains_key(field) {
                works.insert(Work::Filling(field.clone()));
            }
        }
        Vec::from_iter(works)
    }

    /// What any user of a class may rest on.
    fn add_class(&self, class: &str, works: &mut BTreeSet<Work>) {
        if self.calls.classes.class(class).is_none() {
            return;
        }
        if self.reflected.contains(class) {
            works.insert(Work::Reflecting(class.into()));
        }
        for above in self.calls.classes.line(class) {
            if self.calls.classes.class(&above).is_some() {
                works.insert(Work::Initializing(above));
            }
        }
    }
}

/// The classes whose declarations a library may keep. That the framework reads those of a test
/// concerns no other.
fn reflected_on<'a>(calls: &Calls<'a>) -> HashSet<&'a str> {
    let mut reflected = HashSet::default();
    let Some(by_libraries) = calls.process.work(Kind::Libraries, "") else { return reflected };
    for ((kind, name), used) in &calls.process.works {
        let own = calls.classes.line(&with_slashes(name));
        for number in used.iter_ones().filter(|&number| by_libraries[number]) {
            let Hit::Reflects(class) = &calls.process.hits[number] else { continue };
            let is_by_the_framework = match kind {
                Kind::Test => own.contains(class),
                Kind::Outside => calls.of_tests.contains(class),
                Kind::Libraries => continue,
                Kind::Initializer | Kind::Context => false,
            };
            if !is_by_the_framework {
                reflected.insert(class.as_str());
            }
        }
    }
    reflected
}

/// Whether a library may keep what the method gives, and not call it again.
fn may_be_kept(number: usize, method: &Method, calls: &Calls) -> bool {
    let own = method.member().map_or(&[][..], |member| &member.annotations);
    let mut annotations = own.iter().chain(&method.declared_in.annotations);
    if annotations.any(|name| OF_CACHING.iter().any(|word| name.contains(word))) {
        return true;
    }
    calls.callbacks[number] && !own.iter().any(|name| name.starts_with(FOR_EACH_REQUEST))
}
