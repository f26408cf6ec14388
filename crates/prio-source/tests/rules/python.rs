use prio_source::AtLoad;

use prio_source::{Branch, Module, difference};

use crate::table::File;

const PYTHON: File = File("shop/cart.py");

const CART: &str = r#"import math

RATE = 0.2
GROSS = 1 + RATE


class Cart:
    limit = 3

    @property
    def total(self):
        """What it costs."""
        total = 0
        for item in self.items:
            if item.taxed and item.price:
                total += item.price * GROSS
            elif item.free:
                continue
        return round(
            total,
        )

    @total.setter
    def total(self, value, digits=2):
        def check():
            return "a\tb"
        self.value = value

    def hook(self):
        """For subclasses."""


if math.pi:
    def free(): return 0
"#;

#[test]
fn a_file_splits_into_what_can_change_on_its_own() {
    PYTHON.check_definitions(&[
        ["def f(): pass", "f, f header, f description"],
        ["A = 1\nA = 2", "A statement, A statement 2"],
        ["'Doc.'\npass\n'Aside.'", "__doc__"],
        ["import a.b\nfrom . import c as d", "a import a.b, d import shop.c"],
        ["class A:\n  size = 1", "A header, A description"],
        ["if FAST:\n  A = 1\nelse:\n  B = 2", "A statement, B statement, FAST condition"],
        ["if __name__ == '__main__':\n  A = 1", "__main__"],
        ["__all__ = ['a', 'b']", "__all__ … export, __all__ … export"],
        ["for a in b:\n  def f(): pass", "a statement"],
    ]);
}

#[test]
fn functions_have_qualified_names_that_are_unique() {
    PYTHON.check_functions(&[
        [CART, "Cart.total, Cart.total#2, Cart.hook, free"],
        ["class A:\n  class B:\n    async def f(self): pass", "A.B.f"],
        ["class A:\n  if NEW:\n    def f(self): pass\nwith a:\n  def g(): pass", "A.f, g"],
    ]);
}

#[test]
fn a_test_is_named_as_one_and_is_no_fixture() {
    for (text, expected) in [
        ("def test_a(): pass", true),
        ("@pytest.mark.usefixtures('db')\ndef test_a(): pass", true),
        ("@pytest.fixture\ndef test_data(): pass", false),
        ("def helper(): pass", false),
    ] {
        assert_eq!(PYTHON.parse(text).functions()[0].is_test, expected, "{text}");
    }
}

#[test]
fn a_definition_mentions_what_is_not_its_own() {
    PYTHON.check_references(&[
        ["def f(a):\n  b = a\n  return b + C", "f", "C"],
        ["def f():\n  global b\n  b = 1", "f", "b"],
        ["def f(a): return app.RATE + a.size", "f", ".RATE, .size, app.RATE"],
        ["def f(a=LIMIT): pass", "f", "LIMIT"],
        ["def f(a: Cart): pass", "f", ""],
        ["def f(a: Cart): pass", "f description", "Cart"],
        ["def f(a: 'Cart'): pass", "f description", "…"],
        ["def f():\n  from a import b\n  b()", "f", "/a.b, import a.b"],
        ["def test_f(db): pass", "test_f", "fixture db"],
        ["class A:\n  def f(self): pass", "A.f", "A"],
        ["def f(): patch('a.b')", "f", "/….…, patch"],
        ["def f(a): getattr(a, 'b')", "f", ".…, getattr"],
        ["def f(): globals()", "f", "globals, own names"],
        ["def f(a): import_module('shop.' + a)", "f", "import_module, some modules"],
        ["log = getLogger(__name__)", "log statement", "getLogger, log"],
    ]);
}

#[test]
fn a_definition_affects_what_it_binds_alters_or_calls() {
    PYTHON.check_effects(&[
        ["A, B = 1, 2", "A statement", "binds A, binds B"],
        ["A += 1", "A statement", "binds A, alters A or module"],
        ["A['b'] = 1", "A statement", "alters A or module"],
        ["setup()", "setup statement", "calls setup or module"],
        ["assert A", "assert A statement", "module"],
        ["pytestmark = []", "pytestmark statement", "module"],
        ["import a\na.b", "a import a", "binds a, imports /a"],
        ["import a", "a import a", "binds a, imports /a, loads /a"],
        ["if A:\n  B = 1", "A condition", "reaches B statement"],
        ["from functools import cache\n@cache\ndef f(): pass", "f header", "reaches f, binds f"],
        ["@cache\ndef f(): pass", "f header", "calls cache, reaches f, binds f"],
        ["@app.route('/')\ndef f(): pass", "f header", "calls app.route, reaches f, binds f"],
        ["@register\nclass A: pass", "A header", "calls register or module, binds A"],
        [
            "import pytest\n@pytest.fixture(autouse=True)\ndef f(): pass",
            "f header",
            "reaches f, binds f, module",
        ],
        ["class A:\n  def _f(self): pass", "A._f header", "reaches A._f, binds ._f"],
        ["class A(B):\n  def _f(self): pass", "A._f header", "reaches A._f, binds A"],
    ]);
}

#[test]
fn a_name_is_followed_through_imports() {
    let others = [
        ["conftest.py", "def db(): pass"],
        ["shop/__init__.py", "from .tax import RATE"],
        ["shop/tax.py", "RATE = 1"],
        ["src/loop.py", "from loop import *"],
    ];
    let rows = [
        [
            "from shop import RATE",
            "RATE import shop.RATE",
            "shop/__init__.py:RATE, shop/__init__.py:tax, shop/tax.py:RATE",
        ],
        ["from . import tax", "tax import shop.tax", "shop/__init__.py:tax, shop/tax.py:*"],
        ["from loop import *\ndef f(): A", "f", "src/loop.py:A"],
        // A package's own folder is not on Python's path.
        ["import tax", "tax import tax", ""],
        ["def test_f(db): pass", "test_f", "conftest.py:db"],
        ["def f(): patch('loop.A')", "f", "src/loop.py:…"],
        // The text is also a dotted name, as any text of that shape may be.
        ["def f(a): import_module('shop.t' + a)", "f", "shop/__init__.py:…, shop/tax.py:*"],
    ];
    PYTHON.check_targets(&others, &[], &rows);
}

#[test]
fn only_what_is_known_by_its_resolved_name_just_binds_as_it_loads() {
    PYTHON.check_loading(&[
        ("A = [1, 2]", AtLoad::Binds),
        ("def f(a=1): register(a)", AtLoad::Binds),
        ("A = lambda: register()", AtLoad::Binds),
        ("import re\nA = re.compile('a')", AtLoad::Binds),
        ("from re import compile as c\nA = c('a')", AtLoad::Binds),
        ("from mine import compile\nA = compile('a')", AtLoad::MayAct),
        ("def len(a): pass\nA = len([])", AtLoad::MayAct),
        ("from dataclasses import dataclass\n@dataclass\nclass A: pass", AtLoad::Binds),
        ("from mine import dataclass\n@dataclass\nclass A: pass", AtLoad::MayAct),
        ("@app.get('/')\ndef f(): pass", AtLoad::MayAct),
        ("def f(a=register()): pass", AtLoad::MayAct),
        ("class A:\n  name = Column()", AtLoad::MayAct),
        ("if register():\n  A = 1", AtLoad::MayAct),
        ("register(1)", AtLoad::Acts),
        ("os.environ['A'] = '1'", AtLoad::Acts),
        ("A += [1]", AtLoad::Acts),
        ("__all__ += ['A']", AtLoad::Binds),
    ]);
}

#[test]
fn a_move_counts_if_it_passes_what_acts_or_shares_a_name() {
    PYTHON.check_swaps(&[
        ("def f(): pass", "def g(): pass", None),
        ("A = 1", "B = 2", None),
        ("A = 1", "B = A", Some(false)),
        ("from a import f", "def f(): pass", Some(false)),
        ("@app.get('/a')\ndef f(): pass", "@app.get('/{a}')\ndef g(): pass", Some(true)),
        ("setup()", "A = 1", Some(true)),
    ]);
}

#[test]
fn comments_and_layout_are_no_change() {
    let rows = [
        ["import math\n", "# Carts.\nimport math  # for pi\n\n\n", ""],
        ["        total = 0\n", "        # Start.\n\n        total = \\\n            0\n", ""],
        ["    limit = 3\n", "    # Few.\n    limit  =  3\n", ""],
        ["1 + RATE", "(1 + RATE)", ""],
        ["total,\n", "total\n", ""],
        [r#""a\tb""#, r"'a\tb'", ""],
        ["0.2\n", "0.2\r\n", ""],
    ];
    PYTHON.check_edits(CART, &rows);
    PYTHON.check_hints(CART, &rows);
}

#[test]
fn an_edit_changes_only_the_definitions_that_hold_it() {
    let rows = [
        ["* GROSS", "/ GROSS", "Cart.total"],
        ["What it costs", "The price", "Cart.total description"],
        ["@property", "@cached_property", "Cart.total header"],
        ["digits=2", "digits=3", "Cart.total 2, Cart.total 2 description"],
        ["limit = 3", "limit = 4", "Cart header"],
        ["0.2", "0.3", "RATE statement"],
        ["return 0", "yield 0", "free, free header"],
    ];
    PYTHON.check_edits(CART, &rows);
}

#[test]
fn a_difference_names_the_functions_and_the_names_that_it_touches() {
    let rows = [
        ["* GROSS", "/ GROSS", "~Cart.total"],
        ["        return round", "            return round", "~Cart.total"],
        [r"a\tb", r"a\t b", "~Cart.total#2"],
        ["@property", "@cached_property", "~Cart.total"],
        ["def hook", "def on_add", "+Cart.on_add, -Cart.hook"],
        ["0.2", "0.3", "GROSS, RATE"],
        ["limit = 3", "limit = 4", "Cart, limit"],
    ];
    PYTHON.check_hints(CART, &rows);
}

#[test]
fn a_changed_name_leads_to_the_functions_that_use_it() {
    let module = PYTHON.parse(CART);
    for (name, expected) in [
        ("GROSS", &["Cart.total"][..]),
        ("price", &["Cart.total"]),
        ("Cart", &["Cart.total", "Cart.total#2", "Cart.hook"]),
        ("RATE", &[]),
    ] {
        let names = [name.to_string()];
        assert_eq!(Vec::from_iter(module.users_of(&names).map(|user| &user.name)), expected);
    }
}

#[test]
fn a_line_belongs_to_the_innermost_statement_and_a_def_line_to_none() {
    let module = PYTHON.parse(CART);
    assert_eq!(module.function_at(11), None);
    assert_eq!(module.statement_at(12), None);
    for (line, statement) in [(13, 0), (15, 2), (16, 3), (17, 4), (20, 6)] {
        assert_eq!(module.statement_at(line), Some((0, statement)), "{line}");
    }
}

#[test]
fn a_branch_leads_out_of_a_statement_that_decides() {
    let module = PYTHON.parse(CART);
    assert_eq!(module.branch_at(15, 16), Some(Branch { function: 0, from: 2, to: Some(3) }));
    assert_eq!(module.branch_at(14, -11), Some(Branch { function: 0, from: 1, to: None }));
    assert_eq!(module.branch_at(13, 14), None);
}

#[test]
fn metrics_match_a_count_by_hand() {
    assert_eq!(PYTHON.parse(CART).functions()[0].metrics[..6], [7.0, 4.0, 2.0, 1.0, 1.0, 1.0]);
}

#[test]
fn a_file_with_an_error_is_opaque_and_keeps_the_functions_that_can_be_made_out() {
    let old = PYTHON.parse("def f(): return 1\ndef g(): return 1\n");
    let new = Module::parse("a.py", b"def f(): return 1\ndef g(): return 2\n)\n");
    assert!(new.is_opaque && new.definitions.is_empty());
    let found = difference(&old, &new);
    assert!(found.is_opaque);
    assert_eq!(found.edited, ["g"]);
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    let text = format!("def f():\n    return {}1{}\n", "(".repeat(20_000), ")".repeat(20_000));
    PYTHON.check_functions(&[[&text, "f"]]);
}
