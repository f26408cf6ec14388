//! Times and counts as they stand in a message.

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

/// Such as "1 run" or "3 branches".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = match (count, noun.ends_with("ch")) {
        (1, _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{count} {noun}{plural}")
}
