//! nextest's JUnit report, under the listed ids.

use std::collections::HashMap;
use std::path::Path;

use prio_core::Outcome;
use prio_formats::Case;
use prio_suite::Listing;

use crate::{Ran, reports};

pub(super) fn read(report: &Path, listing: &Listing, ran: &mut Ran) -> Vec<Case> {
    let mut cases = reports::read(report, &mut ran.warnings);
    if ran.interrupted {
        let cut_short = cut_short(&prio_formats::read_text(report).unwrap_or_default());
        cases.retain(|case| case.outcome != Outcome::Failed || !cut_short.contains(&case.id));
    }
    let ids: HashMap<&str, &str> =
        listing.ids().filter_map(|id| Some((id.junit.as_deref()?, id.text.as_str()))).collect();
    // The report also has set-up scripts, which are no tests.
    cases.retain_mut(|case| ids.get(case.id.as_str()).map(|&id| case.id = id.into()).is_some());
    cases
}

/// The tests that nextest reports as failed because it passed the interrupt on to them.
fn cut_short(xml: &str) -> Vec<String> {
    use quick_xml::events::Event;

    let mut reader = quick_xml::Reader::from_str(xml);
    let (mut case, mut found) = (String::new(), Vec::new());
    while let Ok(event) = reader.read_event() {
        let element = match event {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => break,
            _ => continue,
        };
        let text = |name: &str| {
            let attribute = element.try_get_attribute(name).ok().flatten();
            let value = attribute.and_then(|it| it.normalized_value(Default::default()).ok());
            value.unwrap_or_default().into_owned()
        };
        if !text("classname").is_empty() {
            case = format!("{}::{}", text("classname"), text("name"));
        } else if text("type") == "test abort" {
            found.push(case.clone());
        }
    }
    found
}
