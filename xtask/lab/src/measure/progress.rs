//! A bar on a terminal, and a line for each piece of work elsewhere.

use std::fmt::Display;

use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(releases: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} releases, {elapsed}  {msg}");
        Self(ProgressBar::new(releases as u64).with_style(style.expect("the template is valid")))
    }

    pub fn show(&self, version: &str, work: impl Display) {
        if self.0.is_hidden() {
            eprintln!("{version}: {work}");
        } else {
            self.0.set_message(format!("{version}: {work}"));
        }
    }

    pub fn finish_release(&self) {
        self.0.inc(1);
    }

    pub fn finish(&self) {
        self.0.finish_and_clear();
    }
}
