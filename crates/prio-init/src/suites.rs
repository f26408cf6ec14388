//! Finds a repository's test suites.

use std::path::Path;

use prio_runners::{RUNNERS, Recipe, Runner, broken_manifests, plain_names_in};

/// Folders whose manifests are not those of a project with its own tests.
const NO_PROJECTS: &str = "bench benches benchmark benchmarks build demo dist doc docs example \
    examples fuzz node_modules playground research target test tests third_party vendor venv";

/// One runner's tests in one folder.
#[derive(Debug, Clone)]
pub struct DetectedSuite {
    /// What its jobs and its store are called. No other suite of the repository has it.
    pub name: String,
    /// The runner's name.
    pub runner: &'static str,
    /// The folder, from the repository's root, or `None` for the root itself.
    pub folder: Option<String>,
    /// How it is run.
    pub recipe: Recipe,
}

impl DetectedSuite {
    /// The suite that `runner` finds in `folder`, or without one at `root` itself.
    fn find(runner: &dyn Runner, root: &Path, folder: Option<&str>) -> Option<Self> {
        let recipe = runner.recipe(&root.join(folder.unwrap_or("")))?;
        let name = match folder {
            // A job's name may hold no dot.
            Some(folder) => format!("{}-{}", runner.name(), folder.replace('.', "-")),
            None => runner.name().into(),
        };
        Some(Self { name, runner: runner.name(), folder: folder.map(String::from), recipe })
    }

    /// The file that lists its dependencies, from the repository's root.
    pub(crate) fn dependency_file(&self) -> Option<String> {
        let file = self.recipe.downloads.listed_in.as_ref()?;
        match &self.folder {
            Some(folder) => Some(format!("{folder}/{file}")),
            None => Some(file.clone()),
        }
    }

    /// Takes on what `other` installs, where both are one suite.
    fn install_for(&mut self, other: Self) {
        for line in other.recipe.install {
            if self.folder == other.folder && !self.recipe.install.contains(&line) {
                self.recipe.install.push(line);
            }
        }
    }

    /// One script may start several runners, and is then one suite.
    fn repeats(&self, other: &Self) -> bool {
        let is_same_run =
            self.folder == other.folder && self.recipe.command == other.recipe.command;
        is_same_run || self.name == other.name
    }
}

/// Each runner's suite at `root`, or if it has none there, its suites in the folders just below.
pub fn find_suites(root: &Path) -> Vec<DetectedSuite> {
    let folders = project_folders(root);
    let mut suites: Vec<DetectedSuite> = Vec::new();
    for &runner in RUNNERS {
        for suite in suites_of(runner, root, &folders) {
            match suites.iter_mut().find(|earlier| suite.repeats(earlier)) {
                Some(earlier) => earlier.install_for(suite),
                None => suites.push(suite),
            }
        }
    }
    suites
}

/// What is wrong with each manifest that [`find_suites`] cannot read.
pub fn unread_manifests(root: &Path) -> Vec<prio_formats::Error> {
    let mut errors = broken_manifests(root);
    for folder in project_folders(root) {
        errors.extend(broken_manifests(&root.join(folder)));
    }
    errors
}

fn suites_of(runner: &dyn Runner, root: &Path, folders: &[String]) -> Vec<DetectedSuite> {
    if let Some(suite) = DetectedSuite::find(runner, root, None) {
        return vec![suite];
    }
    folders.iter().filter_map(|folder| DetectedSuite::find(runner, root, Some(folder))).collect()
}

fn project_folders(root: &Path) -> Vec<String> {
    let mut folders = plain_names_in(root);
    folders.retain(|name| !NO_PROJECTS.split_whitespace().any(|other| other == name));
    folders
}
