use super::planted::{PRIVATE, Planted, TRACKED};
use crate::suites::cargo_package;

const RUST: &str = r##"#![doc = "WORD"]
#![allow(unused)]
/// WORD
const PLAIN: &str = "WORD.WORD";
static RAW: (&str, &[u8], u64) = (r#"WORD{WORD}"#, b"WORD", NUMBER);
macro_rules! nothing { ($($any:tt)*) => { /* WORD */ } }
nothing!["WORD"];
nothing![NUMBER];
nothing! /* WORD */ { "WORD" }
extern "C" { #[link_name = "WORD"] fn elsewhere(); }
struct Sized<const N: u64>;
impl Sized<NUMBER> { fn one() {} }
impl Sized<{ "WORD".len() as u64 }> { fn two() {} }
impl Default for Sized</* WORD */ 1> { fn default() -> Self { Self } }
#[deprecated = "WORD"]
fn never() -> Option<&'static str> { option_env!("WORD") }
pub fn planted() -> String {
    // "WORD"
    format!("WORD {PLAIN} {}", "WORD")
}
"##;

#[test]
#[ignore = "needs nextest 0.9.116"]
fn no_private_token_of_a_cargo_package_is_kept_and_traces_have_none() {
    let planted = Planted::new(cargo_package());
    let mut lib = String::new();
    for name in ["tracked", "ignored", "untracked"] {
        lib += &format!("mod {name};\n#[test]\nfn is_{name}() {{ {name}::planted(); }}\n");
    }
    planted.project.write("src/lib.rs", lib);
    planted.write_modules("src/*.rs", RUST);
    planted.exercise(&["--coverage"], &["src/tracked.rs", "src/ignored.rs", "src/untracked.rs"]);
    planted.assert_lacks(&PRIVATE);
    assert!(is_in_traces(&planted, &["planted"]));
    assert!(!is_in_traces(&planted, &TRACKED));
}

/// Traces are the only part of a report that is encoded.
fn is_in_traces(planted: &Planted, starts: &[&str]) -> bool {
    planted.found(starts).iter().any(|found| found.contains("decoded"))
}
