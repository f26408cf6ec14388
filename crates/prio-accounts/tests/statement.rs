//! Statements of simulated jobs, whose true figures are known.

use prio_accounts::{Account, FirstFailure, Statement, Tests, Times, Trial};
use prio_costmodels::{Price, Prices, Verdict};

const SUITE: usize = 1000;
const START: f64 = 2.0;
const TEST: f64 = 0.1;
/// What the runner takes for each test, outside that test's own time.
const BETWEEN: f64 = 0.02;
const PLAIN: f64 = START + SUITE as f64 * (TEST + BETWEEN);

/// A job that runs so many of the tests, all of which tracing slows by `factor`.
fn job(time: i64, tests: usize, factor: f64) -> Account {
    let some = |count: usize| Tests { count, seconds: count as f64 * TEST * factor };
    Account {
        id: time.to_string(),
        run: time.to_string(),
        time,
        is_traced: factor > 1.0,
        times: Times {
            runner: (START + tests as f64 * (TEST + BETWEEN)) * factor,
            own: 1.0,
            confirming: 0.0,
        },
        ran: some(tests),
        left_out: some(SUITE - tests),
        ..Account::default()
    }
}

fn statement(jobs: Vec<Account>) -> Statement {
    Statement::new(jobs, &Prices::default())
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-3 * expected.abs().max(1.0), "{found} for {expected}");
}

#[test]
fn one_whole_run_without_traces_makes_the_savings_exact() {
    let mut jobs = vec![job(1, SUITE, 1.5), job(2, 100, 1.5), job(3, 0, 1.5), job(4, 400, 1.5)];
    assert!(statement(jobs.clone()).savings.assumes_tracing);

    jobs.push(job(5, SUITE, 1.0));
    let taken: f64 = jobs.iter().map(|job| job.times.total()).sum();
    let savings = statement(jobs).savings;
    assert!(!savings.assumes_tracing);
    assert_close(savings.plain, 5.0 * PLAIN);
    assert_close(savings.net, 5.0 * PLAIN - taken);
    assert_close(savings.net, savings.spared - savings.tracing - savings.confirming - savings.own);
}

#[test]
fn a_job_that_stops_at_a_failure_saves_only_the_wait_for_it() {
    let first_failure = Some(FirstFailure { seconds: 1.0, in_own_order: 31.0 });
    let stopped = Account { stopped_early: true, first_failure, ..job(1, 10, 1.0) };
    assert_close(statement(vec![stopped]).savings.net, 30.0 - 1.0);
}

fn shadow(time: i64, run: usize, failures: usize, missed: usize) -> Account {
    let left_out = Tests { count: 500, seconds: 500.0 * TEST };
    let trial = Trial { is_shadow: true, left_out, failures, missed, ..Trial::default() };
    Account { run: run.to_string(), trials: vec![trial], ..job(time, SUITE, 1.0) }
}

#[test]
fn a_run_is_missed_only_if_no_shard_catches_a_failure() {
    let found = statement(vec![shadow(1, 0, 2, 2), shadow(2, 0, 1, 0), shadow(3, 1, 1, 1)]);
    let limit = &found.limits[0];
    assert_eq!([limit.missed_runs.count, limit.missed_runs.out_of], [1, 2]);
    assert_eq!([limit.missed_failures, limit.failures], [3, 4]);
    assert_eq!(Vec::from_iter(found.misses.iter().map(|miss| miss.would_be_green)), [true, false]);
}

/// Newcombe (Statistics in Medicine 17, 1998) gives both in his Table II.
#[test]
fn the_interval_is_wilsons() {
    for (missed, red, expected) in [(1, 29, [0.0061, 0.1718]), (81, 263, [0.2553, 0.3662])] {
        let jobs = (0..red).map(|run| shadow(run as i64, run, 1, usize::from(run < missed)));
        let interval = statement(jobs.collect()).limits[0].missed_runs.interval.unwrap();
        assert_eq!(interval.map(|end| (end * 1e4).round() / 1e4), expected);
    }
}

#[test]
fn a_selection_pays_while_its_misses_cost_less_than_it_saves() {
    let jobs = Vec::from_iter((0..10).map(|run| shadow(run as i64, run, 1, usize::from(run < 2))));
    let mut prices = Prices::default();
    prices.fault = Price::new(100.0).unwrap();
    let assessment = Statement::new(jobs, &prices).limits[0].assessment;
    // Each run saves 50 seconds, and prio takes one.
    assert_close(assessment.savings(), 10.0 * 49.0 - 2.0 * 100.0);
    assert_eq!(assessment.verdict(), Verdict::PaysBelow(245.0));
}

#[test]
fn an_account_with_a_figure_that_cannot_be_is_not_plausible() {
    assert!(job(1, 10, 1.0).is_plausible());
    assert!(!job(1, 10, -1.0).is_plausible());
    assert!(!job(1, 10, 1e300).is_plausible());
    assert!(!job(i64::MAX, 10, 1.0).is_plausible());
}
