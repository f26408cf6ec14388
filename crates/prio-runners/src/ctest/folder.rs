//! The folder that CTest is run from.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

use super::listing::Tests;
use crate::exchange::Exchange;

/// What CTest reads or writes in the build folder, beside the tests.
const SHARED: [&str; 6] = [
    "Testing",
    "CTestCustom.cmake",
    "CTestCustom.ctest",
    "CTestConfiguration.ini",
    "DartConfiguration.tcl",
    "CMakeCache.txt",
];

/// Makes the folder, and gives the flags that have CTest run `order` from it.
pub(super) fn flags(
    exchange: &Exchange,
    build: &Path,
    tests: &Tests,
    order: &[&str],
) -> io::Result<Vec<OsString>> {
    let folder = exchange.file("tests");
    fs::create_dir(&folder)?;
    fs::create_dir_all(build.join("Testing"))?;
    for name in SHARED.iter().filter(|name| build.join(name).exists()) {
        link(&build.join(name), &folder.join(name))?;
    }
    let mut text = format!("subdirs({})\n", quoted(&build.to_string_lossy()));
    for (name, cost) in order.iter().rev().zip(1..) {
        let _ = writeln!(text, "set_tests_properties({} PROPERTIES COST {cost})", quoted(name));
    }
    fs::write(folder.join("CTestTestfile.cmake"), text)?;
    let mut flags = vec!["--test-dir".into(), folder.into()];

    if !tests.are(order) {
        // Its numbers count the tests that the user's filters leave, as the listing does.
        let kept: HashSet<&str> = order.iter().copied().collect();
        let numbers = (1..).zip(&tests.tests).filter(|(_, test)| kept.contains(test.name.as_str()));
        let numbers: String = numbers.map(|(number, _)| format!(",{number}")).collect();
        fs::write(exchange.file("numbers"), format!("0,0,0{numbers}\n"))?;
        flags.extend(["-I".into(), exchange.file("numbers").into()]);
    }
    Ok(flags)
}

/// As a bracket argument, in which nothing is expanded.
fn quoted(text: &str) -> String {
    let fence = "=".repeat(text.matches('=').count() + 1);
    format!("[{fence}[{text}]{fence}]")
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Links take a privilege on Windows, so there CTest's logs are lost.
#[cfg(not(unix))]
fn link(original: &Path, copy: &Path) -> io::Result<()> {
    if original.is_file() { fs::copy(original, copy).map(drop) } else { Ok(()) }
}
