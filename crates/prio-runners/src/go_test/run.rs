//! One run of `go test`, from the listing to the traces.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Instant, SystemTime};

use prio_suite::Listing;
use tracing::debug;

use super::arguments::Arguments;
use super::filters::Filters;
use super::order::PackageOrder;
use super::output::Printer;
use super::packages::Packages;
use super::tally::Tally;
use super::{listing, skipping, traces};
use crate::process::{self, Running};
use crate::scratch::Scratch;
use crate::{CannotControl, Planner, Ran, Request, SuiteRun, Tracing};

pub(super) fn run(request: &Request, planner: &mut dyn Planner) -> Result<Ran, CannotControl> {
    let mut arguments = Arguments::parse(&request.command)?;
    let scratch = Scratch::new()?;
    let started = SystemTime::now();
    let packages = Packages::find(&mut arguments, request);
    // Ctrl-C fails a query too, and the command must not then run unchanged.
    if let Some(ran) = process::called_off() {
        return Ok(ran);
    }
    let packages = packages?;
    let filters = Filters::of(&arguments)?;
    let mut listing = listing::of(&packages, &arguments, &filters, &request.root);
    debug!(
        packages = packages.named.len(),
        tests = listing.tests.len(),
        filtered_out = listing.filtered_out.len(),
        "Go listed its tests"
    );

    let schedule = planner.plan(&mut listing);
    // The script that skips tests takes the place of the user's `-exec`.
    let is_interactive = arguments.starts_a_debugger();
    let mut order = PackageOrder::new(&packages, &listing, schedule.as_ref());
    if !order.skipped.is_empty() {
        skipping::install(&order.skipped, &packages, &mut arguments, &scratch.file("skip.sh"))?;
    }
    if request.is_trial {
        arguments.make_trial(scratch.folder());
    } else if leaves_out_all(&order, &listing) && arguments.asks_for_a_report() {
        // Go writes its reports only if it has a package to test.
        order.packages.extend(packages.idlest());
        arguments.set("run", "^$");
    }
    if let Some(ran) = process::called_off() {
        return Ok(ran);
    }

    let mut tally = Tally::new(&listing);
    // With no package named, Go would test the current folder's.
    let mut ran = if leaves_out_all(&order, &listing) {
        Ran::default()
    } else {
        test_packages(&order, &arguments, request, &mut tally)?
    };
    let mut suite = tally.finish(&ran);
    suite.is_interactive = is_interactive;
    note_tests_cut_into(&mut suite, &filters);
    suite.share_setups(&listing.tests);
    if request.tracing != Tracing::Never {
        suite.traced = traces::of(&packages, &listing, &request.root, started);
    }
    suite.listed = Some((listing, 0));
    ran.suites.push(suite);
    Ok(ran)
}

fn leaves_out_all(order: &PackageOrder, listing: &Listing) -> bool {
    order.packages.is_empty() && !listing.tests.is_empty()
}

fn test_packages(
    order: &PackageOrder,
    arguments: &Arguments,
    request: &Request,
    tally: &mut Tally,
) -> Result<Ran, CannotControl> {
    let started = Instant::now();
    let mut command = process::command(&arguments.to_run(&order.packages), request);
    let mut running = Running::start(command.stdout(Stdio::piped()))?;
    let stdout = BufReader::new(running.child.stdout.take().expect("it is piped"));
    let mut printer =
        if request.is_trial { Printer::silent(arguments) } else { Printer::new(arguments) };
    follow(stdout, &mut printer, tally);
    let ran = running.finish();
    printer.finish(ran.code);
    debug!(
        packages = order.packages.len(),
        in_part = order.skipped.len(),
        code = ran.code,
        elapsed = ?started.elapsed(),
        "Go ran its tests"
    );
    Ok(ran)
}

fn follow(events: impl BufRead, printer: &mut Printer, tally: &mut Tally) {
    for line in events.split(b'\n').map_while(Result::ok) {
        if let Ok(event) = serde_json::from_slice(&line) {
            printer.print_event(&line, &event);
            tally.add(&event);
        } else {
            printer.print_line(&line);
            tally.add_plain(&String::from_utf8_lossy(&line));
        }
    }
}

fn note_tests_cut_into(suite: &mut SuiteRun, filters: &Filters) {
    for case in &suite.cases {
        if let Some((_, test)) = case.id.rsplit_once(' ')
            && filters.cut_into(test)
        {
            suite.ran_in_part.insert(case.id.clone());
        }
    }
}

/// Its listing is a line of arguments, and then an id on each line.
#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing([listing, log, _]: [&[u8]; 3]) -> Option<SuiteRun> {
    let (line, ids) = str::from_utf8(listing).ok()?.split_once('\n')?;
    let arguments = Arguments::of_line(line).ok()?;
    let listing = Listing::of(ids.lines().map(prio_suite::TestId::new));
    let mut tally = Tally::new(&listing);
    let mut printer = Printer::silent(&arguments);
    follow(log, &mut printer, &mut tally);
    printer.finish(1);
    Some(tally.finish(&Ran::default()))
}
