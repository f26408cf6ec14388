//! The kinds of things that are known of a framework.

use crate::python::inert::Names;

pub(in crate::python) struct Framework {
    /// The name by which it is imported.
    pub(in crate::python) package: &'static str,
    /// Its subpackages whose import registers something.
    pub(super) acting_modules: &'static [&'static str],
    /// Calls and decorators that only make a value.
    pub(in crate::python) calls: Names,
    /// The same for methods that the project's classes inherit, by how the callee ends.
    pub(in crate::python) methods: &'static [&'static str],
    /// Calls that make an object whose methods alter no other.
    pub(in crate::python) holders: Names,
    /// Base classes that keep no note of their subclasses.
    pub(in crate::python) bases: Names,
    /// Base classes whose subclass keeps that note, and calls that make such a subclass.
    pub(in crate::python) registries: Names,
    /// Calls whose second argument is used only by a request for their first.
    pub(in crate::python) routes: Names,
}

impl Framework {
    pub(super) const NOTHING: Self = Self {
        package: "",
        acting_modules: &[],
        calls: &[],
        methods: &[],
        holders: &[],
        bases: &[],
        registries: &[],
        routes: &[],
    };
}
