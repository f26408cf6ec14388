//! Which recorded test a listed one was, before its file moved.

use std::collections::HashMap;

use crate::{Listing, TestId};

/// A file's paths from the repository's root.
#[derive(Debug, Clone, PartialEq)]
pub struct MovedFile {
    /// Where it was.
    pub from: String,
    /// Where it is.
    pub to: String,
}

/// Gives each test of a moved file its former id, if one of `recorded` is clearly the same test.
pub fn follow_moves(listing: &mut Listing, recorded: &[TestId], moves: &[MovedFile]) {
    let destinations: HashMap<&str, &str> =
        moves.iter().map(|it| (it.from.as_str(), it.to.as_str())).collect();
    // Two tests that look alike have `None`.
    let mut formers: HashMap<(&str, String), Option<&str>> = HashMap::new();
    for id in recorded {
        if let Some(file) = id.file.as_deref().and_then(|file| destinations.get(file)) {
            let former = formers.entry((file, name_within_file(id)));
            former.and_modify(|it| *it = None).or_insert(Some(&id.text));
        }
    }
    for test in &mut listing.tests {
        let Some(file) = test.id.file.as_deref() else { continue };
        let former = formers.get(&(file, name_within_file(&test.id))).copied().flatten();
        test.former = former.filter(|former| *former != test.id.text).map(String::from);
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
    let name = file.rsplit('/').next().filter(|name| !name.is_empty());
    if let Some((before, after)) = name.and_then(|name| id.text.split_once(name)) {
        return format!("{}{after}", &before[..before.rfind("] ").unwrap_or(0)]);
    }
    let (address, parameters) = id.text.split_at(id.text.find('[').unwrap_or(id.text.len()));
    let is_separator = |c: char| matches!(c, '/' | '.' | ':' | ' ');
    let of_file: Vec<&str> = file.split(is_separator).collect();
    let parts = address.rsplit(is_separator).filter(|part| !part.is_empty());
    // A test may be named like its file, so its own name always counts.
    let is_own = |&(at, part): &(usize, &str)| at == 0 || !of_file.contains(&part);
    let parts: Vec<&str> = parts.enumerate().take_while(is_own).map(|(_, part)| part).collect();
    parts.join(" ") + parameters
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let id =
                |text: &str, file: &str| TestId { file: Some(file.into()), ..TestId::new(text) };
            let mut listing = Listing::of([id(new, to)]);
            let moved = MovedFile { from: from.into(), to: to.into() };
            follow_moves(&mut listing, &[id(old, from)], &[moved]);
            assert_eq!(listing.tests[0].former.as_deref(), is_same.then_some(old), "{new}");
        }
    }
}
