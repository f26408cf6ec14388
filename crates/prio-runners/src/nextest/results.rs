//! nextest's JUnit report, under the listed ids.

use std::collections::HashMap;
use std::path::Path;

use prio_core::Outcome;
use prio_formats::Case;
use prio_suite::Listing;
use quick_xml::events::{BytesStart, Event};

use crate::{Ran, reports};

pub(super) fn read(report: &Path, listing: &Listing, ran: &mut Ran) -> Vec<Case> {
    let mut cases = reports::read(report, &mut ran.warnings);
    if ran.interrupted {
        let cut_short = cut_short(&prio_formats::read_text(report).unwrap_or_default());
        cases.retain(|case| case.outcome != Outcome::Failed || !cut_short.contains(&case.id));
    }

    let mut by_junit = HashMap::new();
    for id in listing.ids() {
        if let Some(junit) = &id.junit {
            by_junit.insert(junit, &id.text);
        }
    }
    let mut listed = Vec::new();
    for mut case in cases {
        // The report also has set-up scripts, which are no tests.
        let Some(&id) = by_junit.get(&case.id) else { continue };
        case.id.clone_from(id);
        listed.push(case);
    }
    listed
}

/// The tests that nextest reports as failed because it passed the interrupt on to them.
fn cut_short(xml: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut current_test = String::new();
    let mut tests = Vec::new();
    while let Ok(event) = reader.read_event() {
        let element = match event {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => break,
            _ => continue,
        };
        let class = attribute(&element, "classname");
        if !class.is_empty() {
            current_test = format!("{class}::{}", attribute(&element, "name"));
        } else if attribute(&element, "type") == "test abort" {
            tests.push(current_test.clone());
        }
    }
    tests
}

/// Empty if it is missing or broken.
fn attribute(element: &BytesStart, name: &str) -> String {
    let Ok(Some(attribute)) = element.try_get_attribute(name) else { return String::new() };
    attribute.normalized_value(Default::default()).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_aborted_test_was_cut_short() {
        let xml = r#"<testsuite name="demo">
            <testcase classname="demo" name="fails"><failure type="test failure"/></testcase>
            <testcase classname="demo" name="a&amp;b"><failure type="test abort"/></testcase>
            <testcase classname="demo" name="passes"/>
        </testsuite>"#;
        assert_eq!(cut_short(xml), ["demo::a&b"]);
    }
}
