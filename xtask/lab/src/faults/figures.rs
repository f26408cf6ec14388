//! What `cargo xtask faults` prints.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::bench::Ready;
use super::fault::Place;
use super::outcome::{Judged, Outcome, Verdict};
use super::search::Tally;
use crate::trial::{mean, percent};

/// Of a miss's tests, and of its diff. Its file has the rest.
const MOST_TESTS: usize = 5;
const MOST_LINES: usize = 60;

/// One line for each fault.
pub fn print_fault(number: usize, judged: &Judged, tools: &[Ready]) {
    let Judged { place, fault, broken, outcomes } = judged;
    print!("{number}. {}: {fault} breaks {}", place.name(), broken.len());
    for (ready, outcome) in tools.iter().zip(outcomes) {
        print!("; {} {}, runs {}", ready.tool.name(), said(outcome), percent(outcome.share));
    }
    println!();
}

fn said(outcome: &Outcome) -> String {
    let verdict = match outcome.verdict {
        Verdict::Caught => "red",
        Verdict::Green => "GREEN",
        Verdict::Stray => "RED FOR ANOTHER REASON",
    };
    match outcome.left_out.len() {
        0 => verdict.into(),
        count => format!("{verdict}, LEAVES OUT {count}"),
    }
}

/// Prints the start of a miss, and writes the whole to `file`, which `git apply` takes.
pub fn print_miss(judged: &Judged, tools: &[Ready], diff: &str, file: &Path) -> Result<()> {
    let mut whole = format!("{}\n", judged.fault);
    for test in &judged.broken {
        writeln!(whole, "breaks {test}")?;
    }
    for (ready, outcome) in tools.iter().zip(&judged.outcomes) {
        for (number, test) in outcome.left_out.iter().enumerate() {
            let line = format!("{} leaves out {test}", ready.tool.name());
            if number < MOST_TESTS {
                println!("    {line}");
            }
            writeln!(whole, "{line}")?;
        }
    }
    for line in diff.lines().take(MOST_LINES) {
        println!("    {line:.200}");
    }
    println!("    in full: {}", file.display());
    Ok(fs::write(file, format!("{whole}\n{diff}"))?)
}

pub fn print_candidates(tallies: &[(Place, Tally)]) {
    println!("\n| Place | Faults | Harmless | Do not load | Hang | Flaky |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (place, Tally { faults, harmless, unloadable, hung, flaky }) in tallies {
        println!("| {} | {faults} | {harmless} | {unloadable} | {hung} | {flaky} |", place.name());
    }
}

pub fn print_tools(all: &[Judged], places: &[Place], tools: &[Ready]) {
    println!(
        "\n| Tool | Place | Faults | Green | Red for another reason | Leave out a broken test \
         | Broken tests left out | Test time selected |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (at, ready) in tools.iter().enumerate() {
        let mut whole = Row::default();
        for &place in places {
            let mut row = Row::default();
            for judged in all.iter().filter(|judged| judged.place == place) {
                row.add(judged, &judged.outcomes[at]);
                whole.add(judged, &judged.outcomes[at]);
            }
            if !row.shares.is_empty() {
                row.print(ready.tool.name(), place.name());
            }
        }
        whole.print(ready.tool.name(), "**all**");
    }
}

/// One tool over some faults.
#[derive(Default)]
struct Row {
    green: usize,
    stray: usize,
    leaving_out: usize,
    left_out: usize,
    broken: usize,
    shares: Vec<f64>,
}

impl Row {
    fn add(&mut self, judged: &Judged, outcome: &Outcome) {
        self.green += usize::from(outcome.verdict == Verdict::Green);
        self.stray += usize::from(outcome.verdict == Verdict::Stray);
        self.leaving_out += usize::from(!outcome.left_out.is_empty());
        self.left_out += outcome.left_out.len();
        self.broken += judged.broken.len();
        self.shares.push(outcome.share);
    }

    fn print(&self, tool: &str, place: &str) {
        let Self { green, stray, leaving_out, left_out, broken, shares } = self;
        println!(
            "| {tool} | {place} | {} | {green} | {stray} | {leaving_out} | {left_out} of {broken} | {} |",
            shares.len(),
            percent(mean(shares)),
        );
    }
}
