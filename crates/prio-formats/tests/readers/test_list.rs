//! Orders, lists of tests, and telling files apart.

use prio_formats::{Result, Syntax, read_order, read_test_list, read_text};

use crate::{files, refused};

fn order(text: &str) -> Result<Vec<usize>> {
    let root = files(&[("order.txt", text)]);
    Ok(read_order(root.path().join("order.txt"), &["a", "b, c", " d"])?.to_vec())
}

#[test]
fn an_order_is_one_id_a_line() {
    assert_eq!(order("\u{feff}Test\r\nb, c \r\n\r\n d\r\na").unwrap(), [1, 2, 0]);
}

#[test]
fn an_order_names_known_tests_once() {
    refused(order("a\n\nb, c\na\n"), "order.txt, line 4: the order repeats the test `a` of line 1");
    refused(order("a\nz\n"), "order.txt, line 2: unknown test `z`");
    refused(order("\n"), "names no test");
}

#[test]
fn a_list_of_tests_folds_repeats() {
    let root = files(&[("list", "\u{feff}b\r\n a\n\nb\n")]);
    assert!(read_test_list(root.path().join("list")).unwrap().iter().eq(["b", "a"]));
    assert_eq!(read_text(root.path().join("list")).unwrap(), "b\r\n a\n\nb\n");
}

#[test]
fn a_file_is_told_by_its_content() {
    for (content, syntax) in [
        ("\u{feff}\n <testsuite/>", Syntax::Xml),
        ("{}", Syntax::Json),
        ("# made by lcov\nTN:\n", Syntax::Lcov),
        ("SQLite format 3\0", Syntax::Sqlite),
        ("[Draft] results\nbuild,test\n", Syntax::Table),
        ("", Syntax::Table),
    ] {
        assert_eq!(Syntax::of(files(&[("f.xml", content)]).path().join("f.xml")).unwrap(), syntax);
    }
}
