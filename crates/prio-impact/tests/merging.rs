//! Over any series of edits and partial runs, a test is left out only if a naive record of each
//! test's last pass agrees.

use std::collections::BTreeMap;

use prio_impact::{Context, Graph, Observed, Owner, Texts, Traces, Use, Verdict};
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
            let (next, constant, body) = ((n + 1) % MODULES, self.constants[n], self.bodies[n]);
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
        for (&test, number) in tests.iter().zip(0..) {
            observed.sources.extend([test, test + 1].map(|n| format!("m{}.py", n % MODULES)));
            observed.uses.push(Use::Enters(format!("m{}.py", test % MODULES), 3));
            observed.contexts.push(Context { owner: Owner::Tests, uses: vec![number] });
            observed.tests.insert(test.to_string(), vec![number]);
        }
        observed.into_traces(&self.tree(), &(), None)
    }
}

#[test]
fn merged_traces_keep_exactly_the_tests_whose_code_has_changed_since_they_passed() {
    let ids = Vec::from_iter((0..TESTS).map(|test| test.to_string()));
    let ids = Vec::from_iter(ids.iter().map(String::as_str));
    for seed in 0..20 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (mut code, mut traces, mut passed_on) =
            (Code::default(), Traces::default(), BTreeMap::new());
        for step in 1..15 {
            let values = if random.random() { &mut code.constants } else { &mut code.bodies };
            values[random.random_range(0..MODULES)] = step;

            let differences = traces.differences(&code.tree(), None, &());
            let impact =
                Graph::new(&traces, &differences).impact(&Vec::from_iter(&differences), &ids, &());
            for (test, verdict) in impact.verdicts.into_iter().enumerate() {
                let is_same = passed_on.get(&test) == Some(&code.seen_by(test));
                assert_eq!(
                    verdict == Verdict::Unreached,
                    is_same,
                    "seed {seed}, step {step}, test {test}"
                );
            }

            let ran = Vec::from_iter((0..TESTS).filter(|_| random.random_bool(0.4)));
            passed_on.extend(ran.iter().map(|&test| (test, code.seen_by(test))));
            traces = traces.merged(code.run(&ran), &[], &code.tree(), &());
        }
    }
}
