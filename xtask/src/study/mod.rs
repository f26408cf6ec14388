use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use prio_report::{IndexEntry, index_page};
use prio_study::Simulation;

use crate::workspace;

/// The real subject that ships with prio, and the techniques that join the 2001 paper's on it.
const REAL_SUBJECT: &str = "data/marshmallow";
const ADDED_TECHNIQUES: [&str; 4] = ["fn-total", "fastest-first", "risk", "optimal"];

/// Run both papers' studies into target/study/NAME, with an index page above
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask study
  cargo xtask study path/to/subject --technique risk --seed 2")]
pub struct Args {
    /// The subject [default: data/marshmallow, and the simulated space and bash]
    subject: Option<PathBuf>,
    /// Flags for `prio study`
    #[arg(allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

pub fn run(args: Args) -> Result<()> {
    let (prio, out) = (workspace::prio()?, workspace::target().join("study"));
    let study = |name: &Path, subject: &[OsString]| {
        let mut command = Command::new(&prio);
        workspace::run(
            command.arg("study").args(subject).args(&args.flags).arg("--out").arg(out.join(name)),
        )
    };
    if let Some(subject) = &args.subject {
        study(&folder_for(subject)?, &[subject.into()])?;
    } else {
        for simulation in Simulation::ALL {
            study(simulation.name().as_ref(), &["--simulate".into(), simulation.name().into()])?;
        }
        let subject = workspace::root().join(REAL_SUBJECT);
        let added = ADDED_TECHNIQUES.map(|name| format!("--technique={name}").into());
        study(&folder_for(&subject)?, &[&[subject.into()], &added[..]].concat())?;
    }
    let index = out.join("index.html");
    fs::write(&index, index_page(&studies_in(&out)?))?;
    eprintln!("wrote {}", index.display());
    Ok(())
}

fn folder_for(subject: &Path) -> Result<PathBuf> {
    let path =
        fs::canonicalize(subject).with_context(|| format!("cannot read {}", subject.display()))?;
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    Ok(name.context("the subject has no name")?.into())
}

/// Every study that `out` holds, earlier ones too.
fn studies_in(out: &Path) -> Result<Vec<(String, IndexEntry)>> {
    let mut studies = Vec::new();
    for entry in fs::read_dir(out)? {
        let entry = entry?;
        if let Ok(summary) = fs::read(entry.path().join("summary.json")) {
            let unreadable = || format!("cannot read the summary in {}", entry.path().display());
            let summary = serde_json::from_slice(&summary).with_context(unreadable)?;
            studies.push((entry.file_name().to_string_lossy().into_owned(), summary));
        }
    }
    studies.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(studies)
}
