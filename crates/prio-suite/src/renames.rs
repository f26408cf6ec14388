//! Which recorded test a listed one was, before its file moved.

use std::collections::HashMap;

use crate::id::{TestId, split_parameters};
use crate::listing::Listing;

/// What stands between the parts of a path or of an id.
const SEPARATORS: [char; 4] = ['/', '.', ':', ' '];

/// A file's paths from the repository's root.
#[derive(Debug, Clone, PartialEq)]
pub struct MovedFile {
    /// Where it was.
    pub from: String,
    /// Where it is.
    pub to: String,
}

/// What had one name in a file that has moved.
enum Former<'a> {
    /// The test with this id.
    One(&'a str),
    /// Several tests that cannot be told apart.
    Ambiguous,
}

/// Gives each test of a moved file its former id, if one of `recorded` is clearly the same test.
pub fn follow_moves(listing: &mut Listing, recorded: &[TestId], moves: &[MovedFile]) {
    let destinations: HashMap<&str, &str> =
        moves.iter().map(|moved| (moved.from.as_str(), moved.to.as_str())).collect();
    // By the file's new path, and the name within it.
    let mut formers: HashMap<(&str, String), Former> = HashMap::new();
    for id in recorded {
        let Some(file) = id.file.as_deref() else { continue };
        let Some(destination) = destinations.get(file) else { continue };
        formers
            .entry((destination, name_within_file(id)))
            .and_modify(|former| *former = Former::Ambiguous)
            .or_insert(Former::One(&id.text));
    }
    for test in &mut listing.tests {
        let Some(file) = test.id.file.as_deref() else { continue };
        test.former = match formers.get(&(file, name_within_file(&test.id))) {
            Some(Former::One(former)) if *former != test.id.text => Some(former.to_string()),
            _ => None,
        };
    }
}

/// What the tests of one file are called wherever that lies, sorted. A whole file has no name.
pub fn names_within_file(tests: &[&TestId]) -> Vec<String> {
    let mut names: Vec<String> = tests.iter().map(|id| name_within_file(id)).collect();
    names.retain(|name| !name.is_empty());
    names.sort_unstable();
    names
}

/// An id spells its file as a path or as modules. This is what follows the last part of it that
/// the file's path has too.
fn name_within_file(id: &TestId) -> String {
    let file = id.file.as_deref().unwrap_or_default();
    let file_name = file.rsplit('/').next().unwrap_or_default();
    if !file_name.is_empty()
        && let Some((before, after)) = id.text.split_once(file_name)
    {
        // A project in brackets comes before the path, and tells two tests apart.
        let project = &before[..before.rfind("] ").unwrap_or(0)];
        return format!("{project}{after}");
    }

    // A class that is named after its file is the whole of it.
    let class = id.text.rsplit('.').next().unwrap_or_default();
    let is_class = !id.text.contains([':', ' ']) && file_name.split('.').next() == Some(class);
    if is_class && id.text.contains('.') {
        return String::new();
    }

    let (address, parameters) = split_parameters(&id.text);
    let parts_of_path: Vec<&str> = file.split(SEPARATORS).collect();
    let mut own_parts = Vec::new();
    for part in address.rsplit(SEPARATORS).filter(|part| !part.is_empty()) {
        // A test may be named like its file, so its own name always counts.
        if !own_parts.is_empty() && parts_of_path.contains(&part) {
            break;
        }
        own_parts.push(part);
    }
    own_parts.join(" ") + parameters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(text: &str, file: &str) -> TestId {
        TestId { file: Some(file.into()), ..TestId::new(text) }
    }

    #[test]
    fn a_test_is_followed_however_its_id_spells_the_file() {
        for (from, old, to, new, is_same) in [
            ("t/a.py", "t/a.py::C::x[a/b]", "u/v/b.py", "u/v/b.py::C::x[a/b]", true),
            ("p/test_x.py", "test_x.py::test_x", "p/test_y.py", "test_y.py::test_x", true),
            ("t/a.py", "t/a.py::C::x", "t/b.py", "t/b.py::D::x", false),
            ("t/a.py", "t/a.py::x[1]", "t/b.py", "t/b.py::x[2]", false),
            ("p/a.test.js", "a.test.js", "p/b/[id].test.ts", "b/[id].test.ts", true),
            ("e/a.spec.ts", "[x] › a.spec.ts › t", "e/f/b.ts", "[x] › f/b.ts › t", true),
            ("e/a.spec.ts", "[x] › a.spec.ts › t", "e/f/b.ts", "[y] › f/b.ts › t", false),
            ("tests/a.rs", "demo::a it", "tests/b.rs", "demo::b it", true),
            ("src/a.rs", "demo a::tests::it", "src/c/b/mod.rs", "demo c::b::tests::it", true),
        ] {
            let mut listing = Listing::of([id(new, to)]);
            let moved = MovedFile { from: from.into(), to: to.into() };
            follow_moves(&mut listing, &[id(old, from)], &[moved]);
            assert_eq!(listing.tests[0].former.as_deref(), is_same.then_some(old), "{new}");
        }
    }
}
