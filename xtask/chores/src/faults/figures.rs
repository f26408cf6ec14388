//! The table of `cargo xtask faults`.

use std::collections::BTreeMap;

use super::Caught;
use crate::trial::{Catch, Seen, Tool, mean, percent};

/// Prints the table and each test that prio left out, and gives the number of faults that it missed.
pub(super) fn report(tools: &[Tool], caught: &[Caught], usual: &Seen) -> usize {
    let mut kinds: BTreeMap<_, usize> = BTreeMap::new();
    caught.iter().for_each(|it| *kinds.entry(it.fault.kind).or_default() += 1);
    println!("By kind: {kinds:?}\n");
    println!(
        "| Tool | Green | Broken tests kept | Test time selected | Time to the first, of the plain run's | Wall time |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let plain: Vec<&Seen> = caught.iter().map(|it| &it.plain).collect();
    let catches = |runs: &[&Seen]| {
        Vec::from_iter(runs.iter().zip(&plain).map(|(it, plain)| it.against(plain, usual)))
    };
    let seconds = |catches: &[Catch]| catches.iter().map(|catch| catch.seconds).sum::<f64>();
    let row = |name: &str, runs: &[&Seen]| {
        let own = catches(runs);
        println!(
            "| {name} | {} | {} of {} | {} | {} | {:.1} s |",
            own.iter().filter(|catch| !catch.is_red).count(),
            own.iter().map(|catch| catch.kept).sum::<usize>(),
            own.iter().map(|catch| catch.broken).sum::<usize>(),
            percent(mean(own.iter().map(|catch| catch.share))),
            percent(seconds(&own) / seconds(&catches(&plain))),
            mean(runs.iter().map(|run| run.wall)),
        );
        own
    };
    row("plain", &plain);
    let mut own = Vec::new();
    for (at, tool) in tools.iter().enumerate() {
        let catches = row(tool.name(), &Vec::from_iter(caught.iter().map(|it| &it.selected[at])));
        own.extend(catches.into_iter().filter(|_| *tool == Tool::Prio));
    }
    for (Caught { fault, .. }, catch) in
        caught.iter().zip(&own).filter(|(_, it)| it.kept < it.broken || !it.is_red)
    {
        let (Catch { kept, broken, is_red, .. }, kind) = (catch, fault.kind);
        let color = if *is_red { "red" } else { "green" };
        println!(
            "prio is {color}, and keeps {kept} of {broken}: {kind:?} at {}:{}",
            fault.path, fault.line
        );
    }
    own.iter().filter(|catch| !catch.is_red).count()
}
