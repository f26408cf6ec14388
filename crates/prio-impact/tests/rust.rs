//! What an edit to Rust reaches, given the lines that each test ran.

use std::collections::BTreeMap;

use prio_impact::{Context, Fidelity, Graph, Observed, Owner, Texts, Traces, Use, Verdict};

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

fn tree(text: &str) -> Texts {
    Texts::new([(PATH.into(), text.into())])
}

fn traces() -> Traces {
    let mut observed = Observed { fidelity: Fidelity::Functions, ..Observed::default() };
    observed.sources.insert(PATH.into());
    observed.uses =
        RAN.iter().flat_map(|it| it.1).map(|line| Use::Enters(PATH.into(), line)).collect();
    observed.contexts =
        (0..3).map(|it| Context { owner: Owner::Tests, uses: vec![2 * it, 2 * it + 1] }).collect();
    observed.tests =
        BTreeMap::from_iter(RAN.iter().zip(0..).map(|(it, number)| (it.0.into(), vec![number])));
    observed.into_traces(&tree(LIB), &(), None)
}

#[test]
fn each_kind_of_item_reaches_the_tests_that_rest_on_it() {
    let (traces, tests) = (traces(), RAN.map(|it| it.0));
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
        let differences = traces.differences(&tree(&LIB.replacen(from, to, 1)), None, &());
        let impact =
            Graph::new(&traces, &differences).impact(&Vec::from_iter(&differences), &tests, &());
        let reached = tests.iter().zip(impact.verdicts).filter(|it| it.1 != Verdict::Unreached);
        assert_eq!(Vec::from_iter(reached.map(|it| *it.0)).join(" "), expected, "{to}");
    }
}

#[test]
fn traces_that_are_cut_short_or_altered_are_refused_or_still_safe_to_read() {
    let bytes = traces().to_bytes();
    for at in 0..bytes.len() {
        assert!(Traces::from_bytes(&bytes[..at]).is_err());
        let mut altered = bytes.clone();
        altered[at] ^= 0x15;
        if let Ok(traces) = Traces::from_bytes(&altered) {
            let differences = traces.differences(&tree(""), None, &());
            let impact = Graph::new(&traces, &differences).impact(
                &Vec::from_iter(&differences),
                &["picks"],
                &(),
            );
            assert_eq!(impact.verdicts.len(), 1);
        }
    }
}
