//! The temporary folder of `go test`. With `-work`, Go names it and leaves the clearing up to prio.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::{env, fs};

use super::arguments::Arguments;

/// From this release on, Go names the folder among its events and not on stderr.
const FIRST_MINOR_WITH_BUILD_EVENTS: u32 = 24;

pub(super) struct WorkFolder {
    announcement: Announcement,
    /// The folder of each package's test binary. Go makes them all before it runs any.
    of_package: Option<HashMap<String, PathBuf>>,
    is_users: bool,
}

/// Go's line `WORK=PATH`.
#[derive(Clone)]
struct Announcement {
    path: Arc<OnceLock<PathBuf>>,
    is_for_user: bool,
}

impl Announcement {
    /// Whether `line` is it, and the plain command would not have printed it.
    fn take_own(&self, line: &str) -> bool {
        let Some(path) = line.trim_end().strip_prefix("WORK=") else { return false };
        let path = Path::new(path);
        // The folder will be deleted, so nothing else may pass for it.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("go-build") && self.path.set(path.into()).is_ok() && !self.is_for_user
    }
}

impl WorkFolder {
    pub(super) fn keep(arguments: &mut Arguments) -> Self {
        let is_users = arguments.has("work");
        let is_for_user = is_users || arguments.has("x");
        arguments.set("work", "true");
        let announcement = Announcement { path: Arc::default(), is_for_user };
        Self { announcement, of_package: None, is_users }
    }

    pub(super) fn is_named_on_stderr(minor_version: Option<u32>) -> bool {
        minor_version.is_some_and(|minor| minor < FIRST_MINOR_WITH_BUILD_EVENTS)
            || env::var("GODEBUG").is_ok_and(|value| value.contains("gotestjsonbuildtext=1"))
    }

    /// Whether `line` names the folder, and only for prio's sake.
    pub(super) fn take_own(&self, line: &str) -> bool {
        self.announcement.take_own(line)
    }

    /// Passes Go's `stderr` on, but for that line.
    pub(super) fn relay(
        &self,
        stderr: impl Read + Send + 'static,
        is_silent: bool,
    ) -> JoinHandle<()> {
        let announcement = self.announcement.clone();
        thread::spawn(move || {
            for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                if !announcement.take_own(&String::from_utf8_lossy(&line)) && !is_silent {
                    let _ = io::stderr().write_all(&[&line[..], b"\n"].concat());
                }
            }
        })
    }

    /// For a package that has ended. Its binary goes at once, since all together may fill a disk.
    pub(super) fn move_log(&mut self, package: &str, file: &Path) {
        let Some(work) = self.announcement.path.get() else { return };
        let folders = self.of_package.get_or_insert_with(|| folders_of_packages(work));
        let Some(folder) = folders.get(package) else { return };
        if fs::copy(folder.join("testlog.txt"), file).is_err() {
            let _ = fs::remove_file(file);
        }
        if !self.is_users {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        if !self.is_users
            && let Some(work) = self.announcement.path.get()
        {
            let _ = fs::remove_dir_all(work);
        }
    }
}

fn folders_of_packages(work: &Path) -> HashMap<String, PathBuf> {
    let mut folders = HashMap::new();
    for entry in fs::read_dir(work).into_iter().flatten().flatten() {
        if let Ok(main) = fs::read_to_string(entry.path().join("_testmain.go"))
            && let Some((_, rest)) = main.split_once("testdeps.ImportPath = \"")
            && let Some((package, _)) = rest.split_once('"')
        {
            folders.insert(package.to_string(), entry.path());
        }
    }
    folders
}
