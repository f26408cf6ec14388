//! prio walks the work tree itself. Git's own list of files is the independent answer.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use prio_impact::Tree;
use prio_repo::{Repository, Workspace};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FOLDERS: [&str; 7] =
    ["", "src/", "src/gen/", "build/", "build/deep/", "a b/", "node_modules/"];
const NAMES: [&str; 5] = ["one.py", "two.log", "keep.log", "ü.txt", "data"];
const RULES: [&str; 7] = ["*.log", "!keep.log", "build/", "/src/gen", "data", "*", "!*.py"];

fn git(root: &Path, args: &[&str]) -> String {
    let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
    let output = Command::new("git").args(identity).args(args).current_dir(root).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

fn add_files(root: &Path, count: usize, random: &mut ChaCha8Rng) -> Vec<String> {
    let mut paths = Vec::new();
    for _ in 0..count {
        let path = format!("{}{}", FOLDERS.choose(random).unwrap(), NAMES.choose(random).unwrap());
        write(root, &path, "text");
        paths.push(path);
    }
    paths
}

fn listed_by_git(root: &Path) -> Vec<String> {
    let listed = git(root, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    let mut files: Vec<String> = listed.split_terminator('\0').map(String::from).collect();
    files.retain(|path| root.join(path).exists());
    files.sort_unstable();
    files
}

#[test]
fn the_files_are_those_that_git_lists_also_after_some_have_come_and_gone() {
    for seed in 0..25 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        git(root, &["init", "--quiet"]);
        for _ in 0..2 {
            let rules: Vec<&str> = RULES.sample(&mut random, 3).copied().collect();
            let place = FOLDERS.choose(&mut random).unwrap();
            write(root, &format!("{place}.gitignore"), &rules.join("\n"));
        }
        // A file may be tracked though a rule ignores it.
        let tracked = add_files(root, 5, &mut random);
        for path in &tracked {
            git(root, &["add", "--force", path]);
        }
        if random.random() {
            git(root, &["commit", "--quiet", "--no-gpg-sign", "--message=Start"]);
        }
        add_files(root, 8, &mut random);

        let repo = Repository::discover(root);
        let workspace = Workspace::new(&repo, &root.join(".prio/history.db"));
        assert_eq!(workspace.tree().files(), listed_by_git(root), "seed {seed}");

        // The times of files come from a clock that ticks every few milliseconds.
        thread::sleep(Duration::from_millis(20));
        fs::remove_file(root.join(&tracked[0])).unwrap();
        add_files(root, 3, &mut random);
        assert_eq!(workspace.tree().files(), listed_by_git(root), "seed {seed}, later");
    }
}
