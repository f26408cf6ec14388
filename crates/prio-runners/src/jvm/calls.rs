//! Which of the methods that ran may have called which.
//!
//! The agent only tells that a method ran during some work. What ran beneath it follows from the
//! calls in its code, among the methods that ran in the same work.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use prio_impact::ClassPath;
use prio_source::class_file::{Class, Member, MemberName, Reference};

use super::hits::{Hit, Hits, Kind, Process};

/// The JDK's packages that read nothing, and call back only what they are given.
const SELF_CONTAINED: [&str; 5] =
    ["java/lang/", "java/math/", "java/text/", "java/time/", "java/util/"];
/// But for these.
const REACHING_OUT: [&str; 13] = [
    "java/lang/Class",
    "java/lang/Module",
    "java/lang/Process",
    "java/lang/Runtime",
    "java/lang/System",
    "java/lang/Thread",
    "java/lang/invoke/MethodHandle",
    "java/lang/reflect/",
    "java/util/ResourceBundle",
    "java/util/Scanner",
    "java/util/ServiceLoader",
    "java/util/jar/",
    "java/util/zip/ZipFile",
];

/// A method that ran.
pub(super) struct Method<'a> {
    pub(super) class: &'a str,
    pub(super) key: &'a str,
    /// Its class and that one's supertypes.
    pub(super) line: Arc<[String]>,
    pub(super) declared_in: Arc<Class>,
}

impl Method<'_> {
    pub(super) fn member(&self) -> Option<&Member> {
        self.declared_in.members.get(self.key)
    }

    /// None for one that another agent has added.
    pub(super) fn references(&self) -> &[Reference] {
        self.member().map_or(&[], |member| &member.references)
    }

    pub(super) fn is_constructor(&self) -> bool {
        self.key.starts_with("<init>")
    }

    pub(super) fn is_initializer(&self) -> bool {
        self.key.starts_with("<clinit>")
    }
}

pub(super) struct Calls<'a> {
    pub(super) process: &'a Process,
    pub(super) classes: &'a ClassPath<'a>,
    /// By the number of its hit. A class that was made at run time has none.
    pub(super) methods: Vec<Option<Method<'a>>>,
    pub(super) callees: Vec<Vec<usize>>,
    /// The methods that ran in some work in which none of the project's calls them.
    pub(super) callbacks: Hits,
    by_key: HashMap<&'a str, Vec<usize>>,
    by_class: HashMap<&'a str, Vec<usize>>,
    /// The classes of the tests, and their supertypes.
    pub(super) of_tests: HashSet<String>,
}

impl<'a> Calls<'a> {
    /// `tests` have slashes.
    pub(super) fn new(process: &'a Process, classes: &'a ClassPath<'a>, tests: &[String]) -> Self {
        let mut calls = Self {
            process,
            classes,
            methods: Vec::new(),
            callees: Vec::new(),
            callbacks: process.none(),
            by_key: HashMap::default(),
            by_class: HashMap::default(),
            of_tests: tests.iter().flat_map(|test| classes.line(test)).collect(),
        };
        calls.add_methods();
        calls.add_callees();
        calls.find_callbacks();
        calls
    }

    fn add_methods(&mut self) {
        let mut lines: HashMap<&str, Arc<[String]>> = HashMap::default();
        for (number, hit) in self.process.hits.iter().enumerate() {
            let mut method = None;
            if let Hit::Method(name) = hit
                && let Some((class, key)) = name.split_once('.')
                && let Some(declared_in) = self.classes.class(class)
            {
                let line = lines.entry(class).or_insert_with(|| self.classes.line(class).into());
                method = Some(Method { class, key, line: line.clone(), declared_in });
                self.by_key.entry(key).or_default().push(number);
                self.by_class.entry(class).or_default().push(number);
            }
            self.methods.push(method);
        }
    }

    fn add_callees(&mut self) {
        let mut all = Vec::new();
        let mut known: HashMap<&MemberName, Vec<usize>> = HashMap::default();
        for method in &self.methods {
            let mut callees = BTreeSet::new();
            for reference in method.iter().flat_map(Method::references) {
                if let Reference::Calls(name) | Reference::Passes(name) = reference {
                    callees
                        .extend(known.entry(name).or_insert_with(|| self.targets_of(name)).iter());
                }
            }
            all.push(Vec::from_iter(callees));
        }
        self.callees = all;
    }

    /// The methods that ran, and that a call of `name` may have come to.
    pub(super) fn targets_of(&self, name: &MemberName) -> Vec<usize> {
        let Some(candidates) = self.by_key.get(name.key.as_str()) else { return Vec::new() };
        let above = self.classes.line(&name.class);
        // A class may inherit an interface's method from one that has nothing to do with it.
        let is_open = self.classes.class(&name.class).is_none_or(|class| class.is_interface);
        let mut targets = Vec::new();
        for (number, method) in self.those(candidates.iter().copied()) {
            let is_target = if method.is_constructor() {
                method.class == name.class
            } else {
                let is_virtual = method.member().is_some_and(|member| member.is_virtual);
                above.iter().any(|class| class == method.class)
                    || is_virtual && (is_open || method.line.contains(&name.class))
            };
            if is_target {
                targets.push(number);
            }
        }
        targets
    }

    fn find_callbacks(&mut self) {
        for used in self.process.works.values() {
            let mut uncalled = used.clone();
            for caller in used.iter_ones() {
                for &callee in self.callees[caller].iter().filter(|&&callee| callee != caller) {
                    uncalled.set(callee, false);
                }
            }
            self.callbacks |= &uncalled;
        }
        for (number, method) in self.methods.iter().enumerate() {
            // The framework calls the tests anew each time.
            let counts =
                method.as_ref().is_some_and(|it| !it.is_initializer() && !self.is_of_a_test(it));
            if !counts {
                self.callbacks.set(number, false);
            }
        }
    }

    pub(super) fn is_of_a_test(&self, method: &Method) -> bool {
        self.of_tests.contains(method.class)
            && method.member().is_some_and(|it| {
                method.is_constructor()
                    || !it.annotations.is_empty()
                    || method.key.starts_with("test")
            })
    }

    /// The methods among some hits.
    pub(super) fn those(
        &self,
        numbers: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = (usize, &Method<'a>)> {
        numbers.into_iter().filter_map(|number| Some((number, self.methods[number].as_ref()?)))
    }

    /// The methods of `class` that ran.
    pub(super) fn of_class(&self, class: &str) -> impl Iterator<Item = (usize, &Method<'a>)> {
        self.those(self.by_class.get(class).into_iter().flatten().copied())
    }

    /// `start`, and all that may have been used while it ran.
    pub(super) fn beneath(&self, start: usize) -> Hits {
        let mut alongside = self.process.none();
        for ((kind, _), used) in &self.process.works {
            if *kind != Kind::Libraries && used[start] {
                alongside |= used;
            }
        }
        let mut beneath = self.process.none();
        let mut has_reached_out = false;
        let mut to_visit = vec![start];
        while let Some(number) = to_visit.pop() {
            if !alongside[number] || beneath.replace(number, true) {
                continue;
            }
            let Some(method) = &self.methods[number] else { continue };
            to_visit.extend(&self.callees[number]);
            if method.is_constructor() {
                let own = self.of_class(method.class).map(|(number, _)| number);
                to_visit.extend(own.filter(|&number| self.callbacks[number]));
            }
            if !has_reached_out && self.reaches_out(method) {
                has_reached_out = true;
                to_visit.extend(alongside.iter_ones().filter(|&number| {
                    self.callbacks[number] || self.process.hits[number].is_input()
                }));
            }
        }
        beneath
    }

    /// Whether it calls a library that may read something, or call any method.
    fn reaches_out(&self, method: &Method) -> bool {
        method.references().iter().any(|reference| match reference {
            Reference::Calls(name) => !is_self_contained(name) && self.is_a_librarys(name),
            _ => false,
        })
    }

    fn is_a_librarys(&self, name: &MemberName) -> bool {
        if self.classes.resolve(&name.class, &name.key, |_| ()).is_some() {
            return false;
        }
        let mut line = self.classes.line(&name.class).into_iter();
        line.any(|class| {
            self.classes.class(&class).is_none()
                && !is_self_contained(&MemberName { class, key: name.key.clone() })
        })
    }
}

fn is_self_contained(MemberName { class, key }: &MemberName) -> bool {
    let is_plain = ["arraycopy(", "desiredAssertionStatus(", "getName(", "getSimpleName("];
    let is_in = |starts: &[&str]| starts.iter().any(|start| class.starts_with(start));
    class.starts_with('[')
        || class.starts_with("kotlin/jvm/internal/Intrinsics")
        || is_in(&SELF_CONTAINED)
            && (!is_in(&REACHING_OUT) || is_plain.iter().any(|start| key.starts_with(start)))
}
