//! A `go test` command line, in its parts.

use std::ffi::OsString;
use std::path::Path;

use super::error::GoError;
use super::flags::{Flag, fields};
use crate::command::program_name;

const RUN_NO_TESTS: [&str; 7] = ["bench", "c", "fuzz", "h", "help", "list", "n"];
/// The flags that decide which files are built.
const OF_LISTING: [&str; 8] = ["C", "asan", "mod", "modfile", "msan", "overlay", "race", "tags"];
/// The flags that no test's result rests on. A test that a filter cuts into has run in part.
const HARMLESS: [&str; 11] =
    ["count", "coverprofile", "failfast", "json", "p", "run", "shuffle", "skip", "v", "x", "C"];
/// The flags that name a file for Go to write, beside `-coverprofile`.
const OUTPUTS: [&str; 6] =
    ["blockprofile", "cpuprofile", "memprofile", "mutexprofile", "o", "trace"];
/// The flags that turn Go's result cache off, beside those that name a profile.
const UNCACHED: [&str; 9] = [
    "artifacts",
    "benchmem",
    "blockprofilerate",
    "count",
    "fuzzminimizetime",
    "fuzztime",
    "memprofilerate",
    "mutexprofilefraction",
    "shuffle",
];
/// Those that do so before the release that follows.
const CACHED_OF_LATE: [&str; 4] = ["coverprofile", "fullpath", "outputdir", "skip"];
const FIRST_MINOR_THAT_CACHES_THOSE: u32 = 25;
const DEBUGGERS: [&str; 4] = ["dlv", "gdb", "lldb", "rr"];

#[derive(Default)]
pub(super) struct Arguments {
    /// What starts Go, and its flags before the verb.
    go: Vec<OsString>,
    flags: Vec<Flag>,
    /// Those of `GOFLAGS`, which the command line overrules.
    defaults: Vec<Flag>,
    pub(super) packages: Vec<String>,
    /// What goes to the tests, from the first flag that Go does not know.
    for_tests: Vec<String>,
}

impl Arguments {
    pub(super) fn parse(command: &[OsString]) -> Result<Self, GoError> {
        let verb = position_of_verb(command).ok_or(GoError::NotGoTest)?;
        let mut words = Vec::new();
        for word in &command[verb + 1..] {
            words.push(word.to_str().ok_or(GoError::NotUtf8)?.to_string());
        }
        let mut arguments = Self { go: command[..verb].into(), ..Self::default() };
        arguments.sort_in(words);
        arguments.check()?;
        Ok(arguments)
    }

    /// The same for words with a space between each two.
    #[cfg(any(test, feature = "fuzzing"))]
    pub(super) fn of_line(line: &str) -> Result<Self, GoError> {
        Self::parse(&Vec::from_iter(line.split(' ').map(OsString::from)))
    }

    /// Tells Go's flags, the packages and the tests' own arguments apart.
    fn sort_in(&mut self, words: Vec<String>) {
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if matches!(word.as_str(), "-args" | "--args" | "--") {
                self.for_tests.push(word);
                self.for_tests.extend(words);
                return;
            }
            if !word.starts_with('-') {
                if self.for_tests.is_empty() {
                    self.packages.push(word);
                } else {
                    self.for_tests.push(word);
                }
                continue;
            }
            let mut flag = Flag::parse(&word);
            if flag.is_switch() {
                self.flags.push(flag);
            } else if flag.takes_value() {
                flag.value = flag.value.or_else(|| words.next());
                self.flags.push(flag);
            } else {
                self.for_tests.push(word);
            }
        }
    }

    /// Takes in the value of `GOFLAGS`.
    pub(super) fn add_defaults(&mut self, variable: &str) -> Result<(), GoError> {
        self.defaults = fields(variable).into_iter().map(Flag::parse).collect();
        self.check()
    }

    fn check(&self) -> Result<(), GoError> {
        for flag in RUN_NO_TESTS {
            if self.has(flag) {
                return Err(GoError::RunsNoTests { flag });
            }
        }
        if self.packages.iter().any(|package| package.ends_with(".go")) {
            return Err(GoError::NamesFiles);
        }
        for word in &self.for_tests {
            let flag = Flag::parse(word);
            if word.contains("-test.") && flag.is_among(&["run", "skip"]) {
                return Err(GoError::FilterAfterArgs { flag: flag.name });
            }
        }
        Ok(())
    }

    fn all_flags(&self) -> impl DoubleEndedIterator<Item = &Flag> {
        self.defaults.iter().chain(&self.flags)
    }

    /// The last value of a flag. A switch that is on has `true`.
    pub(super) fn value(&self, name: &str) -> Option<&str> {
        self.all_flags().rfind(|flag| flag.name == name)?.value_in_effect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// Whether a later step may read what the command writes.
    pub(super) fn asks_for_a_report(&self) -> bool {
        self.has("coverprofile") || self.has("json") || OUTPUTS.iter().any(|flag| self.has(flag))
    }

    /// Whether Go would cache the tests' results. A flag turns that off whatever its value.
    pub(super) fn lets_go_cache(&self, minor_version: Option<u32>) -> bool {
        let is_old = minor_version.is_some_and(|minor| minor < FIRST_MINOR_THAT_CACHES_THOSE);
        for flag in self.all_flags() {
            let names_a_profile = flag.is_among(&OUTPUTS) && flag.name != "o";
            if names_a_profile || flag.is_among(&UNCACHED) {
                return false;
            }
            if is_old && flag.is_among(&CACHED_OF_LATE) {
                return false;
            }
        }
        !self.packages.is_empty() && self.for_tests.iter().all(|word| word.ends_with("-args"))
    }

    pub(super) fn starts_a_debugger(&self) -> bool {
        let words = fields(self.value("exec").unwrap_or_default());
        words.iter().any(|word| DEBUGGERS.contains(&program_name(word.as_ref())))
    }

    /// Has one package run at a time, past Go's cache, and write files only to `scratch`.
    pub(super) fn make_trial(&mut self, scratch: &Path) {
        self.set("p", "1");
        if !self.has("count") {
            self.set("count", "1");
        }
        // Without this flag the tests would be built in another way.
        if self.has("coverprofile") {
            self.set("coverprofile", &scratch.join("coverprofile").to_string_lossy());
        }
        for flag in OUTPUTS {
            if self.has(flag) {
                self.set(flag, "");
            }
        }
        if self.has("artifacts") {
            self.set("outputdir", &scratch.to_string_lossy());
        }
        for word in &mut self.for_tests {
            if word.contains("-test.gocoverdir=") {
                *word = format!("-test.gocoverdir={}", scratch.display());
            }
        }
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        self.flags.retain(|flag| flag.name != name);
        self.flags.push(Flag { name: name.into(), value: Some(value.into()) });
    }

    /// `go VERB`, with the flags that decide what is built if it is `list`.
    pub(super) fn to_query(&self, verb: &str, more: &[&str]) -> Vec<OsString> {
        let kept: &[&str] = if verb == "list" { &OF_LISTING } else { &["C"] };
        let mut words = self.go.clone();
        words.push(verb.into());
        for flag in &self.flags {
            if flag.is_among(kept) {
                words.push(flag.to_string().into());
            }
        }
        words.extend(more.iter().map(OsString::from));
        words
    }

    pub(super) fn to_run(&self, packages: &[&str]) -> Vec<OsString> {
        let mut words = self.go.clone();
        words.push("test".into());
        words.extend(self.flags.iter().map(|flag| flag.to_string().into()));
        words.push("-json".into());
        // A command that names no package prints and caches in another way, and must stay so.
        if packages.is_empty() || self.packages.is_empty() {
            words.extend(self.packages.iter().map(OsString::from));
        } else {
            words.extend(packages.iter().map(OsString::from));
        }
        words.extend(self.for_tests.iter().map(OsString::from));
        words
    }

    /// The flags that a result may rest on, after any launcher, which may set variables.
    pub(super) fn decisive(&self) -> String {
        let mut words = Vec::new();
        for word in self.go.iter().take_while(|word| program_name(word) != "go") {
            words.push(word.to_string_lossy().into_owned());
        }
        for flag in self.all_flags() {
            if !flag.is_among(&HARMLESS) {
                words.push(flag.to_string());
            }
        }
        words.extend_from_slice(&self.for_tests);
        words.join(" ")
    }
}

/// Where `test` follows `go`.
fn position_of_verb(command: &[OsString]) -> Option<usize> {
    let go = command.iter().position(|word| program_name(word) == "go")?;
    let distance = command[go..].iter().position(|word| word == "test")?;
    Some(go + distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packages_are_replaced_and_all_else_is_kept() {
        for (line, expected) in [
            ("go test -run X -v ./... -count 1", "go test -run=X -v -count=1 -json b a"),
            ("go test ./... -update now -v -args -v", "go test -v -json b a -update now -args -v"),
            ("env A=1 go -C api test -tags a,b ./x", "env A=1 go -C api test -tags=a,b -json b a"),
            ("go test --test.short", "go test -short -json"),
        ] {
            let run = Arguments::of_line(line).unwrap().to_run(&["b", "a"]);
            assert_eq!(run.join(" ".as_ref()), expected);
        }
    }

    #[test]
    fn a_command_that_takes_no_plan_is_refused_with_its_reason() {
        for (line, expected) in [
            ("go build", GoError::NotGoTest),
            ("go test -bench .", GoError::RunsNoTests { flag: "bench" }),
            ("go test a_test.go", GoError::NamesFiles),
            ("go test -args -test.run=A", GoError::FilterAfterArgs { flag: "run".into() }),
        ] {
            assert_eq!(Arguments::of_line(line).err(), Some(expected));
        }
    }

    #[test]
    fn go_caches_results_only_for_named_packages_and_some_flags() {
        for (line, minor, expected) in [
            ("go test -race -run A -timeout 1m ./...", 21, true),
            ("go test -coverprofile c ./...", 25, true),
            ("go test -coverprofile c ./...", 24, false),
            ("go test -count 1 ./...", 25, false),
            ("go test ./... -update", 25, false),
            ("go test", 25, false),
        ] {
            let arguments = Arguments::of_line(line).unwrap();
            assert_eq!(arguments.lets_go_cache(Some(minor)), expected, "{line}");
        }
    }

    #[test]
    fn the_command_overrules_goflags_and_both_count_for_a_result() {
        let mut arguments = Arguments::of_line("go test -v=false -short -update").unwrap();
        arguments.add_defaults("-v -p=2 -race").unwrap();
        assert_eq!([arguments.value("v"), arguments.value("p")], [None, Some("2")]);
        assert_eq!(arguments.decisive(), "-race -short -update");
    }
}
