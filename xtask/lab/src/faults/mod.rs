//! `cargo xtask faults`: makes blind faults in a repository's newest commit, and sees what a
//! selection makes of each. The edits know no language, and nothing of prio's rules.

mod bench;
mod drawing;
mod environment;
mod fault;
mod figures;
mod hunks;
mod lines;
mod outcome;
mod places;
mod project;
mod search;
mod snapshot;
mod tokens;

use std::collections::VecDeque;
use std::fs;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use self::bench::Bench;
use self::drawing::Candidates;
use self::fault::{Fault, Place};
use self::outcome::{Judged, Outcome, Verdict};
use self::search::{Effect, Search};
use crate::trial::{self, Tool, Trial, hash, percent};

/// Make blind faults in a repository, and compare `prio run --select` with the plain command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask faults ../flask --faults 35 --seed 7 -- /path/to/venv/bin/python -m pytest
  cargo xtask faults ../goldmark --runner go --rival -- go test ./...

After an interruption, the same command goes on where it stopped. Plain runs are not repeated for another prio.")]
pub struct Args {
    /// How many faults on which the plain command is red and the suite still loads
    #[arg(long, value_name = "N", default_value_t = 100)]
    faults: usize,
    /// The same seed gives the same faults
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw only from these places [default: all, in turn]
    #[arg(long, value_enum, value_delimiter = ',')]
    place: Vec<Place>,
    /// Give up a place after so many runs of the suite that find no fault there
    #[arg(long, value_name = "N", default_value_t = 20)]
    patience: usize,
    /// Also run the runner's own rival: pytest-testmon, `jest --findRelatedTests`, `vitest --changed`
    /// or Go's result cache
    #[arg(long)]
    rival: bool,
    /// Leave out `--select=direct`, which saves a run for each fault
    #[arg(long)]
    no_direct: bool,
    /// A shell command to run in the clone after each edit, if the tests need a build
    #[arg(long, value_name = "COMMAND")]
    rebuild: Option<String>,
    #[command(flatten)]
    trial: trial::Args,
}

/// The search of one place.
struct Turn<'a> {
    place: Place,
    search: Search<Candidates<'a>>,
}

pub fn run(args: Args) -> Result<()> {
    let trial = Trial::new("faults", args.trial)?;
    let bench = Bench::new(&trial, &tools(&trial, !args.no_direct, args.rival)?, args.rebuild)?;
    println!(
        "{} at {:.8}, seed {}: {} tests.",
        trial.name,
        trial.tip,
        args.seed,
        bench.usual.ran.len()
    );
    for ready in &bench.tools {
        println!("With no fault, {} runs {}.", ready.tool.name(), percent(ready.idle_share));
    }

    let files = project::files(bench.tracked()?, hunks::of_last_commits(&trial.tree)?);
    let mut places = Place::value_variants().to_vec();
    places.retain(|place| args.place.is_empty() || args.place.contains(place));
    let mut turns = VecDeque::new();
    for &place in &places {
        let search = Search::new(Candidates::new(place, &files, trial.runner, args.seed));
        turns.push_back(Turn { place, search });
    }

    let mut all = Vec::new();
    let mut given_up = Vec::new();
    while all.len() < args.faults
        && let Some(mut turn) = turns.pop_front()
    {
        let Some(judged) = next_fault(&bench, &mut turn, args.patience)? else {
            println!("{}: no more faults found", turn.place.name());
            given_up.push(turn);
            continue;
        };
        report(all.len() + 1, &judged, &bench, &trial)?;
        all.push(judged);
        turns.push_back(turn);
    }

    let mut tallies =
        Vec::from_iter(turns.iter().chain(&given_up).map(|turn| (turn.place, turn.search.tally)));
    tallies.sort_by_key(|(place, _)| *place);
    figures::print_candidates(&tallies);
    figures::print_tools(&all, &places, &bench.tools);
    ensure!(!all.is_empty(), "no fault was found");
    let uncaught =
        all.iter().filter(|judged| judged.outcomes[0].verdict != Verdict::Caught).count();
    ensure!(uncaught == 0, "--select does not catch {uncaught} of {} faults", all.len());
    Ok(())
}

/// `--select` is the first.
fn tools(trial: &Trial, wants_direct: bool, wants_rival: bool) -> Result<Vec<Tool>> {
    let mut tools = vec![Tool::Prio];
    if wants_direct && trial.knows_direct()? {
        tools.push(Tool::Direct);
    }
    if wants_rival {
        tools.push(Tool::rival_on(trial.runner).context("this runner has no rival")?);
    }
    Ok(tools)
}

fn next_fault(bench: &Bench, turn: &mut Turn, patience: usize) -> Result<Option<Judged>> {
    while let Some(batch) = turn.search.next_batch(patience) {
        let mut effect = bench.plain(&batch)?.effect;
        if let ([fault], Effect::Breaks) = (&batch[..], effect) {
            if let Some(judged) = judge(bench, turn.place, fault)? {
                turn.search.note(batch, effect);
                return Ok(Some(judged));
            }
            effect = Effect::Flaky;
        }
        turn.search.note(batch, effect);
    }
    Ok(None)
}

/// `None` if the fault turns out to break nothing for certain.
fn judge(bench: &Bench, place: Place, fault: &Fault) -> Result<Option<Judged>> {
    let mut plain = bench.plain(std::slice::from_ref(fault))?;
    let mut outcomes = bench.outcomes(fault, &plain.broken)?;
    // A test that fails by chance looks like a miss of every tool, so the safest one tells.
    if outcomes[0].is_miss() {
        plain = bench.confirmed(fault, &plain)?;
        if plain.effect != Effect::Breaks {
            return Ok(None);
        }
        outcomes = bench.outcomes(fault, &plain.broken)?;
    }
    Ok(Some(Judged { place, fault: fault.clone(), broken: plain.broken, outcomes }))
}

fn report(number: usize, judged: &Judged, bench: &Bench, trial: &Trial) -> Result<()> {
    figures::print_fault(number, judged, &bench.tools);
    if !judged.outcomes.iter().any(Outcome::is_miss) {
        return Ok(());
    }
    let folder = trial.home.join("misses");
    fs::create_dir_all(&folder)?;
    let file = folder.join(format!("{:016x}.diff", hash(&judged.fault)));
    figures::print_miss(judged, &bench.tools, &bench.diff(&judged.fault)?, &file)
}
