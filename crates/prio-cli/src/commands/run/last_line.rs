//! The line with which `prio run` ends.

use std::env;
use std::path::Path;

use prio_session::{Cut, Doubt, Recorded, Shadow, Summary, first_and_more, some_names};
use prio_techniques::{Omission, about_seconds, counted};

/// Each cause of leaving a test out. One with no omission was not there to be repeated.
const CAUSES: [(Option<Omission>, &str); 3] = [
    (Some(Omission::NotSelected), "not selected"),
    (Some(Omission::OverBudget), "over the budget"),
    (None, "not in the last run"),
];

/// What ran, what was left out and where the results went. `None` if there is nothing to tell.
pub(super) fn last_line(summary: &Summary) -> Option<String> {
    let finished = counted(summary.finished, "test");
    let mut parts = Vec::new();
    if let Some(cut) = &summary.cut {
        match cut.shard {
            Some(shard) => {
                parts.push(format!("shard {shard} ran {finished}"));
                parts.push(format!("other shards have {}", cut.in_other_shards));
            }
            None => parts.push(format!("ran {finished}")),
        }
        parts.push(omissions(cut));
        if let Some(shadow) = &cut.shadow {
            parts.push(misses(shadow));
            parts.extend(what_direct_would_do(shadow));
        }
        parts.extend(place_of(&summary.recorded).map(|place| format!("recorded in {place}")));
    } else if let Some(place) = place_of(&summary.recorded) {
        parts.push(format!("recorded {finished} in {place}"));
    }
    add_what_confirming_found(summary, &mut parts);
    if may_have_failed_a_threshold(summary) {
        parts.push(
            "no test failed, so if the command checks a coverage threshold, the tests that were left \
             out are the cause: check that on whole runs only"
                .into(),
        );
    }
    if parts.is_empty() { None } else { Some(parts.join("; ")) }
}

fn omissions(cut: &Cut) -> String {
    let verb = if cut.shadow.is_some() { "would have left out" } else { "left out" };
    if cut.left_out.is_empty() {
        return format!("{verb} none");
    }
    let mut causes = Vec::new();
    for (omission, words) in CAUSES {
        let count = cut.left_out.iter().filter(|test| test.omission == omission).count();
        if count > 0 {
            causes.push(format!("{count} {words}"));
        }
    }
    let time = about_seconds(cut.left_out.iter().map(|test| test.cost).sum());
    format!("{verb} {} ({time})", causes.join(" and "))
}

fn misses(Shadow { failures, missed, .. }: &Shadow) -> String {
    if missed.is_empty() {
        return "would have missed no failure".into();
    }
    let failures = counted(*failures, "failure");
    format!("would have missed {} of {failures}: {}", missed.len(), some_names(missed))
}

fn what_direct_would_do(
    Shadow { exposed, exposed_and_failed: missed, .. }: &Shadow,
) -> Option<String> {
    if exposed.is_empty() {
        return None;
    }
    let time = about_seconds(exposed.iter().map(|test| test.cost).sum());
    let mut text = format!("`--select=direct` would have left out {} more ({time})", exposed.len());
    if !missed.is_empty() {
        text += &format!(" and missed {} more: {}", missed.len(), some_names(missed));
    }
    Some(text)
}

fn add_what_confirming_found(summary: &Summary, parts: &mut Vec<String>) {
    if !summary.order_dependent.is_empty() {
        let tests = first_and_more(&summary.order_dependent);
        parts.push(format!("{tests} failed only in prio's order, which later runs will avoid"));
    }
    if !summary.flaky.is_empty() {
        let tests = first_and_more(&summary.flaky);
        parts.push(format!("{tests} failed and then passed, which counts as flaky"));
    }
    match summary.doubt {
        Some(Doubt::NoTestFailed) if summary.code == 0 => parts.push(
            "the first try failed though no test did, as on a coverage threshold: check one on \
             whole runs only"
                .into(),
        ),
        Some(_) if summary.code != 0 => parts.push("it fails in the runner's own order".into()),
        _ => {}
    }
}

/// Whether a part of the suite ran to its end and is red with no failed test, and nothing has
/// checked the whole.
fn may_have_failed_a_threshold(summary: &Summary) -> bool {
    let Some(cut) = &summary.cut else { return false };
    let is_part = cut.shadow.is_none() && (!cut.left_out.is_empty() || cut.in_other_shards > 0);
    let has_ended = summary.finished >= summary.planned;
    is_part && has_ended && summary.code != 0 && !summary.has_failures && summary.doubt.is_none()
}

fn place_of(recorded: &Recorded) -> Option<String> {
    recorded.shared.clone().or_else(|| recorded.file.as_deref().map(from_here))
}

/// `path` from the current folder, if it lies below.
fn from_here(path: &Path) -> String {
    let below = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    below.unwrap_or(path).display().to_string()
}
