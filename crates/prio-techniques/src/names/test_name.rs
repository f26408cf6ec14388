use std::path::Path;

/// A test's id, and its file if a runner or a report named one.
#[derive(Debug, Clone, Copy)]
pub struct TestName<'a> {
    /// The id.
    pub id: &'a str,
    /// The file.
    pub file: Option<&'a str>,
}

impl<'a> TestName<'a> {
    /// The id without its parameters.
    pub fn bare(self) -> &'a str {
        self.id.split('[').next().unwrap_or_default()
    }

    /// The file that was named for the test, or that its id begins with.
    pub fn path(self) -> Option<&'a str> {
        let first = self.bare().split("::").next().filter(|first| {
            matches!(extension(first), "py" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts")
        });
        self.file.or(first)
    }

    /// Whether the test is said to lie at `path`. Reports name files from one folder or another.
    pub fn surely_lies_in(self, path: &str) -> bool {
        self.path().is_some_and(|file| {
            let file = file.replace('\\', "/");
            let file = Path::new(file.trim_start_matches("./"));
            Path::new(path).ends_with(file) || file.ends_with(path)
        })
    }

    /// The same, or for a test with no file, whether its class or module is named like the file.
    pub fn may_lie_in(self, path: &str) -> bool {
        let stem = stem(path);
        match self.path() {
            Some(file) => file.contains(stem) && self.surely_lies_in(path),
            None => self.bare().split(['.', ':', ' ', '/', '$']).any(|part| part == stem),
        }
    }
}

/// A file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(super) fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}
