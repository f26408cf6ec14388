//! The options and variables that a fault may change: those that every project of a runner has, and
//! those that the project's own text seems to name.

use std::collections::BTreeSet;

use super::fault::Fault;
use super::lines::{is_of_word, words};
use crate::trial::Runner;

const OF_ANY_RUNNER: &str = "TZ=Asia/Tokyo TZ=America/Los_Angeles LC_ALL=C LC_ALL=C.UTF-8 \
    LANGUAGE=de CI=true NO_COLOR=1 FORCE_COLOR=1 TERM=dumb COLUMNS=20 DEBUG=1";
const OF_NODE: &str = "NODE_ENV=production NODE_ENV=development LC_ALL=de_DE.UTF-8 \
    NODE_OPTIONS=--throw-deprecation NODE_OPTIONS=--stack-trace-limit=0 \
    NODE_OPTIONS=--disable-proto=throw NODE_OPTIONS=--no-experimental-fetch";
const VALUES: [&str; 5] = ["1", "0", "", "x", "False"];

/// A name with one of these could send the tests to another folder or machine, or blind the
/// measurement itself.
const LEFT_ALONE: &str = "PATH HOME DIR FILE ROOT TMP TEMP CACHE HOST URL URI DSN ADDR PORT PROXY \
    SERVER ENDPOINT DATABASE NETWORK LIVE REMOTE ONLINE OFFLINE INTEGRATION REGISTRY INDEX \
    TOOLCHAIN PRIO PROBE ADDOPTS";

fn of_runner(runner: Runner) -> [&'static str; 2] {
    match runner {
        Runner::Pytest => [
            "PYTHONOPTIMIZE=1 PYTHONOPTIMIZE=2 PYTHONWARNINGS=error PYTHONHASHSEED=1 PYTHONUTF8=1 \
             PYTHONDEVMODE=1 PYTHONIOENCODING=ascii PYTHONINTMAXSTRDIGITS=640",
            "-Werror --import-mode=importlib --capture=no --capture=sys --runxfail --noconftest \
             -oxfail_strict=true --log-level=DEBUG --log-level=CRITICAL -pno:logging -pno:warnings",
        ],
        Runner::Jest => [
            OF_NODE,
            "--resetMocks --restoreMocks --clearMocks --resetModules --automock --env=node \
             --env=jsdom --ci --noStackTrace --errorOnDeprecated",
        ],
        Runner::Vitest => [
            OF_NODE,
            "--no-isolate --pool=threads --pool=vmThreads --mode=production --environment=node \
             --no-globals --expect.requireAssertions --sequence.concurrent",
        ],
        Runner::Go => [
            "GODEBUG=panicnil=1 GODEBUG=httpmuxgo121=1 GODEBUG=randautoseed=0 GOMAXPROCS=1",
            "-short -trimpath -tags=purego -tags=debug -cpu=4 -count=2 -gcflags=-l",
        ],
        Runner::Nextest => [
            "RUST_BACKTRACE=1 RUST_MIN_STACK=16384 RUST_LOG=trace",
            "--all-features --no-default-features --release",
        ],
        Runner::Maven => [
            "_JAVA_OPTIONS=-Duser.language=tr _JAVA_OPTIONS=-Dfile.encoding=UTF-16",
            "-Dline.separator=x -Duser.timezone=Asia/Tokyo -DenableAssertions=false \
             -Djava.locale.providers=SPI -Dspring.profiles.active=other",
        ],
    }
}

/// The faults that need no knowledge of the project.
pub fn common(runner: Runner) -> Vec<Fault> {
    let [variables, options] = of_runner(runner);
    let mut faults = Vec::new();
    for setting in OF_ANY_RUNNER.split_whitespace().chain(variables.split_whitespace()) {
        let (name, value) = setting.split_once('=').expect("each has a value");
        faults.push(Fault::Variable { name: name.into(), value: value.into() });
    }
    faults.extend(options.split_whitespace().map(|option| Fault::Option(option.into())));
    faults
}

/// The variables and options that a project names.
#[derive(Default)]
pub struct Named {
    variables: BTreeSet<String>,
    options: BTreeSet<String>,
}

impl Named {
    /// Takes each word in capitals from the lines that speak of the environment.
    pub fn find_variables(&mut self, text: &str) {
        for line in text.lines().filter(|line| line.to_lowercase().contains("env")) {
            let names = words(line).filter(|word| is_in_capitals(word) && !is_left_alone(word));
            self.variables.extend(names.map(String::from));
        }
    }

    /// Takes each long option that stands in quotes.
    pub fn find_options(&mut self, text: &str) {
        for quoted in text.split(['"', '\'']) {
            let Some(name) = quoted.strip_prefix("--") else { continue };
            let is_name = name.starts_with(is_of_word)
                && name.chars().all(|letter| is_of_word(letter) || letter == '-');
            if is_name && !is_left_alone(name) {
                self.options.insert(quoted.into());
            }
        }
    }

    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for name in &self.variables {
            for value in VALUES {
                faults.push(Fault::Variable { name: name.clone(), value: value.into() });
            }
        }
        for option in &self.options {
            for value in ["", "=1", "=x"] {
                faults.push(Fault::Option(format!("{option}{value}")));
            }
        }
        faults
    }
}

fn is_in_capitals(word: &str) -> bool {
    word.len() > 1
        && word.starts_with(|first: char| first.is_ascii_uppercase())
        && !word.contains(char::is_lowercase)
}

fn is_left_alone(name: &str) -> bool {
    let name = name.to_uppercase();
    LEFT_ALONE.split_whitespace().any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_a_word_in_capitals_beside_the_environment() {
        let mut named = Named::default();
        named.find_variables("LIMIT = 3\nos.Getenv(\"SHOP_MODE\")\nif (process.env.CI) Go()\n");
        assert_eq!(Vec::from_iter(named.variables), ["CI", "SHOP_MODE"]);
    }

    #[test]
    fn an_option_stands_alone_in_quotes() {
        let mut named = Named::default();
        named.find_options("add('--catalog', help=\"--a b\")  # --other\nline = '-----'");
        assert_eq!(Vec::from_iter(named.options), ["--catalog"]);
    }

    #[test]
    fn nothing_changes_that_could_send_the_tests_elsewhere() {
        let mut named = Named::default();
        named.find_variables("env: DB_HOST, API_URL, HTTPS_PROXY, BUILD_DIR, HOME");
        named.find_options("'--run-network' '--base-url'");
        assert_eq!(named.faults(), []);
    }
}
