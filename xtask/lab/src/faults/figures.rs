//! The table of `cargo xtask faults`.

use std::collections::BTreeMap;

use super::kinds::Fault;
use crate::trial::{Catch, Seen, Tool, mean, percent};

/// A fault that the whole suite catches.
pub(super) struct Caught {
    pub(super) fault: Fault,
    pub(super) plain: Seen,
    /// A run of each tool.
    pub(super) selected: Vec<Seen>,
}

/// Prints the table and each test that prio left out, and gives the number of faults that it missed.
pub(super) fn report(tools: &[Tool], caught: &[Caught], usual: &Seen) -> usize {
    let mut kinds: BTreeMap<_, usize> = BTreeMap::new();
    let mut plain = Row::default();
    for one in caught {
        *kinds.entry(one.fault.kind).or_default() += 1;
        plain.add(&one.plain, &one.plain, usual);
    }
    println!("By kind: {kinds:?}\n");
    println!(
        "| Tool | Green | Broken tests kept | Test time selected | Time to the first, of the plain run's | Wall time |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    plain.print("plain", &plain);

    let mut of_prio = Row::default();
    for (at, tool) in tools.iter().enumerate() {
        let mut row = Row::default();
        for one in caught {
            row.add(&one.selected[at], &one.plain, usual);
        }
        row.print(tool.name(), &plain);
        if *tool == Tool::Prio {
            of_prio = row;
        }
    }
    for (Caught { fault, .. }, catch) in caught.iter().zip(&of_prio.catches) {
        if catch.kept < catch.broken || !catch.is_red {
            let color = if catch.is_red { "red" } else { "green" };
            println!(
                "prio is {color}, and keeps {} of {}: {:?} at {}:{}",
                catch.kept, catch.broken, fault.kind, fault.path, fault.line
            );
        }
    }
    of_prio.green()
}

/// One tool over all faults.
#[derive(Default)]
struct Row {
    catches: Vec<Catch>,
    wall_times: Vec<f64>,
}

impl Row {
    fn add(&mut self, run: &Seen, plain: &Seen, usual: &Seen) {
        self.catches.push(run.against(plain, usual));
        self.wall_times.push(run.wall);
    }

    fn green(&self) -> usize {
        self.catches.iter().filter(|catch| !catch.is_red).count()
    }

    fn seconds_to_first(&self) -> f64 {
        self.catches.iter().map(|catch| catch.seconds).sum()
    }

    fn print(&self, name: &str, plain: &Self) {
        let shares = Vec::from_iter(self.catches.iter().map(|catch| catch.share));
        println!(
            "| {name} | {} | {} of {} | {} | {} | {:.1} s |",
            self.green(),
            self.catches.iter().map(|catch| catch.kept).sum::<usize>(),
            self.catches.iter().map(|catch| catch.broken).sum::<usize>(),
            percent(mean(&shares)),
            percent(self.seconds_to_first() / plain.seconds_to_first()),
            mean(&self.wall_times),
        );
    }
}
