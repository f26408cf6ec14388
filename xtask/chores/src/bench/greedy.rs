//! `*-addtl` in memory, against one pass over the matrix and against submodlib-py.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use prio_core::{Evidence, Level, Matrix, Order, Weights};
use prio_techniques::technique;
use serde::Deserialize;
use serde_json::json;
use xtask::workspace;

use super::generated::{self, LARGE, MANY_ROUNDS};
use super::peers::SUBMODLIB;
use super::table::{Target, row};
use super::timing::{alternate, show, timed};

/// A suite, and the technique that is to order it.
struct Work {
    evidence: Evidence,
    matrix: Matrix,
    technique: &'static str,
    /// `risk` has none.
    expected: Option<Textbook>,
}

struct Textbook {
    order: Vec<usize>,
    rounds: usize,
}

impl Work {
    fn additional(evidence: &Evidence, level: Level) -> Result<Self> {
        let coverage = evidence.coverage(level).context("the subject lacks the coverage")?;
        let matrix = coverage.matrix().clone();
        let mut weights = Vec::new();
        for element in 0..matrix.columns() {
            let function = coverage.function_of(element);
            weights.push(function.map_or(1.0, |function| evidence.criticality(function)));
        }
        let ties = Order::original(matrix.rows());
        let expected = Some(textbook(&matrix, &weights, evidence.costs(), &ties));
        let technique = if level == Level::Branch { "br-addtl" } else { "st-addtl" };
        Ok(Self { evidence: evidence.clone(), matrix, technique, expected })
    }

    fn prio(&self) -> Result<f64> {
        let technique = technique(self.technique).context("no such technique")?;
        let (order, seconds) = timed(|| technique.order(&self.evidence, 0));
        let order = order?;
        ensure!(order.len() == self.matrix.rows(), "prio's order lacks tests");
        let is_right = self.expected.as_ref().is_none_or(|expected| expected.order == *order);
        ensure!(is_right, "prio's order is not the textbook's");
        Ok(seconds)
    }

    fn pairs(&self) -> usize {
        (0..self.matrix.rows()).map(|test| self.matrix.row_count(test)).sum()
    }

    /// The seconds of one weighted pass over the matrix.
    fn one_pass(&self, weights: &[u64]) -> Result<f64> {
        let (total, seconds) = timed(|| {
            let mut total = 0;
            for test in 0..self.matrix.rows() {
                total += self.matrix.row(test).map(|element| weights[element]).sum::<u64>();
            }
            total
        });
        ensure!(total == self.pairs() as u64, "the pass missed some pairs");
        Ok(seconds)
    }

    fn write_for_submodlib(&self, file: &Path) -> Result<()> {
        let rows: Vec<Vec<usize>> =
            (0..self.matrix.rows()).map(|test| self.matrix.row(test).collect()).collect();
        let rows = serde_json::to_string(&rows)?;
        let costs = json!(**self.evidence.costs());
        Ok(fs::write(file, format!(r#"{{"rows": {rows}, "costs": {costs}}}"#))?)
    }

    /// The seconds of the peer's choosing alone, without its set-up for each round.
    fn submodlib(&self, python: &Path, file: &Path) -> Result<f64> {
        #[derive(Deserialize)]
        struct Answer {
            order: Vec<usize>,
            seconds: f64,
        }
        let script = include_str!("submodlib_order.py");
        let stdout = workspace::stdout(Command::new(python).args(["-c", script]).arg(file))?;
        let answer: Answer = serde_json::from_str(&stdout)?;
        // It breaks ties in its own way.
        let ties = Order::new(answer.order, self.matrix.rows())?;
        ensure!(ties.len() == self.matrix.rows(), "submodlib's order lacks tests");
        let weights = vec![1.0; self.matrix.columns()];
        let expected = textbook(&self.matrix, &weights, self.evidence.costs(), &ties);
        ensure!(expected.order == *ties, "submodlib's order is not the textbook's");
        Ok(answer.seconds)
    }
}

/// The plain lazy greedy, and how many rounds it takes. A tie goes to the test
/// that is earlier in `ties`.
fn textbook(matrix: &Matrix, weights: &[f64], costs: &[f64], ties: &Order) -> Textbook {
    let matrix = matrix.select_rows(ties);
    let costs = Vec::from_iter(ties.iter().map(|&test| costs[test]));
    let (mut left, empty): (Vec<usize>, Vec<usize>) =
        (0..costs.len()).partition(|&test| matrix.row_count(test) > 0);
    let mut order = Vec::new();
    let mut rounds = 0;
    while !left.is_empty() {
        rounds += 1;
        let mut open = weights.to_vec();
        let mut heap: BinaryHeap<_> =
            left.drain(..).map(|test| (u64::MAX, Reverse(test))).collect();
        while let Some((stale, Reverse(test))) = heap.pop() {
            let gain: f64 = matrix.row(test).map(|element| open[element]).sum();
            match (gain / costs[test]).to_bits() {
                0 => left.push(test),
                fresh if fresh < stale => heap.push((fresh, Reverse(test))),
                _ => {
                    matrix.row(test).for_each(|element| open[element] = 0.0);
                    order.push(test);
                }
            }
        }
    }
    Textbook { order: order.iter().chain(&empty).map(|&place| ties[place]).collect(), rounds }
}

pub fn against_one_pass() -> Result<()> {
    let large = generated::subject(LARGE)?;
    let release = large.latest_release();
    let change = large.versions()[0].change.clone();
    let plain = Work::additional(release.evidence(), Level::Statement)?;
    beside_one_pass("on the large subject", &plain, 10.0)?;

    // Whole numbers, whose sums the textbook holds exactly.
    let criticality = (0..release.functions().len()).map(|it| (1 + it * 7919 % 100) as f64);
    let critical = release.evidence().clone().with_criticality(Weights::new(criticality)?);
    let weighted = Work::additional(&critical, Level::Statement)?;
    beside_one_pass("on the same, with unequal criticality", &weighted, 10.0)?;

    let evidence = critical.with_change(change.context("the version has a change")?);
    let risk = Work { evidence, technique: "risk", expected: None, ..plain };
    beside_one_pass("on the same, with a change too", &risk, 10.0)?;

    let wide = generated::subject(MANY_ROUNDS)?;
    let wide = Work::additional(wide.latest_release().evidence(), Level::Statement)?;
    beside_one_pass("on the wide subject", &wide, 35.0)
}

fn beside_one_pass(what: &str, work: &Work, bound: f64) -> Result<()> {
    let weights = black_box(vec![1; work.matrix.columns()]);
    let [prio, pass] = alternate(7, [&mut || work.prio(), &mut || work.one_pass(&weights)])?;
    let mut size = format!("{:.1} million pairs", work.pairs() as f64 / 1e6);
    if let Some(expected) = &work.expected {
        size += &format!(", {} rounds", expected.rounds);
    }
    let measured = format!("{}; one weighted pass {}", show(prio), show(pass));
    let name = format!("`{}` {what} ({size})", work.technique);
    row(&name, &measured, prio / pass, "×", Target::AtMost(bound));
    Ok(())
}

pub fn against_submodlib(python: &Path, subjects: &Path, scratch: &Path) -> Result<()> {
    for (name, level) in
        [("flex", Level::Branch), ("grep", Level::Statement), ("math", Level::Statement)]
    {
        let folder = subjects.join(name);
        if !folder.is_dir() {
            eprintln!("skipped `{name}`: {} is not here", folder.display());
            continue;
        }
        let subject = prio_formats::read_subject(folder)?.value;
        let work = Work::additional(subject.latest_release().evidence(), level)?;
        beside_submodlib(&format!("`{name}`"), &work, 7, python, scratch)?;
    }
    let large = generated::subject(LARGE)?;
    let work = Work::additional(large.latest_release().evidence(), Level::Statement)?;
    beside_submodlib("the large subject", &work, 5, python, scratch)
}

fn beside_submodlib(
    what: &str,
    work: &Work,
    repeats: usize,
    python: &Path,
    scratch: &Path,
) -> Result<()> {
    let file = scratch.join("suite.json");
    work.write_for_submodlib(&file)?;
    // The peer chooses from data that it has just built, so prio's is in the cache too.
    let [prio, peer] = alternate(
        repeats,
        [&mut || work.prio().and_then(|_| work.prio()), &mut || work.submodlib(python, &file)],
    )?;
    let measured = format!("{}; the choosing of {SUBMODLIB} {}", show(prio), show(peer));
    let name = format!("`{}` on {what}", work.technique);
    row(&name, &measured, peer / prio, "×", Target::AtLeast(100.0));
    Ok(())
}
