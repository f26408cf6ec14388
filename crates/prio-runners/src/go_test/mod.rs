//! `go test`. prio lists the packages with `go list`, names them in its order, and reads the results
//! from `-json`, which it turns back into the output that the user asked for.

mod arguments;
mod events;
mod failures;
mod filters;
mod listing;
mod output;
mod skipping;
mod traces;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::SystemTime;

use self::arguments::Arguments;
use self::events::Tally;
use self::filters::Filters;
use self::listing::Packages;
use self::output::Printer;
use crate::process::{self, Running};
use crate::scratch::Scratch;
use crate::{
    Advice, CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner,
    Toolchain, Tracing,
};

const DESCRIPTION: Description = Description {
    name: "go-test",
    commands: Commands { programs: &["go"], verb: Some("test"), ..Commands::DEFAULT },
    control: Control::Arguments,
    advice: Advice { how_to_trace: Some("each run leaves them"), ..Advice::DEFAULT },
    ..Description::DEFAULT
};

pub(crate) struct GoTest;

impl Runner for GoTest {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        let mut toolchain = Toolchain::image("golang:1");
        toolchain.action = Some(("actions/setup-go@v5", "go-version", "stable".into()));
        folder.join("go.mod").is_file().then(|| Recipe {
            toolchain,
            install: vec!["go mod download".into()],
            command: "go test ./...".into(),
            tracing_flags: Some("--shadow"),
        })
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        let mut arguments =
            Arguments::parse(&request.command).map_err(CannotControl::particular)?;
        let (scratch, started) = (Scratch::new()?, SystemTime::now());
        let packages = Packages::find(&mut arguments, request);
        if let Some(ran) = process::called_off() {
            return Ok(ran);
        }
        let packages = packages?;
        let filters = Filters::of(&arguments)?;
        let mut listing = packages.listing(&arguments, &filters, &request.root);
        let schedule = planner.plan(&mut listing);
        let is_interactive = arguments.starts_a_debugger();
        let (mut order, skipped) = packages.divide(&listing, schedule.as_ref());
        if !skipped.is_empty() {
            skipping::install(&skipped, &packages, &mut arguments, &scratch.file("skip.sh"))?;
        }
        if request.is_trial {
            arguments.make_trial(scratch.folder());
        } else if order.is_empty() && arguments.asks_for_a_report() && !listing.tests.is_empty() {
            // Go writes its reports only if it has a package to test.
            order.extend(packages.idlest());
            arguments.set("run", "^$");
        }

        let mut tally = Tally::new(&listing);
        let mut ran = match process::called_off() {
            Some(ran) => return Ok(ran),
            // With no package named, it would test the current folder's.
            None if order.is_empty() && !listing.tests.is_empty() => Ran::default(),
            None => run(&order, &arguments, request, &mut tally)?,
        };
        let mut suite = tally.finish(&ran);
        suite.is_interactive = is_interactive;
        for case in &suite.cases {
            if case.id.rsplit_once(' ').is_some_and(|(_, test)| filters.cut_into(test)) {
                suite.ran_in_part.insert(case.id.clone());
            }
        }
        suite.share_setups(&listing.tests);
        if request.tracing != Tracing::Never {
            suite.traced = traces::of(&packages, &listing, &request.root, started);
        }
        suite.listed = Some((listing, 0));
        ran.suites.push(suite);
        Ok(ran)
    }
}

/// Its listing is a line of arguments, and then an id on each line.
#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing([listing, log, _]: [&[u8]; 3]) -> Option<crate::SuiteRun> {
    let (line, ids) = str::from_utf8(listing).ok()?.split_once('\n')?;
    let arguments = Arguments::parse(&Vec::from_iter(line.split(' ').map(Into::into))).ok()?;
    let listing = prio_suite::Listing::of(ids.lines().map(prio_suite::TestId::new));
    let (mut tally, mut printer) = (Tally::new(&listing), Printer::silent(&arguments));
    follow(log, &mut printer, &mut tally);
    printer.finish(1);
    Some(tally.finish(&Ran::default()))
}

fn run(
    packages: &[&str],
    arguments: &Arguments,
    request: &Request,
    tally: &mut Tally,
) -> Result<Ran, CannotControl> {
    let mut command = process::command(&arguments.to_run(packages), request);
    let mut running = Running::start(command.stdout(Stdio::piped()))?;
    let stdout = BufReader::new(running.child.stdout.take().expect("it is piped"));
    let mut printer =
        if request.is_trial { Printer::silent(arguments) } else { Printer::new(arguments) };
    follow(stdout, &mut printer, tally);
    let ran = running.finish();
    printer.finish(ran.code);
    Ok(ran)
}

fn follow(events: impl BufRead, printer: &mut Printer, tally: &mut Tally) {
    for line in events.split(b'\n').map_while(Result::ok) {
        let event = serde_json::from_slice(&line).ok();
        printer.print(&line, event.as_ref());
        match event {
            Some(event) => tally.add(event),
            None => tally.add_plain(&String::from_utf8_lossy(&line)),
        }
    }
}
