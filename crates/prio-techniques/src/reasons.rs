//! Plain words for why a test stands where it does.

use prio_core::{Evidence, TrackRecord};

use crate::Technique;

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

/// A time in the unit that suits it, such as "4 ms", "2.5 s" or "12 min".
pub fn about_seconds(seconds: f64) -> String {
    let (amount, unit) = match seconds.abs() {
        ..0.9995 => return format!("{:.0} ms", seconds * 1000.0),
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        _ => (seconds / 3600.0, "h"),
    };
    format!("{amount:.*} {unit}", usize::from(amount.abs() < 9.95))
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    let plural = match (count, noun.ends_with("ch")) {
        (1, _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{count} {noun}{plural}")
}

pub(crate) fn past(record: &TrackRecord) -> String {
    match (record.runs(), record.runs_since_failure()) {
        (0, _) => "has no recorded run".into(),
        (runs, None) => format!("has not failed in {}", counted(runs, "run")),
        (_, Some(0)) => "failed in the last run".into(),
        (_, Some(since)) => format!("failed {} runs ago", since + 1),
    }
}
