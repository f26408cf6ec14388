//! Output that is written whole or not at all.
//!
//! A folder holds a list of the files that prio made in it. Only those are ever replaced or removed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::failure::bad_input;

const MANIFEST: &str = ".prio-output";

/// Paths of files, relative to a folder.
type Names = BTreeSet<PathBuf>;

/// Writes `files`, each a relative path with its content, into `folder`, as [`write_with`] does.
pub fn write(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Result<()> {
    write_with(folder, |draft| {
        for (name, content) in files {
            let path = draft.join(&name);
            create_parent(&path)
                .and_then(|()| fs::write(&path, content))
                .with_context(|| cannot_write(&folder.join(name)))?;
        }
        Ok(())
    })
}

/// Lets `fill` write into an empty draft folder, and then moves all of it into `folder`, in place of
/// prio's earlier output there. On any error `folder` stays as it was.
pub fn write_with(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let cannot = || cannot_write(folder);
    let scratch = scratch_near(folder)?;
    let (draft, aside) = (scratch.path().join("new"), scratch.path().join("old"));
    fs::create_dir(&draft).with_context(cannot)?;
    fill(&draft)?;
    let new = files_under(&draft).with_context(cannot)?;
    write_manifest(&draft, &new)?;
    if !folder.exists() {
        return create_parent(folder).and_then(|()| fs::rename(draft, folder)).with_context(cannot);
    }

    let old = own_files(folder).with_context(cannot)?;
    if let Some(foreign) = new.difference(&old).find_map(|name| obstacle(folder, name)) {
        return Err(bad_input(format!(
            "{} is in the way, and prio did not make it\n  move it, or name another folder",
            foreign.display()
        )));
    }
    // The list covers both outputs while they change places, so a killed prio can be run again.
    write_manifest(folder, &(&old | &new))?;
    let out = old.iter().map(|name| (folder.join(name), aside.join(name)));
    let new_and_list = new.iter().map(PathBuf::as_path).chain([Path::new(MANIFEST)]);
    let into = new_and_list.map(|name| (draft.join(name), folder.join(name)));
    move_all(out.chain(into)).with_context(cannot)?;
    for name in &old {
        // Only a folder that is now empty goes.
        let _ = above(name).try_for_each(|parent| fs::remove_dir(folder.join(parent)));
    }
    Ok(())
}

/// Replaces the file that the user named, so that a reader sees all of the old or all of the new.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let cannot = || cannot_write(path);
    // Renaming over a link, or a device such as /dev/stdout, would replace the thing itself.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if path.is_dir() {
        return Err(bad_input(format!("{} is a folder; name a file", path.display())));
    } else if path.exists() && !path.is_file() {
        return fs::write(path, content).with_context(cannot);
    }
    let scratch = scratch_near(path.parent().unwrap_or(&path))?;
    let draft = scratch.path().join("new");
    fs::write(&draft, content)
        .and_then(|()| create_parent(&path))
        .and_then(|()| fs::rename(&draft, &path))
        .with_context(cannot)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// A temporary folder on the file system of `folder`, which need not exist yet.
fn scratch_near(folder: &Path) -> Result<TempDir> {
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    if !nearest.is_dir() {
        return Err(bad_input(format!("{} is a file, not a folder", nearest.display())));
    }
    let scratch = tempfile::Builder::new().prefix(".prio-draft-").tempdir_in(nearest);
    scratch.with_context(|| format!("cannot write in {}", nearest.display()))
}

fn files_under(folder: &Path) -> io::Result<Names> {
    let mut names = Names::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if entry.file_type()?.is_dir() {
            names.extend(files_under(&entry.path())?.iter().map(|inner| name.join(inner)));
        } else {
            names.insert(name);
        }
    }
    Ok(names)
}

fn write_manifest(folder: &Path, names: &Names) -> Result<()> {
    write_file(&folder.join(MANIFEST), serde_json::to_string_pretty(names)? + "\n")
}

/// The listed files that are still plain files inside `folder`. A damaged list claims none.
fn own_files(folder: &Path) -> io::Result<Names> {
    let listed = fs::read(folder.join(MANIFEST)).unwrap_or_default();
    let mut names: Names = serde_json::from_slice(&listed).unwrap_or_default();
    let folder = fs::canonicalize(folder)?;
    names.retain(|name| {
        let path = folder.join(name);
        let is_direct = fs::canonicalize(&path).is_ok_and(|real| real == path);
        name.is_relative() && is_direct && path.is_file()
    });
    Ok(names)
}

/// The folders between a relative path and its base, innermost first.
fn above(name: &Path) -> impl Iterator<Item = &Path> {
    name.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty())
}

/// What stands where `name` or a folder above it has to go.
fn obstacle(folder: &Path, name: &Path) -> Option<PathBuf> {
    let kind = |name: &Path| fs::symlink_metadata(folder.join(name)).ok();
    let no_folder = above(name).find(|parent| kind(parent).is_some_and(|it| !it.is_dir()));
    no_folder.or(kind(name).map(|_| name)).map(|name| folder.join(name))
}

/// Makes every move, or undoes those that it has made.
fn move_all(moves: impl Iterator<Item = (PathBuf, PathBuf)>) -> io::Result<()> {
    let mut made = Vec::new();
    for (from, to) in moves {
        if let Err(error) = create_parent(&to).and_then(|()| fs::rename(&from, &to)) {
            made.iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
            return Err(error);
        }
        made.push((from, to));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<String> {
        let names = files_under(folder).unwrap().into_iter().filter(|it| !it.ends_with(MANIFEST));
        let read = |name: &Path| fs::read_to_string(folder.join(name)).unwrap();
        names.map(|name| format!("{}={}", name.display(), read(&name))).collect()
    }

    #[test]
    fn new_output_replaces_the_old_and_leaves_other_files() {
        let home = TempDir::new().unwrap();
        let out = home.path().join("a/out");
        write(&out, [("page", "1"), ("figures/gone", "1")]).unwrap();
        fs::write(out.join("notes"), "mine").unwrap();
        write(&out, [("page", "2")]).unwrap();
        assert_eq!(contents(home.path()), ["a/out/notes=mine", "a/out/page=2"]);
        assert!(!out.join("figures").exists());
    }

    #[test]
    fn a_file_that_prio_did_not_make_is_never_replaced() {
        for foreign in ["page", "figures"] {
            let out = TempDir::new().unwrap();
            fs::write(out.path().join(foreign), "mine").unwrap();
            let error = write(out.path(), [("page", "1"), ("figures/a", "1")]).unwrap_err();
            assert!(error.to_string().contains(&format!("{foreign} is in the way")), "{error}");
            assert_eq!(contents(out.path()), [format!("{foreign}=mine")]);
        }
    }

    #[test]
    fn a_failure_leaves_nothing_behind() {
        let home = TempDir::new().unwrap();
        write(&home.path().join("old"), [("page", "1")]).unwrap();
        for name in ["old", "new/inner"] {
            let failed = write_with(&home.path().join(name), |draft| {
                fs::write(draft.join("page"), "half")?;
                anyhow::bail!("the disk is full")
            });
            assert!(failed.is_err());
        }
        assert_eq!(contents(home.path()), ["old/page=1"]);
        assert!(!home.path().join("new").exists());
    }

    #[test]
    fn a_failed_move_undoes_the_earlier_ones() {
        let home = TempDir::new().unwrap();
        let at = |name: &str| home.path().join(name);
        fs::write(at("a"), "1").unwrap();
        assert!(move_all([(at("a"), at("b")), (at("absent"), at("c"))].into_iter()).is_err());
        assert_eq!(contents(home.path()), ["a=1"]);
    }

    #[test]
    fn the_list_cannot_claim_a_file_outside_its_folder() {
        let home = TempDir::new().unwrap();
        let (out, outside) = (home.path().join("out"), home.path().join("outside"));
        fs::write(&outside, "mine").unwrap();
        write_manifest(&out, &["../outside".into(), outside].into()).unwrap();
        write(&out, [("page", "1")]).unwrap();
        assert_eq!(contents(home.path()), ["out/page=1", "outside=mine"]);
    }
}
