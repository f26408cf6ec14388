//! A published package's tests, in a git repository of their own under `target/overhead`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask::workspace;

pub(super) struct Suite {
    pub(super) python: PathBuf,
    pub(super) tree: PathBuf,
}

impl Suite {
    /// The suite with no edit and no history. The first time, `fill` is given the Python and makes
    /// the tree.
    pub(super) fn prepare(
        name: &str,
        python: &str,
        requirements: &[&str],
        fill: impl FnOnce(&Path, &Path) -> Result<()>,
    ) -> Result<Self> {
        let home = workspace::target().join("overhead").join(name);
        let version = Path::new(python).file_name().unwrap_or_default().display();
        let python =
            workspace::python_with(python, &home.join(format!("venv-{version}")), requirements)?;
        let suite = Self { python, tree: home.join("tree") };
        if !suite.tree.join(".git").exists() {
            fill(&suite.python, &suite.tree)?;
            fs::write(suite.tree.join(".gitignore"), "__pycache__/\n")?;
            suite.git(&["init", "--initial-branch=main"])?;
            suite.git(&["add", "--all"])?;
            suite.git(&["commit", "--no-gpg-sign", "--message=Unpack"])?;
        }
        suite.git(&["checkout", "--force", "main"])?;
        suite.git(&["clean", "--force", "-d", "-x", "--", ".prio", ".testmondata*"])?;
        Ok(suite)
    }

    pub(super) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.tree).env_remove("PRIO_STORE").env_remove("PRIO_OFF");
        command
    }

    /// Names the repository outright, since it lies inside prio's own.
    pub(super) fn git(&self, args: &[&str]) -> Result<String> {
        let mut git = self.command("git");
        git.args(["--git-dir=.git", "--work-tree=.", "-c", "user.name=xtask", "-c", "user.email="]);
        workspace::stdout(git.args(args))
    }
}
