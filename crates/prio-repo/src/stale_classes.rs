//! Tells whether compiled classes still stand for their sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prio_runners::path_from;
use prio_source::class_file::is_compiled_to_classes;
use walkdir::{DirEntry, WalkDir};

/// A source, a resource or a folder of those that has changed since its module was last compiled
/// into the folders and jars of `class_path`.
pub fn source_newer_than_classes(root: &Path, class_path: &[String]) -> Option<String> {
    let mut compiled: BTreeMap<PathBuf, SystemTime> = BTreeMap::new();
    for entry in class_path {
        let entry = root.join(entry);
        let Some(module) = entry.ancestors().skip(1).find(|folder| folder.join("src").is_dir())
        else {
            continue;
        };
        let newest = compiled.entry(module.join("src")).or_insert(SystemTime::UNIX_EPOCH);
        for found in WalkDir::new(&entry).into_iter().flatten() {
            *newest = changed(&found).max(*newest);
        }
    }
    for (sources, compiled) in compiled {
        // A file says more than its folder, which only tells that one has come or gone.
        for found in WalkDir::new(&sources).contents_first(true).sort_by_file_name() {
            if let Ok(found) = found
                && changed(&found) > compiled
                && is_compiled(found.path().strip_prefix(&sources).ok()?)
            {
                return path_from(root, found.path());
            }
        }
    }
    None
}

/// `path` starts below `src`, as in `main/java/Cart.java`.
fn is_compiled(path: &Path) -> bool {
    let is_set = path.starts_with("main") || path.starts_with("test");
    let kind = path.iter().nth(1).and_then(|kind| kind.to_str()).unwrap_or_default();
    is_compiled_to_classes(&path.to_string_lossy())
        || is_set && ["java", "kotlin", "groovy", "scala", "resources"].contains(&kind)
}

fn changed(found: &DirEntry) -> SystemTime {
    let time = found.metadata().ok().and_then(|metadata| metadata.modified().ok());
    time.unwrap_or(SystemTime::UNIX_EPOCH)
}
