//! A small shop with its tests, and coverage that says by hand what each of them runs.

use std::fmt::Write;
use std::ops::Deref;

use prio_store::Store;
use prio_tests::{Finished, Sandbox};
use serde_json::Value;

pub const CART: &str = r#"from functools import lru_cache

RATE = 2


def _register(name):
    return name.title()


TITLE = _register("cart")


def total(prices):
    if not prices:
        return 0
    return sum(prices) * RATE


def label(name):
    return name.upper()


def _load():
    return {"a": 1}


class Rates:
    table = None

    def get(self, key):
        if Rates.table is None:
            Rates.table = _load()
        return Rates.table[key]


def _slow(n):
    return n + 40


@lru_cache
def answer():
    return _slow(2)


def unused():
    return "never"
"#;

pub const TESTS: &str = r#"from shop.cart import *


def test_total():
    assert total([1]) == 2


def test_empty():
    assert total([]) == 0


def test_label():
    assert label("a") == "A"


def test_first_rate():
    assert Rates().get("a")


def test_second_rate():
    assert Rates().get("a") == 1


def test_answer():
    assert answer() == 42
"#;

/// Each test, and a piece of each line of the cart that it runs. The first has no name.
const RUNS: [(&str, &[&str]); 7] = [
    ("", &["import lru_cache", "RATE = 2", "name.title()", "TITLE =", "def total", "def label"]),
    ("test_total", &["if not prices", "sum(prices)"]),
    ("test_empty", &["if not prices", "return 0"]),
    ("test_label", &["name.upper()"]),
    ("test_first_rate", &["table is None", "= _load()", "{\"a\": 1}", "table[key]"]),
    ("test_second_rate", &["table is None", "table[key]"]),
    ("test_answer", &["_slow(2)", "n + 40"]),
];
pub const COUNT: usize = RUNS.len() - 1;

pub struct Project(Sandbox);

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Project {
    pub fn without_git() -> Self {
        let project = Self(Sandbox::new());
        project.write("shop/cart.py", CART).write("tests/test_cart.py", TESTS);
        project.write("README.md", "Shop\n").write(".gitignore", "out/\n");
        project
    }

    /// Committed on `main`, with nothing recorded.
    pub fn committed() -> Self {
        let project = Self::without_git();
        project.git(&["init", "--initial-branch=main"]);
        project.commit();
        project
    }

    /// The same with a green run and its coverage.
    pub fn measured() -> Self {
        let project = Self::committed();
        project.measure();
        project
    }

    pub fn measure(&self) {
        let mut lcov = String::new();
        let mut cases = Vec::new();
        for (test, pieces) in RUNS {
            let id =
                if test.is_empty() { "".into() } else { format!("tests/test_cart.py::{test}") };
            writeln!(lcov, "TN:{id}\nSF:shop/cart.py").unwrap();
            for piece in pieces {
                let line = CART.lines().position(|line| line.contains(piece)).unwrap() + 1;
                writeln!(lcov, "DA:{line},1\nBRDA:{line},0,{},1", test.len() % 2).unwrap();
            }
            lcov += "end_of_record\n";
            if !test.is_empty() {
                cases.push((test, true));
            }
        }
        self.write("out/lcov.info", lcov).write("out/junit.xml", junit(&cases, None));
        self.prio(&["record", "out/junit.xml", "out/lcov.info"]).ok();
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = self.command("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(["-c", "user.name=test", "-c", "user.email="]);
        Finished::of(git.args(args)).ok().trim().into()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        self.0.write(path, content);
        self
    }

    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "-m", "Edit"]);
        self.git(&["rev-parse", "HEAD"])
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(from), "{from}");
        self.write(path, text.replacen(from, to, 1));
        self
    }

    /// The names of the tests that `prio select` keeps, sorted, and what it says about them.
    #[track_caller]
    pub fn select(&self, flags: &[&str]) -> (Vec<String>, String) {
        let finished = self.prio(&[&["select"], flags].concat());
        let stderr = finished.stderr.clone();
        let mut names = names(&finished.ok());
        names.sort();
        (names, stderr)
    }

    /// Checks that `prio select` keeps every test, and gives its reason.
    #[track_caller]
    pub fn selects_everything(&self) -> String {
        let (kept, stderr) = self.select(&[]);
        assert!(kept.len() == COUNT && stderr.contains("keeping every test"), "{kept:?} {stderr}");
        stderr
    }

    #[track_caller]
    pub fn order(&self, flags: &[&str]) -> Vec<String> {
        names(&self.prio(&[&["order"], flags].concat()).ok())
    }

    #[track_caller]
    pub fn record(&self, args: &[&str]) -> Value {
        self.prio(&[&["record", "--json"], args].concat()).json()
    }

    pub fn runs(&self, scope: &str) -> Vec<prio_core::Run> {
        Store::open(Store::default_path(self.path())).unwrap().history(scope).unwrap().runs
    }

    pub fn store_bytes(&self) -> Vec<u8> {
        std::fs::read(Store::default_path(self.path())).unwrap()
    }
}

fn names(ids: &str) -> Vec<String> {
    ids.lines().map(|id| id.rsplit("::").next().unwrap().into()).collect()
}

/// A report of tests that each pass or do not, as pytest writes it.
pub fn junit(cases: &[(&str, bool)], timestamp: Option<&str>) -> String {
    let timestamp = timestamp.map(|it| format!(" timestamp='{it}'")).unwrap_or_default();
    let mut xml = format!("<testsuite{timestamp}>");
    for (name, passes) in cases {
        let failure = if *passes { "" } else { "<failure/>" };
        write!(
            xml,
            "<testcase classname='tests.test_cart' name='{name}' time='1'>{failure}</testcase>"
        )
        .unwrap();
    }
    xml + "</testsuite>"
}
