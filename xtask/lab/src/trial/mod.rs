//! What `commits` and `faults` share: a clone of someone's repository, and its tests run in it
//! plainly or through a tool that selects.

mod runner;
mod seen;
mod selecting;
mod tool;

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result};
use xtask::workspace;

pub use self::runner::{Runner, is_of_tests};
pub use self::seen::{Catch, Seen, mean, percent};
pub use self::tool::Tool;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The git repository, as a path or a URL
    repository: String,
    /// A shell command to run in the clone after each checkout, such as one that builds a version file
    #[arg(long, value_name = "COMMAND")]
    prepare: Option<String>,
    /// What the command starts. For Jest and Vitest it must pass further flags on to them
    #[arg(long, value_enum, default_value = "pytest")]
    runner: Runner,
    /// What to run beside the plain command; `--tool` alone is nothing [default: prio and its rival]
    #[arg(long, value_enum, num_args = 0..)]
    tool: Option<Vec<Tool>>,
    /// The prio to measure [default: this checkout's]
    #[arg(long, value_name = "FILE")]
    prio: Option<PathBuf>,
    /// The test command. For pytest, the clone and its `src` come first on Python's path
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub struct Trial {
    pub name: String,
    pub runner: Runner,
    pub tools: Vec<Tool>,
    /// Where the results are kept.
    pub home: PathBuf,
    pub tree: PathBuf,
    /// The commit that the repository has checked out.
    pub tip: String,
    /// After so many seconds a run counts as hung.
    time_limit: Cell<u64>,
    prio: PathBuf,
    prepare: Option<String>,
    command: Vec<String>,
}

impl Trial {
    /// Clones the repository afresh into `target/TASK/NAME`.
    pub fn new(task: &str, args: Args) -> Result<Self> {
        let source =
            fs::canonicalize(&args.repository).unwrap_or_else(|_| args.repository.clone().into());
        let name = source
            .file_stem()
            .context("the repository has no name")?
            .to_string_lossy()
            .into_owned();
        let home = workspace::target().join(task).join(&name);
        let tree = home.join("tree");
        if tree.exists() {
            fs::remove_dir_all(&tree)?;
        }
        fs::create_dir_all(&home)?;
        args.runner.install_probe(&home)?;
        workspace::stdout(
            Command::new("git").args(["clone", "--no-checkout"]).args([&source, &tree]),
        )?;
        let mut trial = Self {
            name,
            runner: args.runner,
            tools: args.tool.unwrap_or_else(|| vec![Tool::Prio, Tool::rival_on(args.runner)]),
            home,
            tree,
            tip: String::new(),
            time_limit: Cell::new(3600),
            prio: args.prio.map_or_else(workspace::prio, |path| Ok(path.canonicalize()?))?,
            prepare: args.prepare,
            command: args.command,
        };
        trial.tip = trial.git(&["rev-parse", "HEAD"])?.trim().into();
        Ok(trial)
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
        let time = UNIX_EPOCH + Duration::from_secs(hash(bytes) % (1 << 30));
        Ok(fs::File::options().write(true).open(path)?.set_modified(time)?)
    }

    /// From now on, a run that takes far longer than `usual` counts as hung.
    pub fn limit_time(&self, usual: &Seen, spare_seconds: u64) {
        self.time_limit.set(spare_seconds + 4 * usual.wall as u64);
    }

    pub fn run_plainly(&self) -> Result<Seen> {
        self.run(&[], &[])
    }

    /// Runs the test command between the words of `before` and `after`.
    fn run(&self, before: &[&OsStr], after: &[&str]) -> Result<Seen> {
        // A fault can loop forever.
        let mut command = Command::new("timeout");
        command.args(["--signal=KILL", &self.time_limit.get().to_string()]);
        command.args(before).args(&self.command);
        self.runner.watch(&self.home, &self.tree, &mut command)?;
        command.args(after).current_dir(&self.tree).stdin(Stdio::null());
        let log = fs::File::create(self.home.join("last.log"))?;
        let start = Instant::now();
        let code = command.stdout(log.try_clone()?).stderr(log).status()?.code();
        let wall = start.elapsed().as_secs_f64();
        Ok(Seen { code, wall, ..self.runner.seen(&self.home, &self.tree)? })
    }

    /// The folder for the results of `tool`, or of plain runs. Another command or binary has another.
    pub fn results(&self, tool: Option<Tool>) -> Result<PathBuf> {
        let binary = if tool == Some(Tool::Prio) { fs::read(&self.prio)? } else { Vec::new() };
        let stamp = hash((&self.command, &self.prepare, binary));
        let folder = self.home.join(format!("{}-{stamp:016x}", tool.map_or("plain", Tool::name)));
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
