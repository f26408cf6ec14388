use serde_json::json;

use crate::{prio, screen, shop};

#[test]
fn each_table_ends_in_a_sentence_to_act_on() {
    let lines = [
        "assess selection shop --technique modified-non-core --technique modified --fault-cost 100",
        "assess reduction shop --runs 2 --price 0.5 --currency EUR",
        "assess prioritization shop --technique fn-addtl --technique optimal --technique random --analysis-cost 1",
    ];
    let shop = shop();
    insta::assert_snapshot!(lines.map(|line| screen(&shop, line)).join("\n"));
}

/// Only the core function `list` changed, so all five tests are skipped. That saves their cost of 30
/// less 0.4 each for analysis, and misses a fault of severity 4.
#[test]
fn a_selection_that_looks_like_a_saving_is_a_loss() {
    let line = "assess selection shop --version v3 --technique modified-non-core --fault-cost 10 --analysis-cost 0.4 --price 2 --json";
    let expected = json!([{
        "version": "v3", "technique": "modified-non-core", "savings": -12.0, "savings_ignoring_faults": 28.0,
        "missed_faults": 1, "break_even": 7.0, "pays": false, "savings_in_money": -24.0, "break_even_in_money": 14.0,
    }]);
    assert_eq!(prio(&shop(), line).json()["assessments"], expected);
}

#[test]
fn a_reduced_suite_keeps_the_tests_that_later_releases_add() {
    let series = shop();
    series.write("series/releases.tsv", "release\n1.0\n1.1\n");
    for (release, tests, detects) in [("1.0", "a\nb\n", "a"), ("1.1", "added\na\nb\n", "added")] {
        series
            .write(&format!("series/{release}/tests.tsv"), format!("test\n{tests}"))
            .write(&format!("series/{release}/coverage/function.tsv"), "test\tcovers\na\tf\nb\tf\n")
            .write(
                &format!("series/{release}/detections.tsv"),
                format!("test\tdetects\n{detects}\tbug\n"),
            );
    }
    let found = &prio(&series, "assess reduction series --runs 2 --json").json()["assessments"][0];
    assert_eq!((&found["savings"], &found["missed_faults"]), (&json!(2.0), &json!(0)));
}

#[test]
fn a_flag_overrides_the_price_in_prio_toml() {
    let shop = shop();
    shop.write("prio.toml", "[prices]\nfault = 10\n");
    let line = "assess selection shop --version v3 --technique modified-non-core --json";
    assert_eq!(prio(&shop, line).json()["assessments"][0]["savings"], -10.0);
    assert_eq!(
        prio(&shop, &format!("{line} --fault-cost 2")).json()["assessments"][0]["savings"],
        22.0
    );
}
