//! Over any series of edits and partial runs, a test is left out only if a naive record of each
//! test's last pass agrees.

use std::collections::BTreeMap;

use prio_impact::{Candidate, Observed, Texts, Traces, Use, decide};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MODULES: usize = 5;
const TESTS: usize = 8;

/// Module `n` has a constant and a function, which uses the constant of the next module.
#[derive(Clone, Copy, Default)]
struct Code {
    constants: [u32; MODULES],
    bodies: [u32; MODULES],
}

impl Code {
    fn tree(self) -> Texts {
        Texts::new((0..MODULES).map(|n| {
            let next = (n + 1) % MODULES;
            let constant = self.constants[n];
            let body = self.bodies[n];
            (
                format!("m{n}.py"),
                format!("import m{next}\nC = {constant}\ndef f(): return m{next}.C + {body}\n"),
            )
        }))
    }

    fn seen_by(self, test: usize) -> [u32; 2] {
        [self.bodies[test % MODULES], self.constants[(test + 1) % MODULES]]
    }

    fn run(self, tests: &[usize]) -> Traces {
        let mut observed = Observed::default();
        for &test in tests {
            let module = format!("m{}.py", test % MODULES);
            observed.add_test(&test.to_string(), [Use::Enters(module, 3)]);
            observed.sources.insert(format!("m{}.py", (test + 1) % MODULES));
        }
        observed.into_traces(&self.tree(), &(), None)
    }
}

#[test]
fn merged_traces_keep_exactly_the_tests_whose_code_has_changed_since_they_passed() {
    let ids = Vec::from_iter((0..TESTS).map(|test| test.to_string()));
    let candidates = Vec::from_iter(ids.iter().map(|id| Candidate::passed(id)));
    for seed in 0..20 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut code = Code::default();
        let mut traces = Traces::default();
        let mut passed_on = BTreeMap::new();
        for step in 1..15 {
            let values = if random.random() { &mut code.constants } else { &mut code.bodies };
            values[random.random_range(0..MODULES)] = step;

            let changes = traces.changes(&code.tree(), None, &());
            let selection = decide(&traces, &changes, &()).for_tests(&candidates, &());
            for test in 0..TESTS {
                let is_same = passed_on.get(&test) == Some(&code.seen_by(test));
                assert_eq!(
                    !selection.keeps(test),
                    is_same,
                    "seed {seed}, step {step}, test {test}"
                );
            }

            let mut ran = Vec::new();
            for test in 0..TESTS {
                if random.random_bool(0.4) {
                    ran.push(test);
                    passed_on.insert(test, code.seen_by(test));
                }
            }
            traces = traces.merged(code.run(&ran), &[], &code.tree(), &());
        }
    }
}
