//! One run of `go test`, from the listing to the traces.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Instant, SystemTime};

use prio_suite::Listing;
use tracing::debug;

use super::arguments::Arguments;
use super::filters::Filters;
use super::listing;
use super::logging::Logs;
use super::order::PackageOrder;
use super::output::Printer;
use super::packages::Packages;
use super::script::Script;
use super::tally::Tally;
use super::traces::{self, GoRun};
use super::work_folder::WorkFolder;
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
    // prio's script takes the place of the user's `-exec`.
    let is_interactive = arguments.starts_a_debugger();
    let mut order = PackageOrder::new(&packages, &listing, schedule.as_ref());
    if request.is_trial {
        arguments.make_trial(scratch.folder());
    } else if leaves_out_all(&order, &listing) && arguments.asks_for_a_report() {
        // Go writes its reports only if it has a package to test.
        order.packages.extend(packages.idlest());
        arguments.set("run", "^$");
    }
    let mut logs = instrument(&order, &packages, &mut arguments, request, &scratch)?;
    if let Some(ran) = process::called_off() {
        return Ok(ran);
    }

    let mut tally = Tally::new(&listing);
    // With no package named, Go would test the current folder's.
    let mut ran = if leaves_out_all(&order, &listing) {
        Ran::default()
    } else {
        test_packages(&order, &packages, &arguments, request, &mut tally, logs.as_mut())?
    };
    let mut suite = tally.finish(&ran);
    suite.is_interactive = is_interactive;
    note_tests_cut_into(&mut suite, &filters);
    suite.share_setups(&listing.tests);
    if request.tracing != Tracing::Never {
        let run = GoRun {
            packages: &packages,
            logs: logs.as_ref(),
            has_overlay: arguments.has("overlay"),
            root: &request.root,
            started,
        };
        suite.traced = traces::of(run, &listing);
    }
    suite.listed = Some((listing, 0));
    ran.suites.push(suite);
    Ok(ran)
}

/// Has the command skip the tests that `order` leaves out, and leave its logs if it is traced.
fn instrument(
    order: &PackageOrder,
    packages: &Packages,
    arguments: &mut Arguments,
    request: &Request,
    scratch: &Scratch,
) -> Result<Option<Logs>, CannotControl> {
    let mut script = Script::default();
    if !order.skipped.is_empty() {
        script.skip(&order.skipped, arguments.value("skip"))?;
    }
    let mut logs = None;
    if request.tracing != Tracing::Never {
        logs = Logs::ask_for(packages, arguments, &mut script, scratch.folder());
    }
    if !script.is_empty() {
        script.install(packages, arguments, &scratch.file("exec.sh"))?;
    }
    Ok(logs)
}

fn leaves_out_all(order: &PackageOrder, listing: &Listing) -> bool {
    order.packages.is_empty() && !listing.tests.is_empty()
}

fn test_packages(
    order: &PackageOrder,
    packages: &Packages,
    arguments: &Arguments,
    request: &Request,
    tally: &mut Tally,
    logs: Option<&mut Logs>,
) -> Result<Ran, CannotControl> {
    let started = Instant::now();
    let mut command = process::command(&arguments.to_run(&order.packages), request);
    let work_folder = logs.as_ref().and_then(|logs| logs.work_folder.as_ref());
    if work_folder.is_some() && WorkFolder::is_named_on_stderr(packages.settings.minor_version()) {
        command.stderr(Stdio::piped());
    }
    let mut running = Running::start(command.stdout(Stdio::piped()))?;
    let stderr = work_folder.zip(running.child.stderr.take());
    let relay = stderr.map(|(folder, stderr)| folder.relay(stderr, request.is_trial));
    let stdout = BufReader::new(running.child.stdout.take().expect("it is piped"));
    let mut printer =
        if request.is_trial { Printer::silent(arguments) } else { Printer::new(arguments) };
    follow(stdout, &mut printer, tally, logs);
    let ran = running.finish();
    if let Some(relay) = relay {
        let _ = relay.join();
    }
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

fn follow(
    events: impl BufRead,
    printer: &mut Printer,
    tally: &mut Tally,
    mut logs: Option<&mut Logs>,
) {
    for line in events.split(b'\n').map_while(Result::ok) {
        if let Ok(event) = serde_json::from_slice(&line) {
            if let Some(logs) = &mut logs {
                if logs.take_own(&event) {
                    continue;
                }
                logs.add(&event);
            }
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
    follow(log, &mut printer, &mut tally, None);
    printer.finish(1);
    Some(tally.finish(&Ran::default()))
}
