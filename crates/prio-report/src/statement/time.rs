//! The time that was saved, and the time to the first failure.

use prio_accounts::{FirstFailure, Savings, Statement, USUAL_TRACING};

use super::figures;
use super::wording::{table, time, whole_percent};
use crate::page::Block;
use crate::text::texts;
use crate::verdict::Wording;
use crate::words::{amount, counted};

const MEASURED: &str = "measured";
const ESTIMATED: &str = "estimated";

pub(super) fn saved(statement: &Statement, wording: &Wording) -> Vec<Block> {
    let savings = &statement.savings;
    let tracing = if savings.assumes_tracing { "assumed" } else { ESTIMATED };
    let rows = [
        ("The plain command would have taken", ESTIMATED, savings.plain),
        ("Tests that did not have to run", ESTIMATED, -savings.spared),
        ("Tracing", tracing, savings.tracing),
        ("Confirming failures", MEASURED, savings.confirming),
        ("prio itself, and waiting for the bucket", MEASURED, savings.own),
        ("The jobs took", MEASURED, savings.taken),
    ];
    let rows = rows.map(|(what, how, seconds)| texts([what, how, &time(seconds)]));
    let caption = "The time of all jobs on the clock. Shards that ran at once each count.";
    let mut blocks = vec![
        Block::paragraph(headline(savings, wording)),
        table(caption, 2, &["What", "How it is known", "Time"], rows.into()),
    ];
    if savings.assumes_tracing {
        blocks.push(Block::paragraph(format!(
            "Tracing is taken to add {}. To measure that, run the whole suite once with \
             `--no-trace`, where and as the default branch's runs are made.",
            whole_percent(USUAL_TRACING)
        )));
    }
    blocks.extend(figures::savings(statement));
    blocks
}

fn headline(savings: &Savings, wording: &Wording) -> String {
    let verb = if savings.net < 0.0 { "cost" } else { "saved" };
    let net = savings.net.abs();
    let mut text = format!("Net of its own time, prio has {verb} an estimated {}", time(net));
    if let Some(money) = &wording.money {
        text += &format!(" ({} {})", amount(net * money.per_unit), money.currency);
    }
    if savings.plain > 0.0 {
        text += &format!(", or {} of the plain command's time", whole_percent(net / savings.plain));
    }
    text + "."
}

pub(super) fn to_first_failure(statement: &Statement) -> Vec<Block> {
    let Some(failures) = &statement.first_failure else {
        return vec![Block::paragraph("No test has failed in this period.")];
    };
    let FirstFailure { seconds, in_own_order } = failures.median;
    let rows = vec![
        texts(["As the tests ran", MEASURED, &time(seconds), &time(failures.mean.seconds)]),
        texts([
            "In the runner's own order",
            ESTIMATED,
            &time(in_own_order),
            &time(failures.mean.in_own_order),
        ]),
    ];
    let caption = format!(
        "The time of the tests up to the first that failed, in {}. The runner's start is not in it.",
        counted(failures.runs.len(), "red run")
    );
    let head = ["Order", "How it is known", "Median", "Mean"];
    vec![table(&caption, 2, &head, rows), figures::first_failures(failures)]
}
