use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use prio_console::inputs::distinct_names;
use prio_console::{output, study};
use prio_report::{IndexEntry, IndexRealFaults, index_page};
use prio_study::Simulation;
use serde::de::DeserializeOwned;
use xtask::workspace;

/// The programs of the 2001 and the 2002 paper, in `data/`.
const OF_THE_PAPERS: [&str; 2] = ["space", "bash"];

/// Run the studies into target/study/NAME, with an index page above
#[derive(clap::Args)]
#[command(after_help = "\
With no subject it runs the 2001 paper's study on space, the 2002 paper's on bash, and the study of
real faults on every subject in data/ that allows it. With --everything it runs every study on every
subject with every technique, and compares them, which is slow.

Examples:
  cargo xtask study
  cargo xtask study --everything
  cargo xtask study --real-faults
  cargo xtask study --simulate
  cargo xtask study path/to/subject --technique risk --seed 2")]
pub struct Args {
    /// Study a simulated stand-in for a paper's subject, or with no NAME both
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    simulate: Option<Vec<String>>,
    /// Subjects and flags for `prio study`
    #[arg(allow_hyphen_values = true)]
    words: Vec<OsString>,
}

#[derive(Parser)]
#[command(bin_name = "cargo xtask study", mut_arg("subjects", optional))]
struct Study {
    #[arg(long)]
    everything: bool,
    #[command(flatten)]
    args: study::Args,
}

fn optional(subjects: clap::Arg) -> clap::Arg {
    subjects.required_unless_present(clap::builder::Resettable::Reset)
}

pub fn run(Args { simulate, words }: Args) -> Result<()> {
    let out = workspace::target().join("study");
    let studies = match simulate {
        Some(names) => simulations(&out, names, &words),
        None => studies(parse(&out, &[], &words))?,
    };
    let count = studies.len();
    for (number, args) in (1..).zip(studies) {
        output::say(format_args!("study {number} of {count}, into {}", args.out.display()));
        study::run(args)?;
    }
    write_index(&out)
}

fn simulations(out: &Path, mut names: Vec<String>, words: &[OsString]) -> Vec<study::Args> {
    if names.is_empty() {
        names = Simulation::ALL.iter().map(|it| it.name().into()).collect();
    }
    let mut studies = Vec::new();
    for name in names {
        let mut args = parse(out, &["--simulate", &name], words).args;
        args.out.push(format!("simulated-{name}"));
        studies.push(args);
    }
    studies
}

/// The runs of `prio study` that the user's words stand for.
fn studies(Study { everything, mut args }: Study) -> Result<Vec<study::Args>> {
    let has_own_subjects = !args.subjects.is_empty();
    if !has_own_subjects {
        args.subjects = shipped_subjects()?;
    }
    let mut of_real_faults = args.clone();
    of_real_faults.real_faults = true;
    of_real_faults.out.push(IndexRealFaults::FOLDER);

    if args.real_faults {
        return Ok(vec![of_real_faults]);
    }
    if has_own_subjects {
        if let [name] = distinct_names(&args.subjects)?.as_slice() {
            args.out.push(name);
        }
        return Ok(vec![args]);
    }
    if everything {
        return Ok(vec![of_real_faults, args]);
    }
    let mut studies = Vec::new();
    for name in OF_THE_PAPERS {
        let mut of_paper = args.clone();
        of_paper.subjects = vec![workspace::root().join("data").join(name)];
        of_paper.out.push(name);
        studies.push(of_paper);
    }
    studies.push(of_real_faults);
    Ok(studies)
}

/// The folders in `data/` that say where their data comes from, which the examples do not.
fn shipped_subjects() -> Result<Vec<PathBuf>> {
    let mut folders = entries_of(&workspace::root().join("data"))?;
    folders.retain(|folder| folder.join("provenance.tsv").is_file());
    Ok(folders)
}

fn entries_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        entries.push(entry?.path());
    }
    entries.sort();
    Ok(entries)
}

/// The arguments of `prio study`: this command's `own`, and then the user's `words`.
fn parse(out: &Path, own: &[&str], words: &[OsString]) -> Study {
    let mut line: Vec<OsString> = vec!["study".into(), "--out".into(), out.into()];
    line.extend(own.iter().map(OsString::from));
    line.extend_from_slice(words);
    let mut study = Study::parse_from(line);
    study.args.all_techniques |= study.everything;
    study
}

/// The index leads to every study that `out` holds, earlier ones too.
fn write_index(out: &Path) -> Result<()> {
    let mut studies: Vec<(String, IndexEntry)> = Vec::new();
    let mut real_faults = None;
    for folder in entries_of(out)? {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name == IndexRealFaults::FOLDER {
            real_faults = summary_in(&folder)?;
        } else if let Some(summary) = summary_in(&folder)? {
            studies.push((name, summary));
        }
    }
    let together = summary_in(out)?;
    let page = index_page(&studies, together.as_ref(), real_faults.as_ref(), |file| {
        fs::read_to_string(out.join(file)).ok()
    });
    let index = out.join("index.html");
    fs::write(&index, page)?;
    output::say(format_args!("wrote {}", index.display()));
    Ok(())
}

fn summary_in<T: DeserializeOwned>(folder: &Path) -> Result<Option<T>> {
    let Ok(summary) = fs::read(folder.join("summary.json")) else { return Ok(None) };
    serde_json::from_slice(&summary)
        .with_context(|| format!("cannot read the summary in {}", folder.display()))
}
