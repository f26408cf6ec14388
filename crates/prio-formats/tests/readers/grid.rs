//! Grids, and through them the forms that any table may take.

use prio_formats::{CsvWriter, parse_subject};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{clean, grid, refused, rows, utf16, warned};

pub(crate) const GRID: &str = "test,cost,f1,f2\nA,0.5,x,\nB,1200,x,x\nseverity,,1,2.5\n";

fn costs(delimiter: char, cells: &[&str]) -> prio_formats::Result<Vec<f64>> {
    let rows =
        cells.iter().enumerate().map(|(test, cost)| format!("t{test}{delimiter}\"{cost}\"\n"));
    let parsed = grid(format!("test{delimiter}cost\n{}", rows.collect::<String>()))?;
    Ok(parsed.value.latest_release().evidence().costs().to_vec())
}

#[test]
fn a_grid_gives_costs_marks_and_severities() {
    let subject = clean(grid(GRID));
    let step = subject.step(None, None);
    let faults = step.faults.unwrap();
    assert_eq!((subject.name(), step.tests), ("grid", vec!["A", "B"]));
    assert_eq!(**step.evidence.costs(), [0.5, 1200.0]);
    assert_eq!(rows(faults.detections()), [vec![0], vec![0, 1]]);
    assert_eq!(**faults.severities(), [1.0, 2.5]);
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let texts = [
        GRID.replace(',', ";").replace('.', ","),
        GRID.replace(',', "\t"),
        GRID.replace(',', " , "),
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        GRID.replace('\n', ",\n"),
        GRID.replace('\n', "\n,,,\n  \n\n"),
        GRID.replace("test,cost", "Test ID, Costs (min) ").replace("severity", "SEVERITY"),
        GRID.replace(",x", ",Yes").replace(",\n", ",no\n"),
        GRID.replace(",x", ",1").replace(",\n", ",0\n"),
        GRID.replace("1200", "\"1,200.0\""),
        GRID.trim_end().into(),
        GRID.lines().map(|line| format!(",{line}\n")).collect(),
        GRID.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        format!("\u{feff}{GRID}"),
        format!("sep=,\n{GRID}"),
        format!("Tests,,,\nRelease 4; \"final\", at last\n\n{GRID}"),
        "f1,cost,f2,test\nx,0.5,,A\nx,1200,x,B\n1,,2.5,severity\n".into(),
    ];
    let wide = utf16(&GRID.replace(',', "\t").replace('\n', "\r\n"));
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(clean(grid(&bytes)), clean(grid(GRID)), "{}", bytes.escape_ascii());
    }
}

#[test]
fn the_other_numbers_of_a_file_show_what_a_mark_means() {
    assert_eq!(costs(',', &["1,234", "0.5"]).unwrap(), [1234.0, 0.5]);
    assert_eq!(costs('\t', &["1,234", "0,5"]).unwrap(), [1.234, 0.5]);
    assert_eq!(costs(';', &["1,234", "7"]).unwrap(), [1.234, 7.0]);
    assert_eq!(costs(',', &["1.234", "7"]).unwrap(), [1.234, 7.0]);
    assert_eq!(costs(';', &["1.234", "1.234,5"]).unwrap(), [1234.0, 1234.5]);
    assert_eq!(costs(',', &["1,234", "1,234,567"]).unwrap(), [1234.0, 1_234_567.0]);
    assert_eq!(costs(';', &["1\u{a0}234,5", "1,5E+2"]).unwrap(), [1234.5, 150.0]);
}

#[test]
fn a_number_that_nothing_explains_is_refused() {
    refused(costs('\t', &["7", "1,234"]), "line 3: `1,234` could be 1.234 or 1234");
    refused(costs(';', &["1.234"]), "line 2: `1.234` could be 1.234 or 1234");
}

#[test]
fn a_cost_is_a_number_that_is_not_negative() {
    refused(costs(',', &["1", "-3"]), "line 3: the cost of `t1` is -3, and cannot be negative");
    for cell in ["soon", "NaN", "inf", "1,2,3", "1.2.3", "12 34", "5 s", "--1", ".", "-"] {
        refused(
            costs(',', &[cell]),
            &format!("line 2: the cost of `t0` is `{cell}`, which is not"),
        );
    }
    refused(costs(',', &["1e99"]), "too large");
}

#[test]
fn an_empty_cost_is_one_with_a_warning() {
    let subject = warned(grid("test,cost\nA,\nB,\n"), "line 2: the cost of `A` is empty");
    assert_eq!(**subject.latest_release().evidence().costs(), [1.0, 1.0]);
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    refused(grid("Title\r\n\r\ntest,cost\r\n\"A\r\nB\",1\r\n\r\nC,-1\r\n"), "grid.csv, line 7:");
}

#[test]
fn a_ragged_row_is_refused() {
    refused(grid("test,cost,f1\nA,1\n"), "line 2: the row is ragged: it has 2 cells");
    refused(grid("test,cost,f1\nA,1,x,x\n"), "line 2: the row is ragged: it has 4 cells");
    refused(grid("test,cost,f1\nA,1,x\nB,0,1,\n"), "line 3: the row is ragged");
}

#[test]
fn a_quote_that_never_closes_does_not_swallow_rows() {
    refused(grid("test\n\"A\nB\nC\n"), "line 2: a cell opens a quote");
}

#[test]
fn what_is_not_a_grid_is_named() {
    refused(grid(""), "the file is empty");
    refused(grid("test,f1\n"), "no test");
    refused(grid("name,f1\nA,x\n"), "line 1: the header has no column `test`");
    refused(grid(b"test,f1\nGr\xf6\xdfe,x\n"), "line 2: the text is not UTF-8");
    refused(grid(&utf16(GRID)[2..]), "this is not text");
    refused(grid("test,f1\nA,x\nA,x\n"), "line 3: duplicate test `A`");
    refused(grid("test,f1,f1\nA,x,x\n"), "line 1: duplicate fault `f1`");
    refused(grid("test,cost,Cost\nA,1,2\n"), "two columns are called `cost`");
    refused(grid("test,f1\nA,x\nB,maybe\n"), "line 3: `maybe` under `f1` is not a mark");
    refused(grid("test,f1\nA,x\nseverity,high\n"), "line 3: the severity of `f1` is `high`");
    refused(grid("cost,f1,f2\n1,x,x\n,1,2\n"), "line 1: the header has no column `test`");
    refused(grid("test,minutes\nA,3\n"), "call a column of costs `cost`");
}

#[test]
fn notes_and_totals_are_neither_faults_nor_tests() {
    let notes = "test,owner,cost,f1,f2\nA,web,0.5,x,\nB,,1200,x,x\nseverity,checked,,1,2.5\n";
    assert_eq!(warned(grid(notes), "the column `owner`"), clean(grid(GRID)));
    let sums = "test,cost,f1,f2,Total\nA,0.5,x,,1\nB,1200,x,x,2\nseverity,,1,2.5,\n";
    assert_eq!(warned(grid(sums), "the column `Total`"), clean(grid(GRID)));
    let totals = format!("{GRID}Total,1200.5,2,1\n");
    assert_eq!(warned(grid(totals), "line 5: the row `Total`"), clean(grid(GRID)));
    refused(
        grid(format!("{GRID}Total,9,1,1\n")),
        "line 5: the row `Total` may be totals or a test",
    );
    assert_eq!(clean(grid(format!("{GRID}total,1,x,\n"))).latest_release().tests().len(), 3);
}

#[test]
fn a_test_named_like_the_header_is_a_test() {
    let subject = clean(grid("Test ID\nfirst\ntest[1]\nlast\n"));
    assert!(subject.latest_release().tests().iter().eq(["first", "test[1]", "last"]));
}

#[test]
fn a_blank_corner_stands_above_the_tests() {
    assert_eq!(warned(grid(GRID.replace("test", "")), "the first"), clean(grid(GRID)));
}

#[test]
fn a_formula_is_written_as_text() {
    let mut csv = CsvWriter::new(Vec::new());
    csv.row(["=1+1", "+A1", "-A1", "@x", "\t=1", "a;=1", "-1e3", "'=1", "it's"]).unwrap();
    let written = String::from_utf8(csv.finish().unwrap()).unwrap();
    assert_eq!(written, "'=1+1,'+A1,'-A1,'@x,\"'\t=1\",\"a;=1\",-1e3,''=1,it's\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_id_reads_back_as_it_was_written(id in "[-=+@'\",; \t\r\n\u{feff}a1é]{1,6}", tabs: bool) {
        let mut csv = if tabs { CsvWriter::tab_separated(Vec::new()) } else { CsvWriter::new(Vec::new()) };
        csv.row(["test", "cost"]).and_then(|()| csv.row([&id, "2"])).unwrap();
        let subject = clean(parse_subject("grid", &csv.finish().unwrap()[..]));
        prop_assert_eq!(&subject.latest_release().tests()[0], id);
    }
}
