//! The flags that have CTest leave tests out, beside the user's own filters.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;

use super::line::Line;
use super::listing::Tests;
use crate::CannotControl;
use crate::scratch::Scratch;

pub(super) const REFUSED: &str = "CTest does not take prio's plan beside these flags";

/// The flags with which CTest runs `kept` alone.
pub(super) fn flags(
    line: &Line,
    tests: &Tests,
    kept: &[&str],
    scratch: &Scratch,
) -> Result<Vec<OsString>, CannotControl> {
    if tests.are(kept) {
        return Ok(Vec::new());
    }
    let is_kept: HashSet<&str> = kept.iter().copied().collect();
    for way in [by_name, by_number] {
        let flags = way(line, tests, &is_kept, scratch)?;
        // The user's own flags or preset may be at odds with prio's.
        if line.tests(&flags).is_ok_and(|listed| listed.are(kept)) {
            return Ok(flags);
        }
    }
    Err(CannotControl::particular(REFUSED))
}

/// The flags with which it runs no test and still writes its reports, if there are any.
pub(super) fn flags_for_none(line: &Line) -> Option<Vec<OsString>> {
    let flags = Vec::from(["-R", "^$", "--no-tests=ignore"].map(OsString::from));
    line.tests(&flags).ok()?.are(&[]).then_some(flags)
}

/// This takes CTest 3.29. It also holds if a pre-test command adds tests after the listing.
fn by_name(
    _: &Line,
    tests: &Tests,
    kept: &HashSet<&str>,
    scratch: &Scratch,
) -> Result<Vec<OsString>, CannotControl> {
    let own = tests.own();
    let left_out = own.keys().filter(|name| !kept.contains(*name));
    let text: String = left_out.map(|name| format!("{name}\n")).collect();
    fs::write(scratch.file("left-out"), text)?;
    Ok(vec!["--exclude-from-file".into(), scratch.file("left-out").into()])
}

/// `-I` takes the place of the user's. It counts the tests that the other filters leave, before
/// the fixtures are added.
fn by_number(
    line: &Line,
    _: &Tests,
    kept: &HashSet<&str>,
    scratch: &Scratch,
) -> Result<Vec<OsString>, CannotControl> {
    let counted = line.tests(&["-I", "1,,1", "-FA", ".*"].map(OsString::from))?;
    let numbers = (1..).zip(&counted.tests).filter(|(_, test)| kept.contains(test.name.as_str()));
    let numbers: String = numbers.map(|(number, _)| format!(",{number}")).collect();
    fs::write(scratch.file("numbers"), format!("0,0,0{numbers}\n"))?;
    Ok(vec!["-I".into(), scratch.file("numbers").into()])
}
