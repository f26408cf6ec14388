//! A runner's name, and the listing, log and traces that its process left, with a form feed between
//! them. Whatever is read must be fit to record.

#![no_main]

use prio_core::check_amount;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [name, files @ ..] = prio_fuzz::parts::<4>(bytes);
    let Some(run) = prio_runners::read_for_fuzzing(name, files) else { return };
    for seconds in run.cases.iter().map(|case| case.seconds).chain(run.setups.into_values()) {
        check_amount(seconds).unwrap();
    }
    if let Some(traced) = run.traced {
        let tree = |text| prio_fuzz::tree("app.py", text);
        let traces = traced.observed.into_traces(&tree("def one():\n    return 1\n"), &(), None);
        // Damaged ones are refused when they are next read.
        if let Ok(traces) = prio_impact::Traces::from_bytes(&traces.to_bytes()) {
            prio_fuzz::select(traces, &tree("def one():\n    return 2\n"));
        }
    }
});
