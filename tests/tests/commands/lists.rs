use std::process::Stdio;

use prio_tests::{Sandbox, binary};

use crate::{prio, screen, shop};

#[test]
fn order_select_and_reduce_print_one_test_a_line() {
    let lines = [
        "order shop --technique fn-addtl",
        "order shop --version v2 --budget 8 --explain",
        "order shop --suite quick --technique original --shard 2/2 --json",
        "select shop --version v2",
        "select shop --version v1 --technique modified-non-core --explain",
        "reduce shop",
        "reduce shop --technique greedy --explain",
    ];
    let shop = shop();
    insta::assert_snapshot!(lines.map(|line| screen(&shop, line)).join("\n"));
}

#[test]
fn a_refusal_names_what_is_missing_and_what_to_do() {
    let shop = shop();
    shop.write("bare/tests.tsv", "test\na\n");
    let lines = [
        "order shop --technique st-addtl",
        "order shop --technique fn-fi-addtl",
        "order shop --technique recently-failed",
        "order shop --version v9",
        "order bare --suite quick",
        "select shop",
        "select bare",
        "reduce shop --level branch",
        "score bare",
        "score shop --plot curves.png",
        "assess selection bare",
        "assess selection shop --technique ghs",
        "assess selection shop --fault-cost -1",
        "assess reduction shop --version v2",
    ];
    insta::assert_snapshot!(
        lines.map(|line| format!("$ prio {line}\n{}", prio(&shop, line).refused())).join("\n")
    );
}

#[test]
fn a_list_of_tests_narrows_a_subject() {
    let shop = shop();
    shop.write("some.txt", "tour\nbrowse\n");
    assert_eq!(
        prio(&shop, "order shop --tests some.txt --technique fastest-first").ok(),
        "browse\ntour\n"
    );
}

#[test]
fn a_control_character_in_a_name_never_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("odd/tests.tsv", "test\tcost\nred\u{1b}[31m\u{9b}\u{9b}2J\t5\nplain\t1\n");
    for line in ["order odd", "order odd --explain", "order odd --json", "order odd --budget 2"] {
        assert!(!screen(&sandbox, line).contains(['\u{1b}', '\u{9b}']), "{line}");
    }
    assert_eq!(
        prio(&sandbox, "order odd --json").json()["tests"][1]["test"],
        "red\u{1b}[31m\u{9b}\u{9b}2J"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let shop = shop();
    let output = shop
        .command(binary())
        .args(["order", "shop"])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn completions_know_the_techniques() {
    assert!(prio(&Sandbox::new(), "completions bash").ok().contains("fn-fi-addtl"));
}

#[test]
fn a_warning_about_many_tests_names_only_a_few() {
    let sandbox = prio_tests::Sandbox::new();
    let rows: String = (0..100).map(|test| format!("t{test},60,x\n")).collect();
    let said =
        prio(sandbox.write("g.csv", format!("test,cost,f\n{rows}")), "order g.csv --budget 1")
            .stderr;
    assert!(said.contains("`t4` and 95 more") && !said.contains("`t5`"), "{said}");
}
