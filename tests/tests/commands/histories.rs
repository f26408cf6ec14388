//! Replay on the real histories beside the checkout. `--no-capture` shows the figures.

use std::collections::HashMap;

use prio_core::History;
use prio_study::Scoreboard;
use prio_study::replay::{Options, ReplayScore, add_changes, catch_budget, replay};
use prio_techniques::{Contender, RISK};
use prio_tests::shared;

const DENSE: [&str; 8] = [
    "druid",
    "retrofit",
    "dune",
    "iofrol",
    "commons-bcel",
    "commons-compress",
    "jsprit",
    "spring-data-redis",
];
const SPARSE: [&str; 6] =
    ["java-faker", "commons-io", "commons-math", "commons-lang", "commons-csv", "commons-dbcp"];

const WITH_CHANGES: [&str; 4] =
    ["ozone-pr-unit", "ozone-pr-integration", "ozone-master", "chaiscript-linux"];
const RIVALS: [&str; 6] = [
    "original",
    "random",
    "fastest-first",
    "recently-failed",
    "pytest-ranking-hybrid",
    "lrts-latest-fail",
];

fn history(name: &str) -> History {
    prio_formats::read_history(shared(&format!("histories/{name}.csv"))).unwrap().value
}

fn history_with_changes(name: &str) -> History {
    let mut history = history(&format!("with-changes/{name}/history"));
    let file = shared(&format!("histories/with-changes/{name}/changes.csv"));
    let changes = prio_formats::read_changes(file, &history).unwrap().value;
    add_changes(&mut history, &changes);
    history
}

fn scores(history: &History, names: &[&str]) -> Vec<ReplayScore> {
    let mut options = Options::default();
    options.budgets.clear();
    let contenders: Vec<_> = names.iter().map(|name| Contender::named(name).unwrap()).collect();
    replay(history, &contenders, &options).unwrap().scores
}

fn measure(score: &ReplayScore, name: &str) -> f64 {
    let measures = [
        ("apfdc", score.apfdc),
        ("apfdc_one_fault", score.apfdc_one_fault),
        ("apfdc_first_failures", score.apfdc_first_failures),
    ];
    HashMap::from(measures)[name].unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn replay_matches_the_reference() {
    let reference = shared("histories/reference.tsv");
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(reference).unwrap();
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let mut compared = 0;
    for name in DENSE.iter().chain(&SPARSE) {
        for score in scores(&history(name), &[&RIVALS[..], &["optimal"]].concat()) {
            for row in rows
                .iter()
                .filter(|row| row["history"] == *name && !row[&score.technique].is_empty())
            {
                let found = measure(&score, &row["measure"]);
                let expected: f64 = row[&score.technique].parse().unwrap();
                assert!(
                    (found - expected).abs() < 0.000051,
                    "{name} {} {}: {found}",
                    score.technique,
                    row["measure"]
                );
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 14 * (7 + 7 + 6));
}

fn scoreboard(replays: &[Vec<ReplayScore>], name: &str) -> Scoreboard {
    let mut board = Scoreboard::new();
    for scores in replays {
        board.push("", scores.iter().map(|score| (score.technique.as_str(), measure(score, name))));
    }
    board
}

/// Checks that `risk` reaches each floor, and has a higher mean APFDc than every rival.
fn assert_risk_leads(histories: impl Iterator<Item = History>, floors: &[(&str, f64)]) {
    let names = [&RIVALS[..], &["risk"]].concat();
    let replays = Vec::from_iter(histories.map(|history| scores(&history, &names)));
    for &(name, floor) in floors {
        let mean = scoreboard(&replays, name).mean("risk").unwrap();
        println!("{name} on {} histories: {mean:.5}", replays.len());
        assert!(mean >= floor, "{name}: {mean}");
    }
    let leads = scoreboard(&replays, "apfdc").ranking("risk").unwrap().leads;
    assert!(leads.len() == RIVALS.len() && leads[0].paired.difference > 0.0, "{leads:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn risk_leads_on_the_dense_histories() {
    let floors = [("apfdc", 0.885), ("apfdc_one_fault", 0.930), ("apfdc_first_failures", 0.795)];
    assert_risk_leads(DENSE.into_iter().map(history), &floors);
}

#[test]
#[ignore = "needs ../shared"]
fn risk_leads_on_the_sparse_histories() {
    assert_risk_leads(SPARSE.into_iter().map(history), &[("apfdc", 0.820)]);
}

#[test]
#[ignore = "needs ../shared"]
fn risk_leads_on_the_histories_with_changes() {
    let floors = [("apfdc", 0.83), ("apfdc_first_failures", 0.65)];
    assert_risk_leads(WITH_CHANGES.into_iter().map(history_with_changes), &floors);
}

#[test]
#[ignore = "needs ../shared"]
fn a_budget_chosen_on_the_first_half_holds_on_the_second() {
    let mut caught = 0;
    let mut runs = 0;
    for name in DENSE {
        let whole = history(name);
        let half = whole.runs.len() / 2;
        let first = History::new(whole.tests.clone(), whole.runs[..half].to_vec());
        let catch = catch_budget(&first, RISK, "95%".parse().unwrap(), 0).unwrap();
        let mut options = Options::default();
        options.warm_up = half;
        options.budgets = vec![catch.budget.unwrap_or("100%".parse().unwrap())];
        let second = replay(&whole, &[Contender::Technique(RISK)], &options).unwrap();
        let score = &second.scores[0].budgets[0];
        let here = second.runs_with_new_failures;
        let kept = here - score.assessment.missed_faults();
        let saved = score.time_saved.unwrap();
        println!(
            "| {name} | {} | {} | {kept} of {here} | {:.1}% |",
            catch.runs,
            score.budget,
            100.0 * saved
        );
        assert!(name != "dune" || saved >= 0.3, "dune saves {saved}");
        caught += kept;
        runs += here;
    }
    println!("caught {caught} of {runs}");
    assert!(caught * 100 >= runs * 95);
}
