//! The flags that have CTest leave tests out, beside the user's own filters.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;

use super::error::CTestError;
use super::query::Query;
use super::test_list::TestList;
use crate::CannotControl;
use crate::scratch::Scratch;

/// The flags with which CTest runs `kept` alone.
pub(super) fn flags(
    query: Query,
    list: &TestList,
    kept: &[&str],
    scratch: &Scratch,
) -> Result<Vec<OsString>, CannotControl> {
    if list.has_exactly(kept) {
        return Ok(Vec::new());
    }
    let kept_set: HashSet<&str> = kept.iter().copied().collect();
    let flags = by_name(list, &kept_set, scratch)?;
    if selects(query, &flags, kept) {
        return Ok(flags);
    }
    let flags = by_number(query, &kept_set, scratch)?;
    if selects(query, &flags, kept) {
        return Ok(flags);
    }
    Err(CTestError::PlanRefused.into())
}

/// The flags with which it runs no test and still writes its reports.
pub(super) fn flags_for_none(query: Query) -> Result<Vec<OsString>, CTestError> {
    let flags = Vec::from(["-R", "^$", "--no-tests=ignore"].map(OsString::from));
    if selects(query, &flags, &[]) { Ok(flags) } else { Err(CTestError::PlanRefused) }
}

/// The user's own flags or preset may be at odds with prio's, so CTest is asked.
fn selects(query: Query, flags: &[OsString], kept: &[&str]) -> bool {
    query.tests(flags).is_ok_and(|list| list.has_exactly(kept))
}

/// This takes CTest 3.29. It also holds if a pre-test command adds tests after the listing.
fn by_name(list: &TestList, kept: &HashSet<&str>, scratch: &Scratch) -> io::Result<Vec<OsString>> {
    let mut left_out = String::new();
    for name in list.plannable().into_keys() {
        if !kept.contains(name) {
            left_out += &format!("{name}\n");
        }
    }
    scratch.write("left-out", left_out)?;
    Ok(vec!["--exclude-from-file".into(), scratch.file("left-out").into()])
}

/// `-I` takes the place of the user's. It counts the tests that the other filters leave, before
/// the fixtures are added.
fn by_number(
    query: Query,
    kept: &HashSet<&str>,
    scratch: &Scratch,
) -> Result<Vec<OsString>, CannotControl> {
    let counted = query.tests(&["-I", "1,,1", "-FA", ".*"].map(OsString::from))?;
    // The start, end and stride of a range that holds no test, and then single numbers.
    let mut numbers = String::from("0,0,0");
    for (test, number) in counted.tests.iter().zip(1..) {
        if kept.contains(test.name.as_str()) {
            numbers += &format!(",{number}");
        }
    }
    scratch.write("numbers", numbers + "\n")?;
    Ok(vec!["-I".into(), scratch.file("numbers").into()])
}
