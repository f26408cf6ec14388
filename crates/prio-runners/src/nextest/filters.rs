//! Names as nextest's filtersets. Whatever a name holds, it stays text.

use std::fmt::Write;

use super::listing::Case;

/// A regex of many more names passes the size that nextest compiles.
const NAMES_IN_A_REGEX: usize = 400;

/// Filtersets that together match just `cases`.
pub(super) fn naming(cases: &[&Case]) -> Vec<String> {
    let mut cases = cases.to_vec();
    cases.sort_by_key(|case| case.binary);
    let by_binary = cases.chunk_by(|a, b| a.binary == b.binary);
    let filter = |cases: &[&Case]| {
        let names: Vec<String> = cases.iter().map(|case| literal(case.name)).collect();
        format!("{} & test(/^(?:{})$/)", binary(cases[0].binary), names.join("|"))
    };
    by_binary.flat_map(|cases| cases.chunks(NAMES_IN_A_REGEX)).map(filter).collect()
}

/// Filtersets that match just `kept`, and at least one, as none would match every test.
pub(super) fn covering(kept: &[&Case]) -> Vec<String> {
    if kept.is_empty() { vec!["none()".into()] } else { naming(kept) }
}

fn binary(id: &str) -> String {
    format!("binary_id(/^{}$/)", literal(id))
}

/// A regex for exactly `text`, with no character that a filterset or TOML reads.
fn literal(text: &str) -> String {
    let mut regex = String::new();
    for character in text.chars() {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | ':' => regex.push(character),
            _ => write!(regex, "\\x{{{:x}}}", character as u32).expect("a string takes any write"),
        }
    }
    regex
}
