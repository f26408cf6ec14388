//! Numbers and names as they stand in a sentence.

use prio_costmodels::Verdict;

/// For a cell whose value is undefined.
pub(crate) const DASH: &str = "–";

/// With commas between thousands and a true minus sign.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let sign =
        if value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) { "−" } else { "" };
    if value.abs() >= 1e12 {
        return format!("{sign}{:.1e}", value.abs());
    }
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{sign}{}{fraction}", groups.collect::<Vec<_>>().join(","))
}

/// With at most three significant digits, or all those of its whole part, such as `0.25` or `1,168`.
pub fn amount(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    let text = number(value, decimals);
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {}", number(count as f64, 0), if count == 1 { noun.into() } else { plural(noun) })
}

pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{}%", number(share * 100.0, 1))
}

/// For a table: with two decimals, or a dash.
pub(crate) fn exact_percent(share: Option<f64>) -> String {
    share.map_or_else(|| DASH.into(), |share| format!("{}%", number(share * 100.0, 2)))
}

/// A difference of two shares.
pub(crate) fn points(difference: f64) -> String {
    format!("{} points", number(difference * 100.0, 2))
}

/// The same as a bare number with its sign, such as `+0.25`.
pub(crate) fn signed_points(difference: f64) -> String {
    let digits = number(difference * 100.0, 2);
    if digits.starts_with('−') || digits == "0.00" { digits } else { format!("+{digits}") }
}

pub(crate) fn p_value(p: f64) -> String {
    format!("p {}{}", if p < 0.001 { "" } else { "= " }, p_cell(p))
}

pub(crate) fn p_cell(p: f64) -> String {
    if p < 0.001 { "< 0.001".into() } else { format!("{p:.3}") }
}

/// The largest unit of which `seconds` holds at least two, with its length.
pub(crate) fn time_unit(seconds: f64) -> (&'static str, f64) {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    units.into_iter().find(|unit| seconds >= 2.0 * unit.1).unwrap_or(("milliseconds", 0.001))
}

pub(crate) fn duration(seconds: f64) -> String {
    let (unit, length) = time_unit(seconds.abs());
    format!("{} {unit}", amount(seconds / length))
}

/// "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// When a technique pays. `what` is the thing that has a price, and `price` words one.
pub fn pays(verdict: Verdict, what: &str, price: impl Fn(f64) -> String) -> String {
    match verdict {
        Verdict::AlwaysPays => format!("pays whatever {what} costs"),
        Verdict::PaysBelow(limit) => format!("pays while {what} costs less than {}", price(limit)),
        Verdict::PaysAbove(limit) => format!("pays once {what} costs more than {}", price(limit)),
        Verdict::NeverPays => "does not pay at any price".into(),
    }
}

/// `text` without the characters that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_never_minus_zero() {
        assert_eq!(number(-1_234_567.891, 1), "−1,234,567.9");
        assert_eq!(number(-0.004, 2), "0.00");
        assert_eq!(
            [0.0, 0.01234, 3.12, 412.6, 1000.0].map(amount),
            ["0", "0.0123", "3.12", "413", "1,000"]
        );
        assert_eq!(
            [0.0042, 90.0, 4_233_600.0].map(duration),
            ["4.2 milliseconds", "90 seconds", "49 days"]
        );
    }
}
