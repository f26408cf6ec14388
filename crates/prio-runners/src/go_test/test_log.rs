//! What a test binary's log says that it has read. Each line is `open`, `stat`, `getenv` or `chdir`,
//! and then a name.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prio_impact::{Input, Use};

use crate::inputs::{variable, way_from, without_dots};
use crate::paths::resolve;

const HEADING: &str = "# test log";
const NULL_DEVICES: [&str; 2] = ["/dev/null", "NUL"];
/// The running system, and how it reaches the network.
const MACHINE: [&str; 10] = [
    "/dev",
    "/proc",
    "/run",
    "/sys",
    "/etc/hostname",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/pki",
    "/etc/resolv.conf",
    "/etc/ssl",
];

/// What it takes to make sense of one package's log.
pub(super) struct LogReader<'a> {
    pub(super) root: &'a Path,
    pub(super) started: SystemTime,
    /// The folders for temporary files.
    pub(super) temporary: &'a [PathBuf],
    /// Each folder that the tests may have been in when the log began.
    pub(super) folders: Vec<PathBuf>,
    /// Whether the binary has the code to start a program.
    pub(super) can_start_programs: bool,
}

impl LogReader<'_> {
    /// `None` if it is no log that prio knows.
    pub(super) fn uses(mut self, log: &[u8]) -> Option<Vec<Use<u32>>> {
        let mut lines = str::from_utf8(log).ok()?.strip_suffix('\n')?.split('\n');
        if lines.next()? != HEADING {
            return None;
        }
        let mut uses = Vec::new();
        let mut seen = HashSet::new();
        let mut follows_null_device = false;
        for line in lines {
            let (action, name) = line.split_once(' ')?;
            if seen.insert((line, follows_null_device)) {
                match action {
                    // Go sets it to the package's folder.
                    "getenv" if name == "PWD" => {}
                    "getenv" => uses.push(variable(name)),
                    "stat" => self.add_stat(name, &mut uses),
                    "open" => self.add_open(name, follows_null_device, &mut uses),
                    "chdir" => {
                        self.add_stat(name, &mut uses);
                        self.folders = vec![name.into()];
                        seen.clear();
                    }
                    _ => return None,
                }
            }
            follows_null_device = match action {
                "open" => NULL_DEVICES.contains(&name),
                // The program's working folder is looked at in between.
                _ => follows_null_device,
            };
        }
        Some(uses)
    }

    fn add_stat(&self, name: &str, uses: &mut Vec<Use<u32>>) {
        for folder in &self.folders {
            if let Some(way) = self.way_to_input(folder, name) {
                uses.push(Use::Reads(Input::Stat(way)));
            }
        }
    }

    fn add_open(&self, name: &str, follows_null_device: bool, uses: &mut Vec<Use<u32>>) {
        for folder in &self.folders {
            let path = folder.join(name);
            if self.can_start_programs && may_be_a_program(&path, follows_null_device) {
                uses.push(Use::Unseen("starts a program, which prio cannot follow".into()));
            }
            let Some(way) = self.way_to_input(folder, name) else { continue };
            // An open file tells its mode, and a missing one may come back as a folder.
            uses.push(Use::Reads(Input::Stat(way.clone())));
            if path.is_dir() {
                uses.push(Use::Reads(Input::Folder(way)));
            } else {
                uses.push(Use::Reads(Input::File(way)));
            }
        }
    }

    /// `None` for what lies outside the repository and is the machine's, or the tests' own scratch.
    fn way_to_input(&self, folder: &Path, name: &str) -> Option<String> {
        let path = without_dots(&folder.join(name));
        let way = way_from(self.root, &path);
        if !way.starts_with("..") && Path::new(&way).is_relative() {
            return Some(way);
        }
        if MACHINE.iter().any(|place| path.starts_with(place)) {
            return None;
        }
        let is_beside_root =
            Path::new(name).is_relative() && resolve(folder).starts_with(self.root);
        let is_temporary = self.temporary.iter().any(|folder| path.starts_with(folder));
        let is_scratch = match fs::metadata(&path) {
            Ok(found) if found.is_dir() && is_temporary && !is_beside_root => true,
            Ok(found) => found.modified().is_ok_and(|time| time >= self.started),
            Err(_) => is_temporary && !is_beside_root,
        };
        if is_scratch { None } else { Some(way) }
    }
}

/// Starting a program is logged as opening it. One that the tests have built is gone by now, but
/// `os/exec` opens the null device for it first, unless it is given all three streams.
fn may_be_a_program(path: &Path, follows_null_device: bool) -> bool {
    match fs::metadata(path) {
        Ok(found) => found.is_file() && is_executable(path, &found),
        Err(_) => {
            follows_null_device && !NULL_DEVICES.iter().any(|device| path.ends_with(device))
                || path.extension().is_some_and(|ending| ending == "test" || ending == "exe")
        }
    }
}

#[cfg(unix)]
fn is_executable(_: &Path, found: &Metadata) -> bool {
    use std::os::unix::fs::PermissionsExt;

    found.permissions().mode() & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(path: &Path, _: &Metadata) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["bat", "cmd", "com", "exe"].iter().any(|known| ending == *known)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn uses(log: &str) -> Option<Vec<Use<u32>>> {
        let reader = LogReader {
            root: Path::new("/nowhere/project"),
            started: SystemTime::now(),
            temporary: &["/nowhere".into()],
            folders: vec!["/nowhere/project/a".into()],
            can_start_programs: true,
        };
        reader.uses(log.as_bytes())
    }

    #[test]
    fn a_path_starts_in_the_folder_of_its_moment_and_scratch_does_not_count() {
        let log = "# test log\nstat x\nstat ../../y\nstat /proc/1\nchdir /nowhere/scratch\nstat x\n\
                   chdir /nowhere/project\nstat x\n";
        let expected = ["a/x", "../y", "", "x"].map(|way| Use::Reads(Input::Stat(way.into())));
        assert_eq!(uses(log).unwrap(), expected);
    }

    #[test]
    fn a_program_that_is_gone_is_told_from_a_file_that_is() {
        assert_eq!(uses("# test log\nopen /nowhere/tool\n").unwrap(), []);
        let started = uses("# test log\nopen /dev/null\nopen /nowhere/tool\n").unwrap();
        assert!(matches!(started[..], [Use::Unseen(_)]));
    }

    #[test]
    fn a_log_that_is_cut_short_or_has_an_unknown_line_is_refused() {
        for log in ["", "open a\n", "# test log\nopen a", "# test log\nmap a\n"] {
            assert_eq!(uses(log), None, "{log}");
        }
    }
}
