//! A project in memory, with what a runner saw of it.

use std::collections::BTreeMap;

use prio_impact::{
    Candidate, Decisions, Environment, Input, Observed, Owner, Past, Rules, Selection, Texts,
    Traces, Use, decide,
};

const SHOP: &str = "\
RATE = 2
def price(): return RATE
def label():
    'Names a price.'
    return 'net'
def unused(): return 0
";
const TESTS: &str = "\
import shop
def test_price(): assert shop.price()
def test_label(): assert shop.label()
";

#[derive(Clone)]
pub(crate) struct Project {
    traced: BTreeMap<String, String>,
    today: BTreeMap<String, String>,
    pub(crate) observed: Observed,
    pub(crate) environment: Environment,
    pub(crate) config: Config,
    pasts: BTreeMap<&'static str, Past>,
}

/// What `prio.toml` says, with exact names for patterns.
#[derive(Clone, Default)]
pub(crate) struct Config {
    pub(crate) ignore: Vec<&'static str>,
    pub(crate) run_everything: Vec<&'static str>,
    pub(crate) always_run: Vec<&'static str>,
    /// A file, and a test that depends on it.
    pub(crate) depends: Vec<(&'static str, &'static str)>,
}

impl Rules for Config {
    fn ignores(&self, path: &str) -> bool {
        self.ignore.contains(&path)
    }

    fn runs_everything(&self, path: &str) -> bool {
        self.run_everything.contains(&path)
    }

    fn has_dependents(&self, path: &str) -> bool {
        self.depends.iter().any(|(file, _)| *file == path)
    }

    fn depends_on(&self, test: &str, path: &str) -> bool {
        self.depends.contains(&(path, test))
    }

    fn has_dependencies(&self, test: &str) -> bool {
        self.depends.iter().any(|(_, dependent)| *dependent == test)
    }

    fn always_runs(&self, test: &str) -> bool {
        self.always_run.contains(&test)
    }
}

pub(crate) fn enters(path: &str, line: u32) -> Use<u32> {
    Use::Enters(path.into(), line)
}

pub(crate) fn reads(path: &str) -> Use<u32> {
    Use::Reads(Input::File(path.into()))
}

impl Project {
    pub(crate) fn empty() -> Self {
        Self {
            traced: BTreeMap::new(),
            today: BTreeMap::new(),
            observed: Observed::default(),
            environment: Environment::new(),
            config: Config::default(),
            pasts: BTreeMap::new(),
        }
    }

    /// The tests `label` and `price`, which each enter their function of `shop.py`.
    pub(crate) fn shop() -> Self {
        let own_name = Use::Names("test_shop.py".into(), "test_price".into());
        let other_name = Use::Names("test_shop.py".into(), "test_label".into());
        Self::empty()
            .file("shop.py", SHOP)
            .file("test_shop.py", TESTS)
            .file("rates.csv", "1,2")
            .test("price", [own_name, enters("test_shop.py", 2), enters("shop.py", 2)])
            .test("label", [other_name, enters("test_shop.py", 3), enters("shop.py", 3)])
    }

    pub(crate) fn file(mut self, path: &str, text: &str) -> Self {
        self.traced.insert(path.into(), text.into());
        self.add(path, text)
    }

    pub(crate) fn test(mut self, id: &'static str, uses: impl Into<Vec<Use<u32>>>) -> Self {
        self.observed.add_test(id, uses.into());
        self.past(id, Past::Passed)
    }

    /// A fixture of `test`.
    pub(crate) fn also(mut self, test: &str, used: Use<u32>) -> Self {
        let context = self.observed.add_context(Owner::Tests, [used]);
        self.observed.tests.get_mut(test).unwrap().push(context);
        self
    }

    /// Work that the tests so far all share.
    pub(crate) fn for_everyone(mut self, uses: impl Into<Vec<Use<u32>>>) -> Self {
        let context = self.observed.add_context(Owner::Everyone, uses.into());
        for contexts in self.observed.tests.values_mut() {
            contexts.push(context);
        }
        self
    }

    /// Work that was done once, for a piece of code.
    pub(crate) fn work(mut self, owner: Owner<u32>, used: Use<u32>) -> Self {
        self.observed.add_context(owner, [used]);
        self
    }

    /// It also lists a test that has no trace.
    pub(crate) fn past(mut self, test: &'static str, past: Past) -> Self {
        self.pasts.insert(test, past);
        self
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn edit(mut self, path: &str, from: &str, to: &str) -> Self {
        let text = self.today.get_mut(path).unwrap();
        assert!(text.contains(from), "`{path}` lacks `{from}`");
        *text = text.replacen(from, to, 1);
        self
    }

    /// A file that was not there when the tests were traced.
    pub(crate) fn add(mut self, path: &str, text: &str) -> Self {
        self.today.insert(path.into(), text.into());
        self
    }

    pub(crate) fn remove(mut self, path: &str) -> Self {
        self.today.remove(path).unwrap();
        self
    }

    pub(crate) fn tree(&self) -> Texts {
        Texts::new(&self.today)
    }

    /// As a store would give them back.
    pub(crate) fn traces(&self) -> Traces {
        let traces =
            self.observed.clone().into_traces(&Texts::new(&self.traced), &self.config, None);
        Traces::from_bytes(&traces.to_bytes()).unwrap()
    }

    pub(crate) fn decisions(&self) -> Decisions {
        let traces = self.traces();
        let changes = traces.changes(&self.tree(), Some(&self.environment), &self.config);
        decide(&traces, &changes, &self.config)
    }

    /// In the order of their ids.
    pub(crate) fn candidates(&self) -> Vec<Candidate<'static>> {
        self.pasts.iter().map(|(id, past)| Candidate::new(id, *past)).collect()
    }

    pub(crate) fn selection(&self) -> Selection {
        self.decisions().for_tests(&self.candidates(), &self.config)
    }

    /// Each kept test, as `id: Variant: words`.
    pub(crate) fn kept_by(&self, selection: &Selection) -> Vec<String> {
        let mut kept = Vec::new();
        for (test, id) in self.pasts.keys().enumerate() {
            if selection.keeps(test) {
                let reason = selection.reason(test);
                kept.push(format!("{id}: {}: {reason}", variant(reason)));
            }
        }
        kept
    }

    /// What `--select=direct` keeps.
    pub(crate) fn direct_selection(&self) -> Selection {
        let mut selection = self.selection();
        selection.leave_out_exposed();
        selection
    }

    #[track_caller]
    pub(crate) fn reaches(&self, expected: &[&str]) {
        assert_eq!(self.kept_by(&self.direct_selection()), expected);
    }

    #[track_caller]
    pub(crate) fn keeps(&self, expected: &[&str]) {
        assert_eq!(self.kept_by(&self.selection()), expected);
    }
}

/// The name of an enum's variant.
pub(crate) fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
