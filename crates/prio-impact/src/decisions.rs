//! What a change means for all traced tests, and from that for the tests that a runner lists.

use std::sync::Arc;

use foldhash::HashMap;

use crate::candidate::Candidate;
use crate::judge::Judged;
use crate::reason::{KeepAll, Reason};
use crate::rules::Rules;
use crate::selection::{Place, Selection};
use crate::unloaded::Skippable;

/// What a change means for a suite's traced tests. It knows nothing of a listing or a history.
#[derive(Debug, Clone)]
pub struct Decisions {
    pub(crate) tests: HashMap<String, TracedTest>,
    pub(crate) places: Vec<Place>,
    pub(crate) keep_all: Vec<KeepAll>,
    pub(crate) modules_to_load: Vec<ModuleToLoad>,
    pub(crate) untested_functions: Vec<String>,
    pub(crate) skippable: Skippable,
}

#[derive(Debug, Clone)]
pub(crate) struct TracedTest {
    pub(crate) own_context: u32,
    pub(crate) judged: Judged,
}

/// An edited module that each test loads for itself.
#[derive(Debug, Clone)]
pub(crate) struct ModuleToLoad {
    pub(crate) path: Arc<str>,
    pub(crate) loaders: Vec<Loader>,
}

/// A context that loaded a module.
#[derive(Debug, Clone)]
pub(crate) struct Loader {
    pub(crate) context: u32,
    /// How much it used, which stands for what it costs.
    pub(crate) size: usize,
}

impl Decisions {
    /// The files in which no test is reached, and which `--select=direct` may leave unloaded. A file
    /// with a test that did not pass is never among them.
    pub fn files_to_leave_unloaded(&self) -> &Skippable {
        &self.skippable
    }

    /// The verdict on `candidates`.
    pub fn for_tests(&self, candidates: &[Candidate<'_>], rules: &dyn Rules) -> Selection {
        let traced: Vec<Option<&TracedTest>> =
            candidates.iter().map(|candidate| self.tests.get(candidate.traced_as)).collect();
        let mut selection = Selection::untraced(candidates, rules);
        self.copy_verdicts(&traced, &mut selection);
        selection.untested_functions.clone_from(&self.untested_functions);

        // Merged traces come from several runs, and shared work counts only for those of its own.
        let mut causes = self.keep_all.clone();
        if selection.tests.iter().any(|test| !test.by_trace.keeps()) {
            causes.retain(|cause| !cause.is_about_shared_work());
        }
        selection.set_keep_all(causes);
        self.have_each_module_loaded(&traced, &mut selection);
        selection
    }

    /// The selection gets only the places that its own tests go through.
    fn copy_verdicts(&self, traced: &[Option<&TracedTest>], selection: &mut Selection) {
        let mut new_numbers = vec![None; self.places.len()];
        for (verdict, test) in selection.tests.iter_mut().zip(traced) {
            let Some(test) = test else { continue };
            verdict.by_trace = test.judged.reason.clone();
            verdict.places.reserve_exact(test.judged.places.len());
            for &place in &test.judged.places {
                let number = new_numbers[place as usize].get_or_insert_with(|| {
                    selection.places.push(self.places[place as usize].clone());
                    selection.places.len() - 1
                });
                verdict.places.push(*number);
            }
            verdict.places.sort_unstable();
            verdict.places.dedup();
        }
    }

    /// Any edit may keep a module from loading, and one test is enough to show that.
    fn have_each_module_loaded(&self, traced: &[Option<&TracedTest>], selection: &mut Selection) {
        if self.modules_to_load.is_empty() {
            return;
        }
        let mut test_of_context = HashMap::default();
        for (position, test) in traced.iter().enumerate() {
            if let Some(test) = test {
                test_of_context.insert(test.own_context, position);
            }
        }
        for module in &self.modules_to_load {
            let mut loaders = Vec::new();
            for loader in &module.loaders {
                if let Some(&test) = test_of_context.get(&loader.context) {
                    loaders.push((loader.size, test));
                }
            }
            if loaders.iter().any(|&(_, test)| selection.is_reached_by_trace(test)) {
                continue;
            }
            if let Some(&(_, smallest)) = loaders.iter().min() {
                selection.tests[smallest].by_trace = Reason::LoadsModule(module.path.clone());
            }
        }
    }
}
