//! Plants tokens in a project, and searches for them.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use prio_tests::Finished;

use crate::project::Project;

/// What each token starts with, by where it lies. The first is a word and the second a number.
pub(super) const PRIVATE: [&str; 2] = ["MadeUpPrivate", "90817263"];
pub(super) const TRACKED: [&str; 2] = ["MadeUpTracked", "80716253"];

/// A project with tokens in it.
pub(super) struct Planted {
    pub(super) project: Project,
    count: Cell<usize>,
    /// The runner's arguments.
    args: Vec<String>,
}

impl Planted {
    pub(super) fn new(project: Project) -> Self {
        project.write(".gitignore", project.read(".gitignore") + "ignored*\n");
        project.git(&["remote", "add", "origin", "https://me:MadeUpPrivate@example.invalid/a.git"]);
        Self { project, count: Cell::new(100), args: Vec::new() }
    }

    /// `text` with a token of its own for each `WORD` and `NUMBER`.
    fn fill(&self, text: &str, starts: [&str; 2]) -> String {
        let mut text = text.to_string();
        for (hole, start) in ["WORD", "NUMBER"].into_iter().zip(starts) {
            while text.contains(hole) {
                self.count.set(self.count.get() + 1);
                text = text.replacen(hole, &format!("{start}{}", self.count.get()), 1);
            }
        }
        text
    }

    pub(super) fn write(&self, path: &str, text: &str, starts: [&str; 2]) {
        self.project.write(path, self.fill(text, starts));
    }

    /// Writes `text` as the modules `tracked`, `ignored` and `untracked`, and commits all else.
    pub(super) fn write_modules(&self, path: &str, text: &str) {
        self.write(&path.replace('*', "tracked"), text, TRACKED);
        self.write(&path.replace('*', "ignored"), text, PRIVATE);
        self.project.commit();
        self.write(&path.replace('*', "untracked"), text, PRIVATE);
    }

    pub(super) fn set_args(&mut self, args: &[&str]) {
        self.args = args.iter().map(|arg| self.fill(arg, PRIVATE)).collect();
    }

    fn run(&self, flags: &[&str]) {
        let args = Vec::from_iter(self.args.iter().map(String::as_str));
        let mut command = self.project.line(Some(flags), &args);
        command.env("TOKEN", self.fill("WORD", PRIVATE));
        command.env("GITHUB_STEP_SUMMARY", self.project.scratch_file("written/summary.md"));
        self.keep(self.project.finish(&mut command).exits(0).finished);
    }

    pub(super) fn prio(&self, args: &[&str]) {
        let finished = self.project.prio(args);
        assert_eq!(finished.code, Some(0), "{finished:?}");
        self.keep(finished);
    }

    fn keep(&self, Finished { stdout, stderr, .. }: Finished) {
        self.count.set(self.count.get() + 1);
        self.project.scratch.write(&format!("written/{}", self.count.get()), stdout + &stderr);
    }

    /// Each token that starts like one of `starts`, with the file that has it.
    pub(super) fn found(&self, starts: &[&str]) -> Vec<String> {
        let mut found = Vec::new();
        search(&self.project.path().join(".prio"), starts, &mut found);
        search(&self.project.scratch.path().join("written"), starts, &mut found);
        found
    }

    #[track_caller]
    pub(super) fn assert_lacks(&self, starts: &[&str]) {
        let found = self.found(starts);
        assert!(found.is_empty(), "{found:#?}");
    }

    /// Runs the suite whole and in shards with `flags`, and asks prio all that it can be asked.
    /// Each token in the files to `edit` changes on the way, so that the reasons are about those.
    pub(super) fn exercise(&self, flags: &[&str], edit: &[&str]) {
        self.project.scratch.write("written/summary.md", "");
        // Older Pythons are only traced for a selection, and in its shadow every test runs.
        let traced = [flags, &["--select", "--shadow"]].concat();
        self.run(&traced);
        for shard in ["--shard=1/2", "--shard=2/2"] {
            self.run(&[&traced[..], &[shard]].concat());
        }
        self.prio(&["record", ".prio/reports"]);
        self.prio(&["export", &self.project.scratch_file("written/export")]);
        for path in edit {
            let mut text = self.project.read(path);
            for start in [PRIVATE, TRACKED].concat() {
                text = text.replace(start, &format!("{start}0"));
            }
            self.project.write(path, text);
        }
        self.prio(&["select", "--explain"]);
        self.prio(&["order", "--json"]);
        self.run(&[flags, &["--select"]].concat());
    }

    /// `known` is a name or a path that traces must have, which shows that the search can read them.
    pub(super) fn assert_nothing_is_kept(&self, edit: &[&str], known: &str) {
        self.exercise(&[], edit);
        self.assert_lacks(&[PRIVATE, TRACKED].concat());
        let found = self.found(&[known]);
        assert!(
            found.iter().any(|it| it.contains("shard-") && it.contains("decoded")),
            "{found:?}"
        );
        self.exercise(&["--coverage"], edit);
        self.assert_lacks(&PRIVATE);
    }
}

fn search(path: &Path, starts: &[&str], found: &mut Vec<String>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            search(&entry.unwrap().path(), starts, found);
        }
        return;
    }
    let bytes = fs::read(path).unwrap();
    let mut texts = vec![("as it is", bytes.clone())];
    for word in bytes.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte)) {
        let whole = &word[..word.len() / 4 * 4];
        texts.extend(BASE64_STANDARD_NO_PAD.decode(whole).map(|bytes| ("decoded", bytes)));
    }
    for (how, bytes) in texts {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        for start in starts {
            for (at, _) in text.match_indices(&start.to_lowercase()) {
                let token: String = text[at..].chars().take(start.len() + 5).collect();
                found.push(format!("{token:?} in {}, {how}", path.display()));
            }
        }
    }
}
