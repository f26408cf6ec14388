//! The events of `nextest run --message-format=libtest-json`.

use serde::Deserialize;

use crate::trial::seen::Seen;

#[derive(Deserialize)]
struct Event {
    event: String,
    /// The events of a whole binary have none.
    name: String,
    #[serde(default)]
    exec_time: f64,
}

pub fn read(stdout: &str) -> Seen {
    let mut seen = Seen::default();
    for line in stdout.lines() {
        let Ok(test) = serde_json::from_str::<Event>(line) else { continue };
        match test.event.as_str() {
            "ok" => seen.ran.push((test.name, test.exec_time)),
            "failed" => {
                seen.failed.insert(test.name.clone());
                seen.ran.push((test.name, test.exec_time));
            }
            _ => {}
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_test_with_a_verdict_has_run() {
        let seen = read(
            r#"{"type":"test","event":"started","name":"a"}
            {"type":"test","event":"ok","name":"a","exec_time":0.5}
            {"type":"test","event":"ignored","name":"b"}
            {"type":"test","event":"failed","name":"c","exec_time":1}
            {"type":"suite","event":"failed","exec_time":2}"#,
        );
        assert_eq!(seen.ran, [("a".into(), 0.5), ("c".into(), 1.0)]);
        assert_eq!(Vec::from_iter(seen.failed), ["c"]);
    }
}
