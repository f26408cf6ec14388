//! What `commits` and `faults` share: a clone of someone's repository, and its tests run in it
//! plainly or through a tool that selects.

mod history;
mod process;
mod reports;
mod runner;
mod seen;
mod selecting;
mod tool;
mod variation;

use std::cell::Cell;
use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result};
use xtask::workspace;

pub use self::history::Files;
use self::process::Launcher;
use self::reports::cases;
pub use self::reports::cases::{Marks, distinct};
pub use self::runner::{Runner, is_of_tests};
pub use self::seen::{Seen, mean, percent};
pub use self::tool::Tool;
pub use self::variation::{Until, Variation};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The git repository, as a path or a URL
    repository: String,
    /// A shell command to run in the clone after each checkout, such as one that installs packages
    #[arg(long, value_name = "COMMAND")]
    prepare: Option<String>,
    /// What the command starts. It must pass further flags on to the runner
    #[arg(long, value_enum, default_value = "pytest")]
    runner: Runner,
    /// The prio to measure [default: this checkout's]
    #[arg(long, value_name = "FILE")]
    prio: Option<PathBuf>,
    /// Where to keep the clone and the results [default: under `target`, or for nextest under the
    /// folder of temporary files]
    #[arg(long, value_name = "FOLDER")]
    work: Option<PathBuf>,
    /// The test command. For pytest, the clone and its `src` come first on Python's path
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub struct Trial {
    pub name: String,
    pub runner: Runner,
    /// Where the results are kept.
    pub home: PathBuf,
    pub tree: PathBuf,
    /// The commit that the repository has checked out.
    pub tip: String,
    /// After so many seconds a run counts as hung.
    time_limit: Cell<u64>,
    launcher: Launcher,
    prio: PathBuf,
    prepare: Option<String>,
    command: Vec<String>,
}

impl Trial {
    /// Clones the repository afresh into `NAME` under the folder of work, by default `target/TASK`.
    pub fn new(task: &str, args: Args) -> Result<Self> {
        let source =
            fs::canonicalize(&args.repository).unwrap_or_else(|_| args.repository.clone().into());
        let name = source
            .file_stem()
            .context("the repository has no name")?
            .to_string_lossy()
            .into_owned();
        let home = args.work.unwrap_or_else(|| default_work(task, args.runner)).join(&name);
        fs::create_dir_all(&home)?;
        let home = home.canonicalize()?;
        let launcher = Launcher::new(&home)?;
        let prio = copy_into(&home, &args.prio.map_or_else(workspace::prio, Ok)?)?;
        // A runner may list the folder above, so the results must not lie there.
        let tree = home.join("clone/tree");
        if tree.exists() {
            fs::remove_dir_all(&tree)?;
        }
        args.runner.install_probe(&home)?;
        workspace::stdout(
            Command::new("git").args(["clone", "--no-checkout"]).args([&source, &tree]),
        )?;
        let mut trial = Self {
            name,
            runner: args.runner,
            home,
            tree,
            tip: String::new(),
            time_limit: Cell::new(3600),
            launcher,
            prio,
            prepare: args.prepare,
            command: args.command,
        };
        trial.tip = trial.git(&["rev-parse", "HEAD"])?.trim().into();
        Ok(trial)
    }

    /// Where the last run's output is, for a message.
    pub fn logs(&self) -> String {
        format!("last.stdout and last.stderr in {}", self.home.display())
    }

    pub fn git(&self, args: &[&str]) -> Result<String> {
        workspace::stdout(Command::new("git").current_dir(&self.tree).args(args))
    }

    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let mut git = Command::new("git");
        git.current_dir(&self.tree).args(["cat-file", "blob", &format!("{commit}:{path}")]);
        let output = git.output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// Checks `commit` out as the default branch, as CI would after a push.
    pub fn check_out(&self, commit: &str) -> Result<()> {
        self.git(&["checkout", "--quiet", "--force", "-B", "main", commit])?;
        self.git(&["update-ref", "refs/remotes/origin/main", commit])?;
        self.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main"])?;
        self.git(&["clean", "--quiet", "--force", "-d"])?;
        self.prepare()
    }

    fn prepare(&self) -> Result<()> {
        let Some(script) = &self.prepare else { return Ok(()) };
        workspace::stdout(Command::new("sh").current_dir(&self.tree).args(["-c", script])).map(drop)
    }

    /// Does `work` while each file holds its text, or with `None` is gone.
    pub fn with_files<T>(
        &self,
        files: &[(String, Option<Vec<u8>>)],
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let mut originals = Vec::new();
        for (path, bytes) in files {
            originals.push((path, fs::read(self.tree.join(path)).ok()));
            self.write(path, bytes.as_deref())?;
        }
        let outcome = self.prepare().and_then(|()| work());
        for (path, bytes) in originals {
            self.write(path, bytes.as_deref())?;
        }
        self.prepare()?;
        outcome
    }

    /// Python would trust a file's bytecode for a text of the same size from the same second, so
    /// each text gets a second of its own.
    fn write(&self, path: &str, bytes: Option<&[u8]>) -> Result<()> {
        let path = self.tree.join(path);
        let Some(bytes) = bytes else {
            if path.exists() {
                fs::remove_file(path)?;
            }
            return Ok(());
        };
        fs::create_dir_all(path.parent().context("it lies in the clone")?)?;
        fs::write(&path, bytes)?;
        if self.runner.builds_by_time() {
            return Ok(());
        }
        let time = UNIX_EPOCH + Duration::from_secs(hash(bytes) % (1 << 30));
        Ok(File::options().write(true).open(path)?.set_modified(time)?)
    }

    /// From now on, a run that takes far longer than `usual` counts as hung.
    pub fn limit_time(&self, usual: &Seen, spare_seconds: u64) {
        self.time_limit.set(spare_seconds + (4.0 * usual.wall) as u64);
    }

    pub fn run_plainly(&self, variation: &Variation) -> Result<Seen> {
        self.run(&[], &self.runner.without_result_cache(variation))
    }

    /// The same, where each test case of Vitest counts as a test, with the marks that it left.
    pub fn run_by_case(&self, variation: &Variation) -> Result<(Seen, Marks)> {
        let seen = self.run_plainly(variation)?;
        let reports = self.runner.read_reports(&self.home, &self.tree)?;
        Ok(cases::read(&reports, &self.tree, seen))
    }

    /// Runs the test command, after the words of `wrapper`.
    fn run(&self, wrapper: &[String], variation: &Variation) -> Result<Seen> {
        let words = self.runner.words(&self.command, variation);
        let mut command = self.command_of(&[wrapper, &words].concat());
        self.runner.watch(&self.home, &self.tree, variation, &mut command)?;
        command.envs(&variation.variables);
        let ended = self.launcher.run(command, self.runner.signs_to_stop(variation.until))?;
        let seen = self.runner.seen(&self.home, &self.tree, &self.launcher.stdout()?)?;
        Ok(Seen { code: ended.code, has_hung: ended.has_hung, wall: ended.wall, ..seen })
    }

    /// Whether a shell command succeeds in the clone, under the limits and variables of a run.
    pub fn succeeds(&self, script: &str, variation: &Variation) -> Result<bool> {
        let mut command = self.command_of(&["sh", "-c", script].map(String::from));
        command.envs(&variation.variables);
        Ok(self.launcher.run(command, &[])?.code == Some(0))
    }

    fn command_of(&self, words: &[String]) -> Command {
        let mut command = process::limited(words, self.time_limit.get());
        command.current_dir(&self.tree);
        command
    }

    /// The folder for the results of `tool`, or of plain runs. Another command, binary or `method`
    /// has another.
    pub fn results(&self, tool: Option<Tool>, method: impl Hash) -> Result<PathBuf> {
        let is_of_prio = tool.is_some_and(Tool::is_of_prio);
        let binary = if is_of_prio { fs::read(&self.prio)? } else { Vec::new() };
        let stamp = hash((&self.command, &self.prepare, binary, method));
        let folder = self.home.join(format!("{}-{stamp:016x}", tool.map_or("plain", Tool::name)));
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

fn default_work(task: &str, runner: Runner) -> PathBuf {
    // Under `target`, Cargo would take the clone for a part of this workspace.
    if runner == Runner::Nextest {
        return env::temp_dir().join(format!("prio-{task}"));
    }
    workspace::target().join(task)
}

/// A copy of the binary, which a build cannot replace in the middle of a measurement.
fn copy_into(home: &Path, prio: &Path) -> Result<PathBuf> {
    let draft = home.join("prio.draft");
    fs::copy(prio, &draft).with_context(|| format!("cannot copy {}", prio.display()))?;
    let copy = home.join("prio");
    fs::rename(draft, &copy)?;
    Ok(copy)
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
