//! What the code of some frameworks does as a module loads, by exact names.
//!
//! None of it counts unless the tracer has seen a version that it knows. Those versions are in the
//! pytest plugin's `prio_trace/frameworks.py`.

mod django;
mod fastapi;
mod pydantic;
mod rest_framework;
mod sqlalchemy;

use super::inert::{Names, is_in};
use super::source::{Source, first_name};

pub(super) use self::django::DJANGO;

pub(super) const ALL: [&Framework; 5] = [
    &DJANGO,
    &fastapi::FASTAPI,
    &pydantic::PYDANTIC,
    &rest_framework::REST_FRAMEWORK,
    &sqlalchemy::SQLALCHEMY,
];

pub(super) struct Framework {
    /// The name by which it is imported.
    pub(super) package: &'static str,
    /// Its subpackages whose import registers something.
    acting_modules: &'static [&'static str],
    /// Calls and decorators that only make a value.
    pub(super) calls: Names,
    /// The same for methods that the project's classes inherit, by how the callee ends.
    pub(super) methods: &'static [&'static str],
    /// Calls that make an object whose methods alter no other.
    pub(super) holders: Names,
    /// Base classes that keep no note of their subclasses.
    pub(super) bases: Names,
    /// Base classes whose subclass keeps that note, and calls that make such a subclass.
    pub(super) registries: Names,
    /// Calls whose second argument is used only by a request for their first.
    pub(super) routes: Names,
}

impl Framework {
    const NOTHING: Self = Self {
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

/// The package of the framework whose `table` has all that `dotted` may stand for.
pub(super) fn with_name(
    source: Source<'_>,
    dotted: &str,
    table: fn(&Framework) -> Names,
) -> Option<&'static str> {
    let target = source.bindings.imported.get(first_name(dotted))?.first()?;
    let framework = ALL.into_iter().find(|framework| framework.package == first_name(target))?;
    if source.resolves_to(dotted, |name| is_in(table(framework), name)) {
        return Some(framework.package);
    }
    None
}

/// Whether `module` belongs to one of them, and to import it only binds names.
pub(super) fn is_inert_module(module: &str) -> bool {
    ALL.into_iter().any(|framework| {
        framework.package == first_name(module)
            && !framework.acting_modules.iter().any(|acting| module.starts_with(acting))
    })
}
