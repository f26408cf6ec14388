//! The patterns of `prio.toml`, which match the ids of tests or the paths of files.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use toml::Spanned;

use super::error::ConfigError;

/// What a pattern is matched against.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// A test's id. Only `*` is special, and it crosses `/`.
    Test,
    /// A path from the root, as in `.gitignore`.
    Path,
}

#[derive(Debug, Default)]
pub(super) struct Patterns {
    globs: GlobSet,
    /// For each glob, the number of the pattern that it came from.
    pattern_of_glob: Vec<usize>,
}

impl Patterns {
    pub(super) fn new(patterns: &[Spanned<String>], target: Target) -> Result<Self, ConfigError> {
        let mut globs = GlobSetBuilder::new();
        let mut pattern_of_glob = Vec::new();
        for (number, pattern) in patterns.iter().enumerate() {
            let compiled =
                compile(pattern.get_ref(), target).map_err(|cause| ConfigError::BadPattern {
                    pattern: pattern.get_ref().clone(),
                    span: pattern.span(),
                    cause,
                })?;
            for glob in compiled {
                globs.add(glob);
                pattern_of_glob.push(number);
            }
        }
        Ok(Self { globs: globs.build().map_err(ConfigError::PatternSet)?, pattern_of_glob })
    }

    pub(super) fn is_match(&self, name: &str) -> bool {
        self.globs.is_match(name)
    }

    /// The number of the last pattern that matches `name`.
    fn last_match(&self, name: &str) -> Option<usize> {
        let glob = self.globs.matches(name).pop()?;
        Some(self.pattern_of_glob[glob])
    }
}

fn compile(pattern: &str, target: Target) -> Result<Vec<Glob>, globset::Error> {
    let texts = match target {
        Target::Test => vec![test_glob(pattern)],
        Target::Path => path_globs(pattern),
    };
    let mut globs = Vec::new();
    for text in texts {
        let mut builder = GlobBuilder::new(&text);
        builder.literal_separator(target == Target::Path).backslash_escape(false);
        globs.push(builder.build()?);
    }
    Ok(globs)
}

/// Brackets are a test's parameters far more often than a class of characters.
fn test_glob(pattern: &str) -> String {
    let literals: Vec<String> = pattern.split('*').map(globset::escape).collect();
    literals.join("*")
}

/// One glob for all that lies below a folder of that name, and one for a file.
fn path_globs(pattern: &str) -> Vec<String> {
    let pattern = pattern.trim_end_matches('/');
    let from_root = if pattern.contains('/') {
        pattern.trim_start_matches("./").trim_start_matches('/').into()
    } else {
        format!("**/{pattern}")
    };
    vec![format!("{from_root}/**"), from_root]
}

/// Patterns with weights, of which the last that matches counts.
#[derive(Debug, Default)]
pub(super) struct Weights {
    patterns: Patterns,
    weights: Vec<f64>,
}

impl Weights {
    /// `rows` may come in any order, since each pattern knows where in the file it stood.
    pub(super) fn new(
        mut rows: Vec<(Spanned<String>, f64)>,
        target: Target,
    ) -> Result<Self, ConfigError> {
        rows.sort_by_key(|(pattern, _)| pattern.span().start);
        let (patterns, weights): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        Ok(Self { patterns: Patterns::new(&patterns, target)?, weights })
    }

    /// 1 where no pattern matches.
    pub(super) fn of(&self, name: &str) -> f64 {
        self.patterns.last_match(name).map_or(1.0, |pattern| self.weights[pattern])
    }
}
