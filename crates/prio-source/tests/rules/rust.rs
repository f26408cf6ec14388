use crate::table::File;

const RUST: File = File("src/lib.rs");

const SHOP: &str = r#"const RATE: f64 = 0.2;

/// A cart.
#[derive(Parser)]
struct Cart;

impl fmt::Display for Cart {
    /// Shows it.
    fn fmt(&self, f: &mut Formatter) -> Result {
        if RATE > 0.0 || f.alternate() {
            write!(f, "a b {}", 1 + 2)?;
        }
        Ok(())
    }
}

const fn twice(x: u8) -> u8 { 2 * x }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() { assert!(true); }
}
"#;

#[test]
fn a_file_splits_into_its_items() {
    RUST.check_definitions(&[
        ["fn f() {}", "f, f header"],
        ["struct A;\nconst B: u8 = 1;", "A item, B item"],
        ["use a::{self, b as c, d::*};", "a use, c use, * use"],
        ["mod a { impl B { fn f() {} } }", "a header, a::B header, a::B::f, a::B::f header"],
        ["define! { A }", "define! item"],
    ]);
}

#[test]
fn functions_have_qualified_names_that_are_unique() {
    RUST.check_functions(&[
        [SHOP, "<Cart as fmt::Display>::fmt, twice, tests::adds"],
        ["#[cfg(unix)] fn f() {}\n#[cfg(windows)] fn f() {}", "f, f#2"],
        ["trait A { fn f(); fn g() {} }", "A::g"],
        ["impl Key<48151623> { fn f() {} }", "Key<…>::f"],
    ]);
}

#[test]
fn a_test_is_marked_as_one() {
    for (text, expected) in [
        ("#[test] fn f() {}", true),
        ("#[tokio::test] async fn f() {}", true),
        ("#[cfg(test)] fn f() {}", false),
        ("fn test_f() {}", false),
    ] {
        assert_eq!(RUST.parse(text).functions()[0].is_test, expected, "{text}");
    }
}

#[test]
fn an_item_mentions_every_name_in_it() {
    RUST.check_references(&[
        ["fn f(a: A) { b.c() }", "f", "A, a, b, c, f"],
        ["fn f() { show!(\"{RATE}\") }", "f", "f, show, …"],
        ["impl A for B { fn f() {} }", "<B as A>::f", "A, B, f"],
        ["fn f() -> A { B }", "f header", ""],
        ["const fn f() -> A { B }", "f header", "A, B, f"],
        ["use a::b as c;", "c use", "b"],
    ]);
}

#[test]
fn an_item_affects_its_name_and_a_traits_item_its_type() {
    RUST.check_effects(&[
        ["fn f() {}", "f header", "binds .f, reaches f"],
        ["#[test] fn f() {}", "f header", "reaches f"],
        [
            "impl A for B { fn f() {} }",
            "<B as A>::f header",
            "binds .f, binds .B, reaches <B as A>::f",
        ],
        ["use a::b;", "b use", "binds b"],
        ["pub use a::b;", "b use", "binds .b"],
        ["use a::B as _;", "_ use", "module"],
        ["#![no_std]", "#![no_std] item", "module"],
        ["define! { A }", "define! item", "binds .A, binds .define"],
    ]);
}

#[test]
fn a_name_stands_for_every_item_that_has_it() {
    RUST.check_targets(&[["src/b.rs", "fn g() {}"]], &[], &[["fn f() { g() }", "f", ".f, .g"]]);
}

#[test]
fn comments_and_layout_are_no_change() {
    let rows = [["Shows it.", "Prints it.", ""], ["Ok(())", "/* fine */ Ok(( )) // done", ""]];
    RUST.check_edits(SHOP, &rows);
    RUST.check_hints(SHOP, &rows);
}

#[test]
fn an_edit_changes_only_the_definitions_that_hold_it() {
    let rows = [
        ["1 + 2", "1 - 2", "<Cart as fmt::Display>::fmt"],
        ["-> Result", "-> fmt::Result", "<Cart as fmt::Display>::fmt header"],
        // A macro may read a doc comment, and the compiler may run a `const fn`.
        ["A cart.", "A basket.", "Cart item"],
        ["2 * x", "3 * x", "twice, twice header"],
        ["#[cfg(test)]", "", "tests header"],
    ];
    RUST.check_edits(SHOP, &rows);
}

#[test]
fn a_difference_names_the_functions_and_the_names_that_it_touches() {
    let rows = [
        ["a b", "a  b", "~<Cart as fmt::Display>::fmt"],
        ["1 + 2", "1 - 2", "~<Cart as fmt::Display>::fmt"],
        ["#[test]", "#[test] #[ignore]", "~tests::adds"],
        ["0.2", "0.3", "RATE"],
        ["struct Cart;", "struct Cart; define! { A }", ""],
    ];
    RUST.check_hints(SHOP, &rows);
}

#[test]
fn statements_and_metrics_match_a_count_by_hand() {
    let module = RUST.parse(SHOP);
    assert_eq!([11, 12].map(|line| module.statement_at(line)), [Some((0, 1)), Some((0, 0))]);
    assert_eq!(module.functions()[0].metrics[..6], [3.0, 3.0, 1.0, 2.0, 3.0, 1.0]);
}
