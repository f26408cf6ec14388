use prio_tests::{Sandbox, root};

use crate::{prio, screen, shop};

fn with_grid(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "grid.csv",
        std::fs::read(root().join(format!("data/examples/{name}.csv"))).unwrap(),
    );
    sandbox
}

fn figure(grid: &str, order: &str, metric: &str) -> f64 {
    let sandbox = with_grid(grid);
    sandbox.write("order.txt", order.chars().flat_map(|test| [test, '\n']).collect::<String>());
    let flag = if order == "random" { "--technique random" } else { "--order order.txt" };
    prio(&sandbox, &format!("score grid.csv --json {flag}")).json()["scores"][0][metric]
        .as_f64()
        .unwrap()
}

#[test]
fn the_grids_in_data_give_the_papers_figures() {
    for (grid, metric, order, expected) in [
        ("figure-1", "apfd", "ABCDE", 0.50),
        ("figure-1", "apfd", "EDCBA", 0.64),
        ("figure-1", "apfd", "CEBAD", 0.84),
        ("figure-1", "apfd", "ECBAD", 0.76),
        ("figure-1", "apfd", "random", 0.59),
        ("figure-1", "delay", "CEBAD", 13.0),
        ("figure-1", "delay", "random", 25.5),
        ("example-1", "apfdc", "ABCDE", 0.4667),
        ("example-1", "apfdc", "BACDE", 0.4333),
        ("example-2", "apfdc", "ABCDE", 0.5364),
        ("example-2", "apfdc", "BACDE", 0.5182),
        ("example-3", "apfdc", "CEBAD", 0.5250),
        ("example-3", "apfdc", "ECBAD", 0.6893),
        ("example-4", "apfdc", "ABCDE", 0.5238),
        ("example-4", "apfdc", "BACDE", 0.5476),
    ] {
        approx::assert_abs_diff_eq!(figure(grid, order, metric), expected, epsilon = 0.00005);
    }
}

#[test]
fn the_table_says_what_it_leaves_out() {
    let shop = shop();
    insta::assert_snapshot!(
        ["score shop --suite quick", "score shop --version v2"]
            .map(|line| screen(&shop, line))
            .join("\n")
    );
}

#[test]
fn with_no_fault_to_find_a_score_is_null() {
    let scores = prio(&shop(), "score shop --suite quick --version v3 --json").json();
    assert!(
        scores["scores"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["apfdc"].is_null() && it["delay"].is_null())
    );
}

#[test]
fn the_plot_has_a_curve_for_each_technique() {
    let sandbox = with_grid("example-3");
    prio(&sandbox, "score grid.csv --plot curves.svg").ok();
    let svg = sandbox.read("curves.svg");
    assert!(
        ["<svg", "original", "random", "fastest-first", "optimal"]
            .iter()
            .all(|it| svg.contains(it))
    );
}

#[test]
fn an_order_that_prio_printed_is_read_back_whatever_its_ids_hold() {
    let sandbox = prio_tests::Sandbox::new();
    sandbox.write("g.csv", "test,cost,f\nslow,3,\n\"a\tb\nc\",1,x\n");
    sandbox.write("order.txt", prio(&sandbox, "order g.csv").ok());
    let scores = prio(&sandbox, "score g.csv --order order.txt --json").json();
    assert_eq!(scores["scores"][0]["apfdc"], 1.0 - 0.5 / 4.0);
}
