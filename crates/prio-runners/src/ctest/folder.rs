//! The folder that CTest is run from to take an order, and what would tell it from the build folder.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use regex::Regex;

use super::arguments::Arguments;
use super::error::Hindrance;
use super::test_entry::TestEntry;
use super::test_list::TestList;
use crate::recipe::text_of;

/// What CTest reads or writes in the build folder, beside the tests.
const LINKED: [&str; 2] = ["Testing", "CMakeCache.txt"];
const CONFIGURATIONS: [&str; 2] = ["CTestConfiguration.ini", "DartConfiguration.tcl"];
pub(super) const TEST_FILE: &str = "CTestTestfile.cmake";
const CUSTOM: &str = "CTestCustom.cmake";

/// The commands of CMake that do the same in any folder.
const PORTABLE: [&str; 11] = [
    "else",
    "elseif",
    "endforeach",
    "endif",
    "foreach",
    "if",
    "list",
    "message",
    "set",
    "string",
    "unset",
];
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*(\w+)\s*\(").expect("it is valid"));
static FOLDER_IN_USE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"_(DIR|DIRECTORY|FILE)\}|\b(EXISTS|IS_DIRECTORY)\b").expect("it is valid")
});

/// Has each pre-test and post-test command run in the build folder.
const IN_BUILD_FOLDER: &str = r#"
foreach(prio_commands CTEST_CUSTOM_PRE_TEST CTEST_CUSTOM_POST_TEST)
  if(NOT "${${prio_commands}}" STREQUAL "")
    list(FILTER ${prio_commands} EXCLUDE REGEX "^$")
    list(TRANSFORM ${prio_commands} PREPEND "/bin/sh \"${CMAKE_CURRENT_LIST_DIR}/in-build.sh\" ")
  endif()
endforeach()
"#;

/// What would work otherwise if CTest ran from another folder than `build`.
pub(super) fn hindrance(arguments: &Arguments, list: &TestList, build: &Path) -> Option<Hindrance> {
    let test_file = text_of(build, TEST_FILE);
    let resource_spec = arguments.resource_spec().or(resource_spec_in(&test_file));
    if resource_spec.is_some_and(|path| Path::new(path).is_relative()) {
        return Some(Hindrance::RelativeResourceSpec);
    }
    if list.tests.iter().filter_map(TestEntry::folder).any(Path::is_relative) {
        return Some(Hindrance::RelativeWorkingDirectory);
    }
    if build.join("CTestCustom.ctest").exists() || !is_portable(&text_of(build, CUSTOM)) {
        return Some(Hindrance::CustomScript);
    }
    None
}

/// The path that `test_file` sets, and the rest of its line.
fn resource_spec_in(test_file: &str) -> Option<&str> {
    test_file.lines().find_map(|line| line.strip_prefix("set(CTEST_RESOURCE_SPEC_FILE \""))
}

/// Whether the script `custom` does the same in any folder.
fn is_portable(custom: &str) -> bool {
    for call in COMMAND.captures_iter(custom) {
        if !PORTABLE.contains(&call[1].to_lowercase().as_str()) {
            return false;
        }
    }
    // Its commands are taken back to the build folder by a shell script.
    let has_commands = custom.contains("_PRE_TEST") || custom.contains("_POST_TEST");
    if has_commands && !cfg!(unix) {
        return false;
    }
    !FOLDER_IN_USE.is_match(custom)
}

/// Makes `folder`, and gives the flags that have CTest start the tests from it in `order`.
pub(super) fn create(folder: &Path, build: &Path, order: &[&str]) -> io::Result<Vec<OsString>> {
    fs::create_dir(folder)?;
    fs::create_dir_all(build.join("Testing"))?;
    for name in LINKED {
        if build.join(name).exists() {
            link(&build.join(name), &folder.join(name))?;
        }
    }
    for name in CONFIGURATIONS {
        if build.join(name).exists() {
            copy_configuration(&build.join(name), &folder.join(name))?;
        }
    }
    if build.join(CUSTOM).exists() {
        include_custom(folder, build)?;
    }
    fs::write(folder.join(TEST_FILE), test_file(build, order))?;
    Ok(vec!["--test-dir".into(), folder.into()])
}

fn copy_configuration(original: &Path, copy: &Path) -> io::Result<()> {
    let text = fs::read_to_string(original)?;
    // Older versions go back to the folder that this names.
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("BuildDirectory:"));
    fs::write(copy, String::from_iter(lines))
}

fn include_custom(folder: &Path, build: &Path) -> io::Result<()> {
    let original = quoted(&build.join(CUSTOM).to_string_lossy());
    fs::write(folder.join(CUSTOM), format!("include({original}){IN_BUILD_FOLDER}"))?;
    let build = build.to_string_lossy().replace('\'', r"'\''");
    fs::write(folder.join("in-build.sh"), format!("cd '{build}' && exec \"$@\"\n"))
}

/// Takes in the tests of `build`, and gives the first of `order` the highest cost.
fn test_file(build: &Path, order: &[&str]) -> String {
    let mut text = format!("subdirs({})\n", quoted(&build.to_string_lossy()));
    for (name, cost) in order.iter().rev().zip(1..) {
        text += &format!("set_tests_properties({} PROPERTIES COST {cost})\n", quoted(name));
    }
    text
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_custom_script_is_portable_unless_it_may_look_at_its_folder() {
        for (script, expected) in [
            ("", true),
            ("IF(WIN32)\n  set(CTEST_CUSTOM_TESTS_IGNORE slow)\nENDIF()", true),
            ("include(other.cmake)", false),
            ("set(LOG ${CMAKE_CURRENT_LIST_DIR}/log)", false),
            ("if(EXISTS data)\nendif()", false),
        ] {
            assert_eq!(is_portable(script), expected, "{script}");
        }
    }
}
