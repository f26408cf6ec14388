//! `prio study`, from a subject to its report, and the page of `prio replay`.

mod output;
mod real_faults;
mod real_subjects;
mod replay_page;
mod several;
mod shipped;
mod simulated;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use prio_tests::{Sandbox, files_below};

type Row = HashMap<String, String>;

fn rows(path: impl AsRef<Path>) -> Vec<Row> {
    let is_tsv = path.as_ref().extension().is_some_and(|it| it == "tsv");
    let reader =
        csv::ReaderBuilder::new().delimiter(if is_tsv { b'\t' } else { b',' }).from_path(path);
    reader.unwrap().deserialize().map(Result::unwrap).collect()
}

/// Every file under `folder`, by its relative path.
fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for (path, bytes) in files_below(folder) {
        let name = path.strip_prefix(folder).unwrap().to_str().unwrap();
        all.insert(name.replace('\\', "/"), String::from_utf8(bytes).unwrap());
    }
    all
}

/// Checks that `out` holds both studies in full.
#[track_caller]
fn assert_complete(sandbox: &Sandbox) {
    let files = files(&sandbox.path().join("out"));
    let of_2001 = (4..=8).map(|number| format!("figures/2001-figure-{number}.svg"));
    let of_2002 = (1..=3).map(|number| format!("figures/2002-figure-{number}.svg"));
    for figure in of_2001.chain(of_2002) {
        assert!(files["report.html"].contains(&files[&figure]), "{figure}");
    }
    for table in ["observations", "selection", "reduction", "prioritization"] {
        assert!(files[&format!("{table}.csv")].lines().count() > 1, "{table}");
    }
    assert!(files.values().all(|text| !text.contains("NaN")));
}

fn numbers<const N: usize>(row: &Row, columns: [&str; N]) -> [f64; N] {
    columns.map(|column| row[column].parse().unwrap())
}

/// The claim in a study's summary that has these words.
fn claim<'a>(summary: &'a serde_json::Value, words: &str) -> &'a serde_json::Value {
    let mut claims = summary["claims"].as_array().unwrap().iter();
    claims.find(|claim| claim["claim"].as_str().unwrap().contains(words)).unwrap()
}
