//! The tests as a plugin lists them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::{HashMap, HashSet};
use prio_suite::{Environment, Granularity, Listing, Pin, Test, TestId};
use serde::Deserialize;

use super::particulars::Particulars;
use super::settings::VERSION;
use crate::paths::{listed_file, path_from};

/// A listing, and what else its message says about how to read the run.
pub(super) struct Listed {
    pub(super) listing: Listing,
    /// How many logs there are at least, unless one is lost.
    pub(super) logs: usize,
    pub(super) setting_keys: SettingKeys,
}

/// Which tests rest on which settings of the environment. A package's version is in neither
/// field, since only the traces tell whether it counts.
#[derive(Default)]
pub(super) struct SettingKeys {
    pub(super) of_all: BTreeSet<String>,
    pub(super) by_test: BTreeMap<String, Vec<String>>,
}

/// The key of the setting that holds a package's version.
pub(super) fn package_key(name: &str) -> String {
    format!("the version of the package `{name}`")
}

#[derive(Debug, thiserror::Error)]
#[error("its plugin speaks version {0} of the protocol, and prio version {VERSION}")]
struct OtherVersion(u32);

/// `listing.json`, and with no tests `before-collection.json`.
#[derive(Deserialize)]
struct Message {
    protocol: u32,
    /// The name in the runner's description.
    runner: String,
    /// The absolute folder that the ids start from. With `runner`, it tells suites apart.
    project: PathBuf,
    /// What tells it from the other suites of that folder, such as a task's name.
    part: Option<String>,
    #[serde(default)]
    unit: Unit,
    /// How many tests run at once.
    workers: usize,
    /// How many logs the suite's processes will write at least. The default is 1.
    logs: Option<usize>,
    /// Whether the tests of a file share a process and a line of output, and so should stay near.
    #[serde(default)]
    shares_processes: bool,
    /// Whether the command picks tests by name, tag or shard.
    #[serde(default)]
    filtered: bool,
    /// The user's flag or setting that asks for the runner's own order. No test is then moved.
    ordered_by: Option<String>,
    /// Without it there are no traces.
    environment: Option<EnvironmentMessage>,
    #[serde(default)]
    files: Vec<Stretch>,
    /// Where the runner's order follows its cache, `files` has a steady one, so that all shards
    /// list alike. This then has the runner's own, as positions from 0.
    cached_order: Option<Vec<usize>>,
    /// Starts of ids under which the runner has seen every test. One that is missing is deleted.
    #[serde(default)]
    complete: BTreeSet<String>,
    /// The ids that the runner has seen, and that the user's filters leave out.
    #[serde(default)]
    filtered_out: Vec<String>,
    /// These four are by id, and have only the tests that they apply to. This one has
    /// `classname::name`, as the runner's own JUnit report spells a test.
    #[serde(default)]
    junit: HashMap<String, String>,
    /// The shared set-ups that a test needs, widest first.
    #[serde(default)]
    setups: HashMap<String, Vec<String>>,
    /// Tests with the same name here are moved, kept and sharded as one, in their listed order.
    #[serde(default)]
    ties: HashMap<String, String>,
    /// `first` or `last`.
    #[serde(default)]
    pins: HashMap<String, Pin>,
}

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Unit {
    #[default]
    Test,
    /// Each listed test is a whole file, whose id is its path from `project`.
    File,
}

/// Tests that follow each other and lie in one file.
#[derive(Deserialize)]
struct Stretch {
    path: PathBuf,
    tests: Vec<String>,
}

#[derive(Deserialize)]
struct EnvironmentMessage {
    /// What runs the tests, without its least version number. Traces are kept apart by it.
    interpreter: String,
    /// What every result may rest on, by a name that messages can quote.
    settings: BTreeMap<String, String>,
    /// The same for single tests, by id.
    #[serde(default)]
    settings_by_test: BTreeMap<String, BTreeMap<String, String>>,
    /// The same for whatever reads one by its name, such as the digest of a variable.
    #[serde(default)]
    settings_if_read: BTreeMap<String, String>,
    #[serde(default)]
    package_folders: Vec<PathBuf>,
}

impl Listed {
    pub(super) fn read(
        file: &Path,
        root: &Path,
        particulars: &dyn Particulars,
    ) -> io::Result<Self> {
        let folder = file.parent().unwrap_or(file);
        let bytes = particulars.complete_listing(folder, fs::read(file)?)?;
        let mut message: Message = serde_json::from_slice(&bytes)?;
        if message.protocol != VERSION {
            return Err(io::Error::other(OtherVersion(message.protocol)));
        }
        let tests = message.take_tests(root, particulars);
        let setting_keys = message.environment.as_ref().map(EnvironmentMessage::keys);
        let listing = Listing {
            runner: message.runner,
            project: path_from(root, &message.project).unwrap_or_default(),
            part: message.part,
            granularity: match message.unit {
                Unit::Test => Granularity::Test,
                Unit::File => Granularity::File,
            },
            cached_order: message.cached_order.filter(|order| has_each_once(order, tests.len())),
            tests,
            filtered: message.filtered,
            complete: message.complete,
            filtered_out: message.filtered_out,
            workers: message.workers,
            shares_processes: message.shares_processes,
            ordered_by: message.ordered_by,
            environment: message.environment.map(|found| found.into_environment(particulars)),
        };
        let logs = message.logs.unwrap_or(1);
        Ok(Self { listing, logs, setting_keys: setting_keys.unwrap_or_default() })
    }
}

impl Message {
    fn take_tests(&mut self, root: &Path, particulars: &dyn Particulars) -> Vec<Test> {
        let mut tests = Vec::new();
        let mut seen = HashSet::default();
        // Spelling a path may ask the file system, and a shuffled suite has many stretches.
        let mut spelled = HashMap::default();
        for Stretch { path, tests: ids } in &self.files {
            let file = spelled.entry(path.as_os_str()).or_insert_with(|| listed_file(root, path));
            for id in ids {
                // A file that the command names twice can be collected twice.
                if !seen.insert(id) {
                    continue;
                }
                let junit = self.junit.remove(id).or_else(|| particulars.junit_name(id));
                tests.push(Test {
                    id: TestId { text: id.clone(), junit, file: Some(file.clone()) },
                    tie: self.ties.remove(id),
                    setups: self.setups.remove(id).unwrap_or_default(),
                    pin: self.pins.remove(id).unwrap_or_default(),
                    ..Test::default()
                });
            }
        }
        tests
    }
}

impl EnvironmentMessage {
    fn keys(&self) -> SettingKeys {
        let mut by_test = BTreeMap::new();
        for (test, settings) in &self.settings_by_test {
            by_test.insert(test.clone(), settings.keys().cloned().collect());
        }
        SettingKeys { of_all: self.settings.keys().cloned().collect(), by_test }
    }

    fn into_environment(self, particulars: &dyn Particulars) -> Environment {
        let mut settings = self.settings;
        settings.extend(self.settings_by_test.into_values().flatten());
        settings.extend(self.settings_if_read);
        for (name, version) in particulars.installed_packages(&self.package_folders) {
            settings.insert(package_key(&name), version);
        }
        Environment { interpreter: self.interpreter, settings }
    }
}

/// Whether `order` is one of the positions below `count`.
fn has_each_once(order: &[usize], count: usize) -> bool {
    let mut positions = order.to_vec();
    positions.sort_unstable();
    positions.into_iter().eq(0..count)
}
