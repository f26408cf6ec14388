//! From a module of tests to the runner that it is about.

/// The runner whose tests are in the module of this name.
pub(super) fn runner_of(module: &str) -> &'static dyn prio_runners::Runner {
    prio_runners::named(&module.replace('_', "-")).unwrap()
}
