//! The tables of `cargo xtask commits`.

use super::commit::{Commit, Selected};
use crate::trial::{Seen, Tool, mean, percent};

/// Prints the tables, and gives what prio missed.
pub(super) fn report(
    name: &str,
    commits: &[Commit],
    selections: &[(Tool, Vec<Selected>)],
) -> Vec<String> {
    print_commits(commits, selections);
    println!(
        "\n{name}: {} tests, {} commits, {} of them to code, {} real regressions, and {} more that hang or stop the tests from being collected.\n",
        commits.last().map_or(0, |commit| commit.usual.ran.len()),
        commits.len(),
        commits.iter().filter(|commit| !commit.code.is_empty()).count(),
        commits.iter().filter_map(Commit::regression).count(),
        commits.iter().flat_map(|commit| &commit.taken_back).filter(|run| !run.is_whole()).count(),
    );
    println!(
        "| Tool | Tests selected | Their time | On commits to code | Wall time | Failures left out \
         | Green on regressions | Broken tests kept | Time to the first, of the plain run's |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut plain = Row::default();
    for commit in commits {
        plain.add(commit, &commit.usual, commit.regression());
    }
    plain.print("plain", &plain);

    let mut misses = Vec::new();
    for (tool, runs) in selections {
        let mut row = Row::default();
        for (commit, run) in commits.iter().zip(runs) {
            row.add(commit, &run.on_commit, run.on_regression.as_ref());
        }
        row.print(tool.name(), &plain);
        if *tool == Tool::Prio {
            misses.extend([row.left_out, row.green].concat());
        }
    }
    misses
}

fn print_commits(commits: &[Commit], selections: &[(Tool, Vec<Selected>)]) {
    println!("| Commit | Changes code | Tests broken without it | Test time selected |");
    println!("|---|---|--:|---|");
    for (at, commit) in commits.iter().enumerate() {
        let mut shares = Vec::new();
        for (tool, runs) in selections {
            let share = runs[at].on_commit.share_of(&commit.usual);
            shares.push(format!("{} {}", tool.name(), percent(share)));
        }
        let changes_code = if commit.code.is_empty() { "" } else { "yes" };
        let broken = match commit.regression() {
            Some(run) => run.broken_since(&commit.usual).len().to_string(),
            None => String::new(),
        };
        println!("| {:.8} | {changes_code} | {broken} | {} |", commit.id, shares.join(", "));
    }
}

/// One tool over all commits.
#[derive(Default)]
struct Row {
    shares_of_tests: Vec<f64>,
    shares_of_time: Vec<f64>,
    shares_of_time_on_code: Vec<f64>,
    wall_times: Vec<f64>,
    /// The tests that fail on a commit, and did not run.
    left_out: Vec<String>,
    /// The regressions that passed.
    green: Vec<String>,
    broken: usize,
    kept: usize,
    seconds_to_first: f64,
}

impl Row {
    fn add(&mut self, commit: &Commit, on_commit: &Seen, on_regression: Option<&Seen>) {
        let usual = &commit.usual;
        self.shares_of_tests.push(on_commit.ran.len() as f64 / usual.ran.len() as f64);
        self.shares_of_time.push(on_commit.share_of(usual));
        if !commit.code.is_empty() {
            self.shares_of_time_on_code.push(on_commit.share_of(usual));
        }
        self.wall_times.push(on_commit.wall);
        for test in &usual.failed {
            if on_commit.ran.iter().all(|(ran, _)| ran != test) {
                self.left_out.push(format!("{test} at {:.8}", commit.id));
            }
        }

        let Some((run, faulty)) = on_regression.zip(commit.regression()) else { return };
        let catch = run.against(faulty, usual);
        if !catch.is_red {
            self.green.push(format!("the regression of {:.8}", commit.id));
        }
        self.broken += catch.broken;
        self.kept += catch.kept;
        self.seconds_to_first += catch.seconds;
    }

    fn print(&self, name: &str, plain: &Self) {
        println!(
            "| {name} | {} | {} | {} | {:.1} s | {} | {} | {} of {} | {} |",
            percent(mean(&self.shares_of_tests)),
            percent(mean(&self.shares_of_time)),
            percent(mean(&self.shares_of_time_on_code)),
            mean(&self.wall_times),
            self.left_out.len(),
            self.green.len(),
            self.kept,
            self.broken,
            percent(self.seconds_to_first / plain.seconds_to_first),
        );
    }
}
