//! A `go test` command line, in its parts.

use std::ffi::OsString;

use crate::command::program_name;

/// The flags that take no value. All others of Go's own do.
const SWITCHES: &str = "a asan benchmem buildvcs c cover failfast fullpath json linkshared \
    modcacherw msan n race short trimpath v work x artifacts h help";
const WITH_VALUE: &str = "C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler \
    count covermode coverpkg coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime \
    gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate mod modfile mutexprofile \
    mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout \
    toolexec trace vet";
const RUN_NO_TESTS: [&str; 7] = ["bench", "c", "fuzz", "h", "help", "list", "n"];
/// The flags that decide which files are built.
const OF_LISTING: [&str; 8] = ["C", "asan", "mod", "modfile", "msan", "overlay", "race", "tags"];
/// The flags that no test's result rests on.
const HARMLESS: [&str; 9] =
    ["count", "coverprofile", "failfast", "json", "p", "shuffle", "v", "x", "C"];

pub(super) struct Arguments {
    /// What starts Go, and its flags before the verb.
    go: Vec<OsString>,
    flags: Vec<(String, Option<String>)>,
    pub(super) packages: Vec<String>,
    /// What goes to the tests, from the first flag that Go does not know.
    rest: Vec<String>,
}

impl Arguments {
    /// The error says why prio does not steer the command.
    pub(super) fn parse(command: &[OsString]) -> Result<Self, String> {
        let go = command.iter().position(|word| program_name(word) == "go");
        let verb = go.and_then(|go| Some(go + command[go..].iter().position(|it| it == "test")?));
        let verb = verb.ok_or("the command is no `go test`")?;
        let words = command[verb + 1..].iter().map(|word| word.to_str().map(String::from));
        let mut words =
            words.collect::<Option<Vec<_>>>().ok_or("an argument is not UTF-8")?.into_iter();
        let (go, flags, packages, rest) =
            (command[..verb].into(), Vec::new(), Vec::new(), Vec::new());
        let mut parsed = Self { go, flags, packages, rest };
        let is_among = |names: &str, name: &str| names.split_whitespace().any(|it| it == name);
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            let flag = flag.strip_prefix("test.").unwrap_or(flag);
            let (name, value) =
                flag.split_once('=').map_or((flag, None), |it| (it.0, Some(it.1.into())));
            if !word.starts_with('-') && parsed.rest.is_empty() {
                parsed.packages.push(word);
            } else if word == "-args" || word == "--args" || word == "--" {
                parsed.rest.extend([word].into_iter().chain(words.by_ref()));
            } else if word.starts_with('-') && is_among(SWITCHES, name) {
                parsed.flags.push((name.into(), value));
            } else if word.starts_with('-') && is_among(WITH_VALUE, name) {
                parsed.flags.push((name.into(), value.or_else(|| words.next())));
            } else {
                parsed.rest.push(word);
            }
        }
        if let Some(flag) = RUN_NO_TESTS.iter().find(|flag| parsed.value(flag).is_some()) {
            return Err(format!("prio does not steer `go test -{flag}`"));
        }
        if parsed.packages.iter().any(|it| it.ends_with(".go")) {
            return Err("prio steers packages, and the command names files".into());
        }
        Ok(parsed)
    }

    /// The last value of a flag. A switch that is on has `true`.
    pub(super) fn value(&self, name: &str) -> Option<&str> {
        let (_, value) = self.flags.iter().rfind(|(flag, _)| flag == name)?;
        Some(value.as_deref().unwrap_or("true")).filter(|it| !it.is_empty() && *it != "false")
    }

    /// `go VERB`, with the flags that decide what is built if it is `list`.
    pub(super) fn to_ask(&self, verb: &str, more: &[&str]) -> Vec<OsString> {
        let flags =
            self.spelled(|name| name == "C" || verb == "list" && OF_LISTING.contains(&name));
        let words =
            [verb.to_string()].into_iter().chain(flags).chain(more.iter().map(|it| it.to_string()));
        self.go.iter().cloned().chain(words.map(OsString::from)).collect()
    }

    pub(super) fn to_run(&self, flags: &[String], packages: &[&str]) -> Vec<OsString> {
        let mut words = vec!["test".to_string()];
        // prio's script passes the user's `-skip` on, as a part of its own.
        let has_script = flags.iter().any(|flag| flag.starts_with("-exec"));
        words.extend(self.spelled(|name| name != "skip" || !has_script));
        words.extend(flags.iter().cloned().chain(["-json".into()]));
        let packages = if packages.is_empty() || self.packages.is_empty() {
            self.packages.clone()
        } else {
            packages.iter().map(|it| it.to_string()).collect()
        };
        let words = words.into_iter().chain(packages).chain(self.rest.iter().cloned());
        self.go.iter().cloned().chain(words.map(OsString::from)).collect()
    }

    /// The flags that a result may rest on. A filter does if it picks among subtests.
    pub(super) fn decisive(&self) -> String {
        let picks_tests = |name: &str| {
            matches!(name, "run" | "skip") && self.value(name).is_none_or(|it| !it.contains('/'))
        };
        let flags = self.spelled(|name| !HARMLESS.contains(&name) && !picks_tests(name));
        flags.chain(self.rest.iter().cloned()).collect::<Vec<_>>().join(" ")
    }

    fn spelled(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        self.flags.iter().filter(move |(name, _)| is_wanted(name)).map(
            |(name, value)| match value {
                Some(value) => format!("-{name}={value}"),
                None => format!("-{name}"),
            },
        )
    }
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
            let words: Vec<OsString> = line.split(' ').map(Into::into).collect();
            let run = Arguments::parse(&words).unwrap().to_run(&[], &["b", "a"]);
            assert_eq!(run.join(" ".as_ref()), expected);
        }
    }
}
