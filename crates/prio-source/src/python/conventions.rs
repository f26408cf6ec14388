//! What Python, pytest and unittest find by its name, though nothing mentions it.

use super::imports::STAR;
use crate::definition::Effect;

/// Names that are looked up in a module.
const LOOKED_UP: [&str; 14] = [
    "__getattr__",
    "__path__",
    "__test__",
    "collect_ignore",
    "collect_ignore_glob",
    "load_tests",
    "pytestmark",
    "setUpModule",
    "setup",
    "setup_function",
    "setup_module",
    "tearDownModule",
    "teardown_function",
    "teardown_module",
];

/// What binding `name` at the top of a module reaches.
pub(super) fn binding(name: &str) -> Effect {
    if LOOKED_UP.contains(&name) || is_hook(name) || name == STAR {
        return Effect::WholeModule;
    }
    Effect::Binds(name.into())
}

/// Whether pytest takes what has this name for a part of a plugin.
pub(super) fn is_hook(name: &str) -> bool {
    name.starts_with("pytest_")
}

/// The `conftest.py` of each folder around `path`.
pub(super) fn conftests(path: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (slash, _) in path.match_indices('/') {
        found.push(format!("{}/conftest.py", &path[..slash]));
    }
    found.push("conftest.py".into());
    found
}
