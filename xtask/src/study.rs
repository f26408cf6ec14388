use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use prio_console::inputs::distinct_names;
use prio_console::{output, study};
use prio_report::{IndexEntry, index_page};
use prio_study::Simulation;
use serde::de::DeserializeOwned;
use xtask::workspace;

/// The real subjects that ship with prio.
const SUBJECTS: [&str; 4] = ["data/space", "data/bash", "data/marshmallow", "data/starlette"];

/// Run both papers' studies into target/study/NAME, with an index page above
#[derive(clap::Args)]
#[command(after_help = "\
With no subject it studies space, bash, marshmallow and starlette with every technique, and compares them.

Examples:
  cargo xtask study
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
    #[command(flatten)]
    args: study::Args,
}

fn optional(subjects: clap::Arg) -> clap::Arg {
    subjects.required_unless_present(clap::builder::Resettable::Reset)
}

pub fn run(Args { simulate, words }: Args) -> Result<()> {
    let out = workspace::target().join("study");
    if let Some(mut names) = simulate {
        if names.is_empty() {
            names = Simulation::ALL.iter().map(|it| it.name().into()).collect();
        }
        for name in names {
            let mut args = parse(&out, &["--simulate", &name], &words);
            args.out.push(format!("simulated-{name}"));
            study::run(args)?;
        }
    } else {
        let mut args = parse(&out, &[], &words);
        if args.subjects.is_empty() {
            args.subjects = SUBJECTS.map(|path| workspace::root().join(path)).into();
            args.all_techniques = args.techniques.is_empty();
        } else if let [name] = distinct_names(&args.subjects)?.as_slice() {
            args.out.push(name);
        }
        study::run(args)?;
    }
    write_index(&out)
}

/// The arguments of `prio study`: this command's `own`, and then the user's `words`.
fn parse(out: &Path, own: &[&str], words: &[OsString]) -> study::Args {
    let mut line: Vec<OsString> = vec!["study".into(), "--out".into(), out.into()];
    line.extend(own.iter().map(OsString::from));
    line.extend_from_slice(words);
    Study::parse_from(line).args
}

/// The index leads to every study that `out` holds, earlier ones too.
fn write_index(out: &Path) -> Result<()> {
    let mut folders: Vec<PathBuf> =
        fs::read_dir(out)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    folders.sort();
    let mut studies: Vec<(String, IndexEntry)> = Vec::new();
    for folder in folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(summary) = summary_in(&folder)? {
            studies.push((name, summary));
        }
    }
    let together = summary_in(out)?;
    let page =
        index_page(&studies, together.as_ref(), |file| fs::read_to_string(out.join(file)).ok());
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
