//! Plain words for why a test stands where it does.

use prio_core::{Evidence, TrackRecord};

use crate::Technique;
use crate::words::{about_seconds, counted};

/// Why `technique` places each test where it does, and what the test costs, such as "failed in the
/// last run; takes about 4 ms". The list goes by the suite's order.
pub fn reasons(technique: &dyn Technique, evidence: &Evidence) -> Vec<String> {
    let reasons = technique.reasons(evidence).into_iter().zip(0..evidence.test_count());
    reasons.map(|(reason, test)| format!("{reason}; {}", cost_in_words(evidence, test))).collect()
}

fn cost_in_words(evidence: &Evidence, test: usize) -> String {
    let cost = evidence.costs()[test];
    let Some(records) = evidence.track_records() else { return format!("costs {cost}") };
    match records[test].usual_cost() {
        Some(_) => format!("takes about {}", about_seconds(cost)),
        None => format!("is assumed to take {}", about_seconds(cost)),
    }
}

pub(crate) fn past(record: &TrackRecord) -> String {
    match (record.runs(), record.runs_since_failure()) {
        (0, _) => "has no recorded run".into(),
        (runs, None) => format!("has not failed in {}", counted(runs, "run")),
        (_, Some(0)) => "failed in the last run".into(),
        (_, Some(since)) => format!("failed {} runs ago", since + 1),
    }
}
