//! `*-addtl` in memory, against one pass over the matrix and against submodlib-py.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use prio_core::{Evidence, Level, Matrix, Order, Subject};
use prio_techniques::technique;
use serde::Deserialize;
use serde_json::json;

use super::generated::{self, LARGE, MANY_ROUNDS};
use super::timing::{alternate, show, timed};
use super::{SUBMODLIB, Target, row};
use crate::workspace;

/// A suite to order, and the right answer.
struct Work {
    evidence: Evidence,
    matrix: Matrix,
    technique: &'static str,
    expected: Vec<usize>,
    rounds: usize,
}

impl Work {
    fn new(subject: &Subject, level: Level) -> Result<Self> {
        let evidence = subject.latest_release().evidence().clone();
        let matrix =
            evidence.coverage(level).context("the subject lacks the coverage")?.matrix().clone();
        let (expected, rounds) =
            textbook(&matrix, evidence.costs(), &Order::original(matrix.rows()));
        let technique = if level == Level::Branch { "br-addtl" } else { "st-addtl" };
        Ok(Self { evidence, matrix, technique, expected, rounds })
    }

    fn prio(&self) -> Result<f64> {
        let technique = technique(self.technique).context("no such technique")?;
        let (order, seconds) = timed(|| technique.order(&self.evidence, 0));
        ensure!(*order? == self.expected, "prio's order is not the textbook's");
        Ok(seconds)
    }

    fn pairs(&self) -> usize {
        (0..self.matrix.rows()).map(|test| self.matrix.row_count(test)).sum()
    }

    /// The medians of prio, of the peer, and of the peer's time less that of its restarts.
    fn beside_submodlib(&self, repeats: usize, python: &Path, scratch: &Path) -> Result<[f64; 3]> {
        #[derive(Deserialize)]
        struct Answer {
            order: Vec<usize>,
            seconds: f64,
            greedy_seconds: f64,
        }
        let rows: Vec<Vec<usize>> =
            (0..self.matrix.rows()).map(|test| self.matrix.row(test).collect()).collect();
        let (input, costs) = (scratch.join("suite.json"), &**self.evidence.costs());
        let suite =
            format!(r#"{{"rows": {}, "costs": {}}}"#, serde_json::to_string(&rows)?, json!(costs));
        fs::write(&input, suite)?;
        let greedy_alone = std::cell::Cell::new(0.0);
        let mut peer = || {
            let script = include_str!("submodlib_order.py");
            let stdout = workspace::stdout(Command::new(python).args(["-c", script]).arg(&input))?;
            let answer: Answer = serde_json::from_str(&stdout)?;
            // It breaks ties in its own way.
            let ties = Order::new(answer.order, rows.len())?;
            ensure!(
                ties.len() == rows.len() && textbook(&self.matrix, costs, &ties).0 == *ties,
                "submodlib's order is not the textbook's"
            );
            greedy_alone.set(answer.greedy_seconds);
            Ok(answer.seconds)
        };
        alternate(repeats, [&mut || self.prio(), &mut peer, &mut || Ok(greedy_alone.get())])
    }
}

/// The plain lazy greedy on unweighted elements, and how many rounds it takes. A tie goes to the test
/// that is earlier in `ties`.
fn textbook(matrix: &Matrix, costs: &[f64], ties: &Order) -> (Vec<usize>, usize) {
    let (matrix, costs) =
        (matrix.select_rows(ties), Vec::from_iter(ties.iter().map(|&test| costs[test])));
    let (mut left, empty): (Vec<usize>, Vec<usize>) =
        (0..costs.len()).partition(|&test| matrix.row_count(test) > 0);
    let (mut order, mut rounds) = (Vec::new(), 0);
    while !left.is_empty() {
        rounds += 1;
        let mut covered = vec![0_u64; matrix.columns().div_ceil(64)];
        let mut heap: BinaryHeap<_> =
            left.drain(..).map(|test| (u64::MAX, Reverse(test))).collect();
        while let Some((stale, Reverse(test))) = heap.pop() {
            let gain: u32 =
                matrix.words(test).map(|(word, bits)| (bits & !covered[word]).count_ones()).sum();
            match (f64::from(gain) / costs[test]).to_bits() {
                0 => left.push(test),
                fresh if fresh < stale => heap.push((fresh, Reverse(test))),
                _ => {
                    matrix.words(test).for_each(|(word, bits)| covered[word] |= bits);
                    order.push(test);
                }
            }
        }
    }
    (order.iter().chain(&empty).map(|&place| ties[place]).collect(), rounds)
}

pub fn against_one_pass() -> Result<()> {
    for (name, shape, bound) in
        [("the large subject", LARGE, 10.0), ("the subject with wide tests", MANY_ROUNDS, 35.0)]
    {
        let work = Work::new(&generated::subject(shape)?, Level::Statement)?;
        let (matrix, weights) = (&work.matrix, black_box(vec![1_u64; work.matrix.columns()]));
        let mut pass = || {
            let weigh = |test| matrix.row(test).map(|element| weights[element]).sum::<u64>();
            let (total, seconds) = timed(|| (0..matrix.rows()).map(weigh).sum::<u64>());
            ensure!(total == work.pairs() as u64, "the pass missed some pairs");
            Ok(seconds)
        };
        let [prio, pass] = alternate(7, [&mut || work.prio(), &mut pass])?;
        let name = format!(
            "`st-addtl` on {name} ({:.1} million pairs, {} rounds)",
            work.pairs() as f64 / 1e6,
            work.rounds
        );
        row(
            &name,
            &format!("{}; one weighted pass {}", show(prio), show(pass)),
            prio / pass,
            "×",
            Target::AtMost(bound),
        );
    }
    Ok(())
}

pub fn against_submodlib(python: &Path, subjects: &Path, scratch: &Path) -> Result<()> {
    let compare = |name: &str, work: &Work, repeats, target| -> Result<f64> {
        let [prio, peer, alone] = work.beside_submodlib(repeats, python, scratch)?;
        let measured = format!(
            "{}; {SUBMODLIB} {}, of which choosing {}",
            show(prio),
            show(peer),
            show(alone)
        );
        row(&format!("`{}` on {name}", work.technique), &measured, peer / prio, "×", target);
        Ok(peer / prio)
    };
    if subjects.is_dir() {
        let mut product = 1.0;
        for (name, level) in
            [("flex", Level::Branch), ("grep", Level::Statement), ("math", Level::Statement)]
        {
            let work = Work::new(&prio_formats::read_subject(subjects.join(name))?.value, level)?;
            product *= compare(&format!("`{name}`"), &work, 3, Target::None)?;
        }
        row("The geometric mean of those three", "", product.cbrt(), "×", Target::AtLeast(30.0));
    } else {
        eprintln!("skipped the real subjects: {} is not here", subjects.display());
    }
    let work = Work::new(&generated::subject(LARGE)?, Level::Statement)?;
    compare("the large subject", &work, 1, Target::AtLeast(100.0)).map(drop)
}
