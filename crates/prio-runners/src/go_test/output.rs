//! Prints the events of `go test -json` as `go test` would have printed them without it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::mem;

use super::arguments::Arguments;
use super::event::{Action, Event};
use super::quiet::{self, OutputLine};

pub(super) struct Printer {
    out: Box<dyn Write>,
    errors: Box<dyn Write>,
    is_json: bool,
    is_verbose: bool,
    /// Without a package's name, Go shows the output of one that passes too.
    is_local: bool,
    /// Each unfinished package's output.
    pending: BTreeMap<String, Vec<OutputLine>>,
}

impl Printer {
    pub(super) fn new(arguments: &Arguments) -> Self {
        Self {
            out: Box::new(io::stdout()),
            errors: Box::new(io::stderr()),
            is_json: arguments.has("json"),
            is_verbose: arguments.has("v"),
            is_local: arguments.packages.is_empty(),
            pending: BTreeMap::new(),
        }
    }

    pub(super) fn silent(arguments: &Arguments) -> Self {
        Self { out: Box::new(io::sink()), errors: Box::new(io::sink()), ..Self::new(arguments) }
    }

    /// Passes `line` on as it is.
    pub(super) fn print_line(&mut self, line: &[u8]) {
        write(&mut self.out, [line, b"\n"].concat());
    }

    /// Prints the `event` that `line` holds, now or at the end of its package.
    pub(super) fn print_event(&mut self, line: &[u8], event: &Event) {
        if self.is_json {
            self.print_line(line);
            return;
        }
        match event.action {
            Action::BuildOutput => write(&mut self.errors, &event.output),
            Action::Output if self.is_verbose && self.is_local => {
                write(&mut self.out, &event.output);
            }
            Action::Output => self.hold(event),
            Action::Pass | Action::Fail | Action::Skip if event.test.is_none() => {
                let lines = self.pending.remove(&event.package).unwrap_or_default();
                self.print_package(lines, event.action);
            }
            _ => {}
        }
    }

    pub(super) fn finish(mut self, code: i32) {
        for lines in mem::take(&mut self.pending).into_values() {
            self.print_package(lines, Action::Fail);
        }
        if code != 0 && !self.is_json && !self.is_local {
            write(&mut self.out, "FAIL\n");
        }
    }

    fn hold(&mut self, event: &Event) {
        let lines = self.pending.entry(event.package.clone()).or_default();
        match lines.last_mut() {
            // A long line comes in several events.
            Some(last) if !last.text.ends_with('\n') => last.text += &event.output,
            _ => lines.push(OutputLine { test: event.test.clone(), text: event.output.clone() }),
        }
    }

    fn print_package(&mut self, lines: Vec<OutputLine>, end: Action) {
        if self.is_verbose {
            let text: String = lines.into_iter().map(|line| line.text).collect();
            write(&mut self.out, text);
        } else if end == Action::Fail || self.is_local {
            write(&mut self.out, quiet::text_of(lines));
        } else if let Some(summary) = lines.last() {
            write(&mut self.out, &summary.text);
        }
    }
}

/// A closed pipe must not end the run, so errors are passed over.
fn write(stream: &mut dyn Write, text: impl AsRef<[u8]>) {
    let _ = stream.write_all(text.as_ref());
}
