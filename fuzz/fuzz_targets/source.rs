//! A source file's name, its text, and its text after an edit, with a form feed between them.

#![no_main]

use prio_impact::{Context, Observed, Owner, Use};
use prio_source::{Module, difference};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [path, old, new] = prio_fuzz::parts(bytes).map(String::from_utf8_lossy);
    let [before, after] =
        [&old, &new].map(|text| Module::parse_with_statements(&path, text.as_bytes()));
    difference(&before, &after);
    assert_eq!(Module::from_bytes(&after.to_bytes()), Some(after));

    // A test for each line, which enters whatever stands there.
    let mut observed = Observed::default();
    observed.sources.insert(path.to_string());
    for line in 0..=old.lines().count() as u32 {
        observed.uses.push(Use::Enters(path.to_string(), line));
        observed.contexts.push(Context { owner: Owner::Tests, uses: vec![line] });
        observed.tests.insert(line.to_string(), vec![line]);
    }
    let traces = observed.into_traces(&prio_fuzz::tree(&path, &old), &(), None);
    prio_fuzz::select(traces, &prio_fuzz::tree(&path, &new));
});
