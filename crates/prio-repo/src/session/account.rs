//! What a session has to say once the runner is done.

use std::collections::HashSet;
use std::fmt::Write;

use prio_core::Outcome;
use prio_runners::Ran;
use prio_techniques::{Omission, Shard, about_seconds, counted};

use super::Session;
use super::planning::{Decision, runs_in_some_shard};
use crate::PlannedTest;

/// GitHub drops a summary of over 1 MiB.
const ROWS_IN_A_SUMMARY: usize = 300;
const NAMES_IN_A_LINE: usize = 5;

/// How a session ended.
#[derive(Debug, Default)]
pub struct Account {
    /// The runner's exit code.
    pub code: i32,
    /// What prio could not do, and why.
    pub warnings: Vec<String>,
    /// What else explains the plan, such as what `--catch` rests on.
    pub notes: Vec<String>,
    pub(super) recorded_in: Option<String>,
    pub(super) finished: usize,
    pub(super) cut: Option<Cut>,
}

/// What the limits and the shard took off the run.
#[derive(Debug)]
pub(super) struct Cut {
    left_out: Vec<PlannedTest>,
    shard: Option<(Shard, usize)>,
    /// Under `--shadow`, how many tests failed, and which of them the limits leave out.
    shadow: Option<(usize, Vec<String>)>,
}

impl Account {
    pub(super) fn tally(&mut self, session: &Session, decision: Option<&Decision>, ran: &Ran) {
        self.finished = ran.cases.len();
        let Some(Decision { planned, .. }) = decision else { return };
        self.notes.clone_from(&planned.notes);
        if !(session.is_limited() || session.plan.shard.is_some() || !planned.left_out.is_empty()) {
            return;
        }
        let failed = ran.cases.iter().filter(|case| case.outcome == Outcome::Failed);
        let failed: HashSet<&str> = failed.map(|case| case.id.as_str()).collect();
        let missed =
            planned.left_out.iter().map(|it| &it.test).filter(|it| failed.contains(&***it));
        let elsewhere = planned.other_shards.iter().filter(|test| runs_in_some_shard(test));
        self.cut = Some(Cut {
            left_out: planned.left_out.clone(),
            shard: session.plan.shard.map(|shard| (shard, elsewhere.count())),
            shadow: session.shadow.then(|| (failed.len(), missed.cloned().collect())),
        });
    }

    /// What ran, what was left out and where the results went. `None` if there is nothing to tell.
    pub fn last_line(&self) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(cut) = &self.cut {
            let shard = cut.shard.map(|(shard, _)| format!("shard {shard} ")).unwrap_or_default();
            parts.push(format!("{shard}ran {}", counted(self.finished, "test")));
            parts.extend(cut.shard.map(|(_, others)| format!("other shards have {others}")));
            parts.push(cut.omissions());
            parts.extend(cut.misses());
            parts.extend(self.recorded_in.as_ref().map(|path| format!("recorded in {path}")));
        } else if let Some(path) = &self.recorded_in {
            parts.push(format!("recorded {} in {path}", counted(self.finished, "test")));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// The same as Markdown, with the tests by name. `None` for a plain run with no warning.
    pub fn markdown(&self) -> Option<String> {
        if self.cut.is_none() && self.warnings.is_empty() {
            return None;
        }
        let mut page = String::from("### prio\n\n");
        let warnings = self.warnings.iter().map(|warning| format!("Warning: {warning}"));
        for paragraph in self.last_line().into_iter().chain(self.notes.clone()).chain(warnings) {
            let _ = write!(page, "<p>{}</p>\n\n", as_text(&paragraph));
        }
        let left_out = self.cut.as_ref().map_or(&[][..], |cut| &cut.left_out);
        if !left_out.is_empty() {
            page += "<details><summary>Left out</summary>\n\n| Test | Why |\n|---|---|\n";
            for test in left_out.iter().take(ROWS_IN_A_SUMMARY) {
                let (id, reason) = (as_text(&test.test), as_text(&test.reason));
                let _ = writeln!(page, "| <code>{id}</code> | {reason} |");
            }
            if let more @ 1.. = left_out.len().saturating_sub(ROWS_IN_A_SUMMARY) {
                let _ = writeln!(page, "| and {more} more | |");
            }
            page += "\n</details>\n\n";
        }
        Some(page)
    }
}

impl Cut {
    fn omissions(&self) -> String {
        let verb = if self.shadow.is_some() { "would have left out" } else { "left out" };
        if self.left_out.is_empty() {
            return format!("{verb} none");
        }
        let causes = [
            (Some(Omission::NotSelected), "not selected"),
            (Some(Omission::OverBudget), "over the budget"),
            (None, "not in the last run"),
        ];
        let causes = causes.into_iter().filter_map(|(omission, words)| {
            let tests = self.left_out.iter().filter(|test| test.omission == omission).count();
            (tests > 0).then(|| format!("{tests} {words}"))
        });
        let time = about_seconds(self.left_out.iter().map(|test| test.cost).sum());
        format!("{verb} {} ({time})", causes.collect::<Vec<_>>().join(" and "))
    }

    fn misses(&self) -> Option<String> {
        let (failures, missed) = self.shadow.as_ref()?;
        if missed.is_empty() {
            return Some("would have missed no failure".into());
        }
        let mut names: Vec<_> =
            missed.iter().take(NAMES_IN_A_LINE).map(|it| format!("`{it}`")).collect();
        names.extend((missed.len() > NAMES_IN_A_LINE).then(|| "...".into()));
        let failures = counted(*failures, "failure");
        Some(format!("would have missed {} of {failures}: {}", missed.len(), names.join(", ")))
    }
}

/// `text` with nothing left that Markdown or HTML would act on.
fn as_text(text: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_control() => " ".into(),
        '<' | '>' | '&' | '|' | '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => {
            format!("&#{};", c as u32)
        }
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}
