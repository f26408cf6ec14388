use super::*;
use crate::{Python, Rust};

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

fn names(outline: &Outline) -> Vec<&str> {
    outline.functions.iter().map(|function| function.name.as_str()).collect()
}

#[track_caller]
fn edit(language: &dyn Language, text: &str, from: &str, to: &str) -> Difference {
    assert!(text.contains(from));
    let parse = |text| Outline::parse(language, "", text);
    difference(&parse(text), &parse(&text.replacen(from, to, 1)))
}

#[test]
fn functions_have_qualified_names_that_are_unique() {
    let python = Outline::parse(&Python, "a.py", CART);
    assert_eq!(names(&python), ["Cart.total", "Cart.total#2", "Cart.hook", "free"]);
    let rust = Outline::parse(&Rust, "a.rs", SHOP);
    assert_eq!(names(&rust), ["<Cart as fmt::Display>::fmt", "twice", "tests::adds"]);
}

#[test]
fn a_line_belongs_to_the_innermost_statement_and_a_def_line_to_none() {
    let python = Outline::parse(&Python, "a.py", CART);
    assert_eq!(python.function_at(11), None);
    let at = |line| python.statement_at(line).map(|(_, statement)| statement);
    assert_eq!(
        [12, 13, 15, 16, 17, 20].map(at),
        [None, Some(0), Some(2), Some(3), Some(4), Some(6)]
    );
    let rust = Outline::parse(&Rust, "a.rs", SHOP);
    assert_eq!([11, 12].map(|line| rust.statement_at(line)), [Some((0, 1)), Some((0, 0))]);
}

#[test]
fn metrics_match_a_count_by_hand() {
    let python = Outline::parse(&Python, "a.py", CART);
    assert_eq!(python.functions[0].metrics[..6], [7.0, 4.0, 2.0, 1.0, 1.0, 1.0]);
    let rust = Outline::parse(&Rust, "a.rs", SHOP);
    assert_eq!(rust.functions[0].metrics[..6], [3.0, 3.0, 1.0, 2.0, 3.0, 1.0]);
}

#[test]
fn comments_and_layout_are_no_change() {
    let python = [
        ("import math\n", "# Carts.\nimport math  # for pi\n\n\n"),
        ("        total = 0\n", "        # Start.\n\n        total = \\\n            0\n"),
        ("    limit = 3\n", "    # Few.\n    limit  =  3\n"),
    ];
    for (from, to) in python {
        assert_eq!(edit(&Python, CART, from, to), Difference::default(), "{to}");
    }
    for (from, to) in [("Shows it.", "Prints it."), ("Ok(())", "/* fine */ Ok(( )) // done")] {
        assert_eq!(edit(&Rust, SHOP, from, to), Difference::default(), "{to}");
    }
}

#[test]
fn an_edit_in_a_body_names_that_function_alone() {
    let cases: [(&dyn Language, _, _, _, _); _] = [
        (&Python, CART, "* GROSS", "/ GROSS", "Cart.total"),
        (&Python, CART, "        return round", "            return round", "Cart.total"),
        (&Python, CART, r"a\tb", r"a\t b", "Cart.total#2"),
        (&Rust, SHOP, "a b", "a  b", "<Cart as fmt::Display>::fmt"),
        (&Rust, SHOP, "1 + 2", "1 - 2", "<Cart as fmt::Display>::fmt"),
    ];
    for (language, text, from, to, function) in cases {
        let found = edit(language, text, from, to);
        assert_eq!(found.edited, [function], "{to}");
    }
}

#[test]
fn a_changed_constant_leads_to_the_functions_that_use_what_is_made_from_it() {
    let found = edit(&Python, CART, "0.2", "0.3");
    assert_eq!(found.names, ["GROSS", "RATE"]);
    let outline = Outline::parse(&Python, "a.py", CART);
    let users: Vec<_> = outline.users_of(&found.names).map(|it| it.name.as_str()).collect();
    assert_eq!(users, ["Cart.total"]);
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    let text = format!("def f():\n    return {}1{}\n", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(names(&Outline::parse(&Python, "a.py", &text)), ["f"]);
}
