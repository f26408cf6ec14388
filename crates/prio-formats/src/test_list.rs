//! Files with one test id a line.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use prio_core::{Ids, Order};

use crate::error::{printable, quoted};
use crate::input::Input;
use crate::limits::{self, OverLimit, TESTS};
use crate::table::is_named;
use crate::{Error, Result};

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
enum LineError {
    #[error("this is not text; save it as UTF-8")]
    NotText,
    #[error("unknown test {}: the suite does not have it", quoted(.0))]
    UnknownTest(String),
    #[error("the order repeats the test {} of line {first_line}", quoted(.id))]
    Repeated { id: String, first_line: u64 },
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// The distinct tests that a file lists, one a line. Blank lines, and space around an id, are
/// passed over.
pub fn read_test_list(path: impl AsRef<Path>) -> Result<Ids> {
    let mut tests = Ids::new();
    Input::open(path.as_ref())?.into_text(None).each_line(|_, line| {
        if line.contains('\0') {
            return Err(LineError::NotText);
        }
        tests.intern(line.trim());
        Ok(limits::ensure(tests.len(), TESTS, "tests")?)
    })?;
    Ok(tests)
}

/// The order that a file gives to some or all of `tests`, one a line, perhaps under the header
/// `test`. Refuses a file that names no test, one that is not among `tests`, or one twice.
pub fn read_order(path: impl AsRef<Path>, tests: &[&str]) -> Result<Order> {
    let path = path.as_ref();
    // `prio order` spells out control characters. An id as it is goes before such a spelling.
    let spelled = tests.iter().map(|id| printable(id)).zip(0..);
    let numbers: HashMap<Cow<str>, usize> =
        spelled.chain(tests.iter().map(|&id| id.into()).zip(0..)).collect();
    let mut first_lines = vec![None; tests.len()];
    let mut order = Vec::new();
    Input::open(path)?.into_text(None).each_line(|number, line| {
        let id = line.trim();
        let test = match numbers.get(line).or_else(|| numbers.get(id)) {
            Some(&test) => test,
            None if order.is_empty() && id.len() <= 5 && is_named(id, "test") => return Ok(()),
            None => return Err(LineError::UnknownTest(id.into())),
        };
        order.push(test);
        if let Some(first_line) = first_lines[test].replace(number) {
            return Err(LineError::Repeated { id: id.into(), first_line });
        }
        Ok(())
    })?;
    if order.is_empty() {
        return Err(Error::invalid(path, None, "the order names no test"));
    }
    Order::new(order, tests.len()).map_err(|cause| Error::invalid(path, None, cause))
}
