//! What the code of some frameworks does as a module loads, by exact names.
//!
//! None of it counts unless the tracer has seen a version that it knows. Those versions are in the
//! pytest plugin's `prio_trace/frameworks.py`.

mod django;
mod fastapi;
mod framework;
mod pydantic;
mod rest_framework;
mod sqlalchemy;

use self::framework::Framework;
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
