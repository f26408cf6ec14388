//! The tests and the causes that cost most.

use prio_accounts::{Account, CostlyTest, Statement};

use super::wording::{table, time};
use crate::page::Block;
use crate::text::{Text, texts};

pub(super) fn tables(statement: &Statement) -> Vec<Block> {
    let slow = format!(
        "Slow tests, by their measured time in the jobs where they were among the {} slowest.",
        Account::TESTS_NAMED
    );
    let lists = [
        (
            &statement.flaky,
            "Flaky tests, by the measured time of confirming them and of the jobs that had to run again.",
        ),
        (
            &statement.order_dependent,
            "Tests that depend on their order, by the measured time of confirming them.",
        ),
        (&statement.slow, &slow),
    ];
    let mut blocks = Vec::new();
    for (tests, caption) in lists {
        if !tests.is_empty() {
            blocks.push(table(
                caption,
                1,
                &["Test", "Jobs", "Time"],
                tests.iter().map(row).collect(),
            ));
        }
    }
    let mut causes = Vec::new();
    for cause in &statement.kept_all {
        causes.push(texts([
            &cause.cause,
            &cause.remedy,
            &cause.jobs.to_string(),
            &time(cause.seconds),
        ]));
    }
    if !causes.is_empty() {
        let caption =
            "Why a selection kept every test, by the measured time of those that no edit reached.";
        blocks.push(table(caption, 2, &["Cause", "Remedy", "Jobs", "Time"], causes));
    }
    blocks
}

fn row(test: &CostlyTest) -> Vec<Text> {
    vec![Text::name(&test.test), test.jobs.to_string().into(), time(test.seconds).into()]
}
