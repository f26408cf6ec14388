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
    runner: String,
    project: PathBuf,
    part: Option<String>,
    #[serde(default)]
    unit: Unit,
    workers: usize,
    logs: Option<usize>,
    #[serde(default)]
    shares_processes: bool,
    #[serde(default)]
    filtered: bool,
    ordered_by: Option<String>,
    environment: Option<EnvironmentMessage>,
    #[serde(default)]
    files: Vec<Stretch>,
    cached_order: Option<Vec<usize>>,
    #[serde(default)]
    complete: BTreeSet<String>,
    #[serde(default)]
    filtered_out: Vec<String>,
    /// These four are by id, and have only the tests that they apply to.
    #[serde(default)]
    junit: HashMap<String, String>,
    #[serde(default)]
    setups: HashMap<String, Vec<String>>,
    #[serde(default)]
    ties: HashMap<String, String>,
    #[serde(default)]
    pins: HashMap<String, Pin>,
}

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Unit {
    #[default]
    Test,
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
    interpreter: String,
    settings: BTreeMap<String, String>,
    #[serde(default)]
    settings_by_test: BTreeMap<String, BTreeMap<String, String>>,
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
