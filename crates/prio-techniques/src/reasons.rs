//! Plain words for why a test stands where it does.

use prio_core::{Evidence, TrackRecord};

use crate::Technique;
use crate::words::{about_seconds, counted};

/// Why `technique` places each test where it does, and what the test costs, such as "failed in the
/// last run; takes about 4 ms". The list goes by the suite's order.
pub fn reasons(technique: &dyn Technique, evidence: &Evidence) -> Vec<String> {
    let cost =
        |test: usize| match evidence.track_records().map(|records| records[test].usual_cost()) {
            None => format!("costs {}", evidence.costs()[test]),
            Some(Some(_)) => format!("takes about {}", about_seconds(evidence.costs()[test])),
            Some(None) => format!("is assumed to take {}", about_seconds(evidence.costs()[test])),
        };
    let reasons = technique.reasons(evidence).into_iter().zip(0..evidence.test_count());
    reasons.map(|(reason, test)| format!("{reason}; {}", cost(test))).collect()
}

pub(crate) fn past(record: &TrackRecord) -> String {
    match (record.runs(), record.runs_since_failure()) {
        (0, _) => "has no recorded run".into(),
        (runs, None) => format!("has not failed in {}", counted(runs, "run")),
        (_, Some(0)) => "failed in the last run".into(),
        (_, Some(since)) => format!("failed {} runs ago", since + 1),
    }
}
