//! Draws the candidates of one place. They depend on the seed and the repository alone.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::environment::{self, Named};
use super::fault::{Edit, Fault, Place};
use super::project::File;
use super::{lines, places, tokens};
use crate::trial::{Runner, hash};

/// After so many draws that give nothing new, the place is used up.
const DRAWS: usize = 200;
const EDITS: [(Edit, u32); 5] = [
    (Edit::Delete, 3),
    (Edit::Repeat, 1),
    (Edit::Swap, 2),
    (Edit::ChangeToken, 4),
    (Edit::TakeBack, 3),
];

pub struct Candidates<'a> {
    place: Place,
    /// Those in which such a fault can lie.
    files: Vec<&'a File>,
    /// The runner's options and variables, and the project's.
    environment: [Vec<Fault>; 2],
    random: ChaCha8Rng,
    drawn: HashSet<u64>,
}

impl<'a> Candidates<'a> {
    pub fn new(place: Place, all: &'a [File], runner: Runner, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(place as u64);
        let mut files = Vec::new();
        let mut named = Named::default();
        for file in all {
            if place == Place::Files || file.places.contains(&Some(place)) {
                files.push(file);
            }
            if place == Place::Environment && !file.places.contains(&Some(Place::Data)) {
                named.find_variables(&file.text);
                if places::is_test_code(&file.path) {
                    named.find_options(&file.text);
                }
            }
        }
        let environment = [environment::common(runner), named.faults()];
        Self { place, files, environment, random, drawn: HashSet::new() }
    }

    fn draw(&mut self) -> Option<Fault> {
        if self.place == Place::Environment {
            return self.environment.choose(&mut self.random)?.choose(&mut self.random).cloned();
        }
        let place = self.place;
        let file =
            *self.files.choose_weighted(&mut self.random, |file| weight(file, place)).ok()?;
        if place == Place::Files { self.come_or_go(file) } else { self.edit(file) }
    }

    fn edit(&mut self, file: &File) -> Option<Fault> {
        let random = &mut self.random;
        let lines = file.lines();
        let own =
            Vec::from_iter((0..lines.len()).filter(|&at| file.places[at] == Some(self.place)));
        let mut at = *own.choose(random)?;
        let (edit, _) = *EDITS.choose_weighted(random, |(_, weight)| *weight).ok()?;
        let text = match edit {
            Edit::Delete => lines::delete(&lines, at),
            Edit::Repeat => lines::repeat(&lines, at),
            Edit::Swap => {
                let siblings = lines::siblings(&lines, at);
                let is_near = random.random_bool(0.5);
                let other = if is_near { siblings.first() } else { siblings.choose(random) };
                lines::swap(&lines, at, *other?)?
            }
            Edit::ChangeToken => {
                lines::replace(&lines, at..at + 1, &tokens::change(&lines, at, random)?)
            }
            Edit::TakeBack => {
                let taken_back = file.hunks.choose(random)?.take_back(&file.text)?;
                at = taken_back.at.min(lines.len() - 1);
                if *file.places[at..].iter().flatten().next()? != self.place {
                    return None;
                }
                taken_back.text
            }
        };
        if text == file.text {
            return None;
        }
        Some(Fault::Edited { path: file.path.clone(), line: at + 1, edit, text })
    }

    fn come_or_go(&mut self, file: &File) -> Option<Fault> {
        let from = file.path.clone();
        let choice = self.random.random_range(0..4);
        if choice == 0 {
            return Some(Fault::Deleted { path: from });
        }
        let to = self.new_path(&from)?;
        let bytes = file.bytes.clone();
        // Copies are drawn most, since a file that comes breaks less often than one that goes.
        if choice == 1 {
            return Some(Fault::Renamed { from, to, bytes });
        }
        Some(Fault::Copied { from, to, bytes })
    }

    /// Another name, another folder, or the path that a file of its kind would have in another
    /// folder. The last may hide that file, or be found by its name.
    fn new_path(&mut self, path: &str) -> Option<String> {
        let (folder, name) = split(path);
        let mut alike = self.files.clone();
        alike.retain(|other| places::extension(&other.path) == places::extension(path));
        let (other_folder, other_name) = split(&alike.choose(&mut self.random)?.path);
        let new = match self.random.random_range(0..3) {
            0 => format!("{folder}{}", name.replacen('.', "2.", 1)),
            1 => format!("{other_folder}{name}"),
            _ => format!("{folder}{other_name}"),
        };
        let is_taken = self.files.iter().any(|file| {
            file.path
                .strip_prefix(&new)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        });
        if is_taken { None } else { Some(new) }
    }
}

impl Iterator for Candidates<'_> {
    type Item = Fault;

    fn next(&mut self) -> Option<Fault> {
        for _ in 0..DRAWS {
            if let Some(fault) = self.draw()
                && self.drawn.insert(hash(&fault))
            {
                return Some(fault);
            }
        }
        None
    }
}

fn weight(file: &File, place: Place) -> f64 {
    // Any tool runs a test whose own body is edited, so such a fault says little.
    if place == Place::Bodies && places::is_test_code(&file.path) {
        return file.weight / 8.0;
    }
    file.weight
}

/// The folder, with its last slash, and the name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::project;
    use super::*;

    const FILES: [(&str, &str); 5] = [
        ("app/a.py", "A = 1\nB = 2\ndef f():\n    return env('MODE')\n"),
        ("app/logo.png", "\0"),
        ("app/page.html", "<p>Hello</p>"),
        ("tests/conftest.py", "N = 1\n"),
        ("tox.ini", "[pytest]\n"),
    ];

    fn all(place: Place, seed: u64) -> Vec<Fault> {
        let tracked = FILES.map(|(path, text)| (path.to_string(), text.into()));
        let files = project::files(tracked.into(), BTreeMap::new());
        Candidates::new(place, &files, Runner::Pytest, seed).collect()
    }

    #[test]
    fn the_same_seed_gives_the_same_faults_and_another_gives_others() {
        assert_eq!(all(Place::Statements, 1), all(Place::Statements, 1));
        assert_ne!(all(Place::Statements, 1), all(Place::Statements, 2));
    }

    #[test]
    fn an_edit_lies_in_the_place_that_it_is_drawn_for() {
        let cases = [
            (Place::Bodies, "app/a.py:4"),
            (Place::SharedCode, "tests/conftest.py:1"),
            (Place::Data, "app/page.html:1"),
            (Place::Settings, "tox.ini:1"),
        ];
        for (place, site) in cases {
            let faults = all(place, 1);
            assert!(faults.len() > 2, "{place:?}");
            assert!(faults.iter().all(|fault| fault.to_string().ends_with(site)), "{faults:?}");
        }
    }

    #[test]
    fn any_file_comes_and_goes_but_never_over_another() {
        let faults = all(Place::Files, 1);
        let said = Vec::from_iter(faults.iter().map(Fault::to_string));
        for expected in [
            "delete app/logo.png",
            "rename tox.ini to tox2.ini",
            "copy tests/conftest.py to app/conftest.py",
            "copy app/a.py to app/conftest.py",
        ] {
            assert!(said.iter().any(|one| one == expected), "{expected}");
        }
        for (path, content) in faults.iter().flat_map(Fault::contents) {
            assert_eq!(content.is_none(), FILES.iter().any(|(tracked, _)| *tracked == path));
        }
    }

    #[test]
    fn the_environment_has_the_runners_options_and_the_projects_variables() {
        let faults = all(Place::Environment, 1);
        assert!(faults.contains(&Fault::Option("-Werror".into())));
        assert!(faults.contains(&Fault::Variable { name: "MODE".into(), value: "x".into() }));
    }
}
