//! The hunks of past commits, to take back one at a time.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Hunk {
    old: String,
    new: String,
    /// How many lines of context it starts with.
    lead: usize,
}

/// A file with a hunk taken back.
#[derive(Debug, PartialEq, Eq)]
pub struct TakenBack {
    /// The first line that changes, from 0.
    pub at: usize,
    pub text: String,
}

impl Hunk {
    /// `None` unless `text` still has the hunk's lines, and in one spot alone.
    pub fn take_back(&self, text: &str) -> Option<TakenBack> {
        let start = text.find(&self.new)?;
        let before = &text[..start];
        let starts_a_line = before.is_empty() || before.ends_with('\n');
        if !starts_a_line || text.rfind(&self.new) != Some(start) {
            return None;
        }
        let at = before.lines().count() + self.lead;
        Some(TakenBack { at, text: text.replacen(&self.new, &self.old, 1) })
    }
}

/// Those of the last 300 commits, by path. A clone that lacks old texts gives those that it has.
pub fn of_last_commits(tree: &Path) -> Result<BTreeMap<String, Vec<Hunk>>> {
    let mut git = Command::new("git");
    git.current_dir(tree).args(["log", "-300", "--no-merges", "--format=", "--patch", "-U1"]);
    // The user's settings must not change which faults are drawn.
    git.args(["--no-renames", "--no-color", "--no-prefix", "--diff-algorithm=myers"]);
    Ok(parse(&String::from_utf8_lossy(&git.output()?.stdout)))
}

fn parse(patches: &str) -> BTreeMap<String, Vec<Hunk>> {
    let mut by_path: BTreeMap<String, Vec<Hunk>> = BTreeMap::new();
    for patch in patches.split("\ndiff --git ") {
        let mut parts = patch.split("\n@@ ");
        let header = parts.next().unwrap_or_default();
        let Some((_, path)) = header.rsplit_once("\n+++ ") else { continue };
        if !header.contains("\nnew file mode ") {
            by_path.entry(path.trim_end().into()).or_default().extend(parts.map(parse_hunk));
        }
    }
    by_path
}

fn parse_hunk(text: &str) -> Hunk {
    let mut hunk = Hunk::default();
    let lines = text.split('\n').skip(1);
    hunk.lead = lines.clone().take_while(|line| line.starts_with(' ')).count();
    for line in lines {
        if let Some(old) = line.strip_prefix([' ', '-']) {
            hunk.old.extend([old, "\n"]);
        }
        if let Some(new) = line.strip_prefix([' ', '+']) {
            hunk.new.extend([new, "\n"]);
        }
    }
    hunk
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCHES: &str = "diff --git a.txt a.txt\n--- a.txt\n+++ a.txt\n\
        @@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n@@ -9,1 +9,2 @@ f\n y\n+z\n\
        diff --git n.txt n.txt\nnew file mode 100644\n--- /dev/null\n+++ n.txt\n@@ -0,0 +1 @@\n+n\n";

    #[test]
    fn one_hunk_is_taken_back_wherever_its_lines_now_are() {
        let by_path = parse(PATCHES);
        assert_eq!(Vec::from_iter(by_path.keys()), ["a.txt"]);
        let taken_back = by_path["a.txt"][0].take_back("new\na\nB\nc\ny\nz\n");
        assert_eq!(taken_back, Some(TakenBack { at: 2, text: "new\na\nb\nc\ny\nz\n".into() }));
    }

    #[test]
    fn a_hunk_whose_lines_are_gone_or_there_twice_stays() {
        let hunk = &parse(PATCHES)["a.txt"][1];
        for text in ["y\n", "xy\nz\n", "y\nz\ny\nz\n"] {
            assert_eq!(hunk.take_back(text), None, "{text}");
        }
    }
}
