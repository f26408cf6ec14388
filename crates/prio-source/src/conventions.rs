//! The names that have a meaning of their own in a language's projects.

/// The names that have a meaning of their own in a language's projects.
#[derive(Debug)]
pub struct Conventions {
    /// How the names of the methods start that the language calls by itself.
    pub special_method_prefix: Option<&'static str>,
    /// The name of the method that stands for its class in a runner's coverage.
    pub constructor: Option<&'static str>,
    /// The names, without their ending, of the files that hold what tests share.
    pub test_helper_modules: &'static [&'static str],
    /// Where tests may lie in any file, the name of the module that holds them there.
    pub inline_test_module: Option<&'static str>,
    /// Whether the tests of many files run in one process, which loads each module once for all.
    pub tests_share_modules: bool,
    /// The method that is told of each new subclass.
    pub subclass_hook: Option<&'static str>,
    /// The method that gives a class's subclasses.
    pub lists_subclasses: Option<&'static str>,
    /// The attributes by which code reads descriptions.
    pub description_members: &'static [&'static str],
    /// The names, without their ending, of the files that count by their place, with no import of them.
    pub unimported_modules: &'static [&'static str],
    /// Files that make their folder a package of its own.
    pub manifests: &'static [&'static str],
    /// How the names of files end that only tools read, in lower case.
    pub inert_endings: &'static [&'static str],
    /// How those of such files at the root start.
    pub inert_starts: &'static [&'static str],
    /// Folders of such files at the root.
    pub inert_folders: &'static [&'static str],
}

impl Conventions {
    /// Those that hold in any language.
    pub(crate) const COMMON: Self = Self {
        special_method_prefix: None,
        constructor: None,
        test_helper_modules: &[],
        inline_test_module: None,
        tests_share_modules: false,
        subclass_hook: None,
        lists_subclasses: None,
        description_members: &[],
        unimported_modules: &[],
        manifests: &[],
        inert_endings: &[],
        inert_starts: &[],
        inert_folders: &[],
    };

    /// Whether the language calls a method of this name though no code mentions it.
    pub fn is_special_method(&self, name: &str) -> bool {
        self.special_method_prefix.is_some_and(|prefix| name.starts_with(prefix))
    }
}
