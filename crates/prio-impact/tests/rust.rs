//! What an edit to Rust reaches, given the lines that each test ran.

use prio_impact::{Candidate, DecodeError, Observed, Texts, TraceLevel, Traces, Use, decide};

const PATH: &str = "src/lib.rs";
const LIB: &str = r#"use std::cmp::max as pick;
const BASE: u32 = 2;
const RATE: u32 = double(BASE);
const fn double(n: u32) -> u32 { n * 2 }
#[derive(Default)]
struct Cart { size: u32 }
impl Cart { fn grow(&mut self) { self.size += 1; } }
macro_rules! twice { ($n:expr) => { $n + $n } }
fn price() -> String { format!("{RATE}") }
fn larger() -> u32 { pick(1, twice!(2)) }
#[test] fn prices() { price(); }
#[test] fn picks() { larger(); }
#[test] fn grows() { Cart::default().grow(); }
"#;
const RAN: [(&str, [u32; 2]); 3] = [("prices", [9, 11]), ("picks", [10, 12]), ("grows", [7, 13])];

fn traces() -> Traces {
    let mut observed = Observed { level: TraceLevel::Functions, ..Observed::default() };
    for (test, lines) in RAN {
        observed.add_test(test, lines.map(|line| Use::Enters(PATH.into(), line)));
    }
    observed.into_traces(&Texts::new([(PATH, LIB)]), &(), None)
}

/// The tests that are kept once the file holds `text`.
fn kept(traces: &Traces, text: &str) -> Vec<&'static str> {
    let candidates = RAN.map(|(test, _)| Candidate::passed(test));
    let changes = traces.changes(&Texts::new([(PATH, text)]), None, &());
    let selection = decide(traces, &changes, &()).for_tests(&candidates, &());
    (0..RAN.len()).filter(|&test| selection.keeps(test)).map(|test| RAN[test].0).collect()
}

#[test]
fn each_kind_of_item_reaches_the_tests_that_rest_on_it() {
    let traces = traces();
    for (from, to, expected) in [
        ("fn price", "// Gross.\nfn  price", ""),
        ("+= 1", "+= 2", "grows"),
        ("BASE: u32 = 2", "BASE: u32 = 3", "prices"),
        ("n * 2", "n * 3", "prices"),
        ("cmp::max", "cmp::min", "picks"),
        ("$n + $n", "$n * $n", "picks"),
        ("size: u32", "size: u8", "grows"),
        ("impl Cart", "impl Drop for Cart { fn drop(&mut self) {} }\nimpl Cart", "grows"),
        ("#[test] fn picks", "#[test] #[should_panic] fn picks", "picks"),
        ("fn price()", "fn unused() {}\nfn price()", ""),
        ("fn price()", "fn price(", "prices picks grows"),
    ] {
        assert!(LIB.contains(from));
        assert_eq!(kept(&traces, &LIB.replacen(from, to, 1)).join(" "), expected, "{to}");
    }
}

#[test]
fn traces_that_are_cut_short_or_altered_are_refused_or_still_safe_to_read() {
    let bytes = traces().to_bytes();
    let mut accepted = 0;
    for at in 0..bytes.len() {
        assert!(Traces::from_bytes(&bytes[..at]).is_err());
        let mut altered = bytes.clone();
        altered[at] ^= 0x15;
        if let Ok(traces) = Traces::from_bytes(&altered) {
            // Any verdict will do, but no panic.
            kept(&traces, "");
            accepted += 1;
        }
    }
    assert!(0 < accepted && accepted < bytes.len());
}

#[test]
fn traces_of_another_release_are_told_from_damaged_ones() {
    let mut bytes = traces().to_bytes();
    assert_eq!(Traces::from_bytes(&bytes[..bytes.len() / 2]).err(), Some(DecodeError::Damaged));
    bytes[0] -= 1;
    assert_eq!(Traces::from_bytes(&bytes).err(), Some(DecodeError::OtherRelease));
}
