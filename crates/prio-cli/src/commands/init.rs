use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use prio_console::failure::bad_input;
use prio_console::output::{self, Format};
use prio_init::{
    CONFIG, Ci, DetectedSuite, InstallSource, Pipeline, find_suites, other_ci, unread_manifests,
};
use prio_repo::Repository;
use serde::Serialize;
use serde_json::json;

use crate::store_args::repository;

/// Find this repository's runners and CI system, and print a prio.toml and a pipeline for them
///
/// It runs nothing of the project's, and never overwrites a file.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio init                                                  See what it would write
  prio init --write --source https://github.com/OWNER/prio   Save it
  prio init --shards 4 --ci gitlab                           Divide each suite among four jobs")]
pub(crate) struct Args {
    /// Save the files that are not there yet
    #[arg(long)]
    write: bool,

    /// The git repository that the pipeline installs prio from, and its branch, tag or commit
    /// [default for REF: main]
    #[arg(long, value_name = "URL[#REF]")]
    source: Option<InstallSource>,

    /// How many jobs share each suite
    #[arg(long, value_name = "N", default_value_t = 1,
        value_parser = clap::value_parser!(u8).range(1..=200))]
    shards: u8,

    /// The CI system [default: told from the repository]
    #[arg(long, value_enum)]
    ci: Option<CiName>,

    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CiName {
    Github,
    Gitlab,
}

/// A file that it would write.
#[derive(Serialize)]
struct Proposal {
    path: &'static str,
    text: String,
    saved: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let repo = repository()?;
    for cause in unread_manifests(repo.root()) {
        output::warn(format_args!("{cause}\n  what follows is guessed without that file"));
    }
    let suites = find_suites(repo.root());
    for DetectedSuite { runner, folder, recipe, .. } in &suites {
        let place = folder.as_ref().map(|folder| format!(" in {folder}/")).unwrap_or_default();
        output::say(format_args!("found {runner}{place}: prio run -- {}", recipe.command));
    }
    let ci = choose_ci(&args, &repo, &suites);
    if ci.is_some() && args.write && args.source.is_none() {
        return Err(bad_input(
            "the pipeline must be told where to get prio, which is in no package registry\n  \
             name its git repository with `--source URL`",
        ));
    }

    let mut files = vec![Proposal { path: "prio.toml", text: CONFIG.into(), saved: false }];
    let mut next_steps = Vec::new();
    if let Some(ci) = ci {
        let file = ci.pipeline_file(repo.root());
        files.push(Proposal {
            path: file.path(),
            text: pipeline_text(&args, &repo, &suites, ci),
            saved: false,
        });
        if args.source.is_none() {
            next_steps.push("name prio's repository with `--source URL`");
        }
        if !args.write {
            next_steps.push("save these files with `--write`");
        }
        next_steps.extend(file.next_step());
    }

    for file in &mut files {
        if args.write {
            save(repo.root(), file).with_context(|| format!("cannot write {}", file.path))?;
        } else if !args.format.json {
            output::lines(["", &format!("==> {} <==", file.path)])?;
            output::lines(file.text.lines())?;
        }
    }
    if args.format.json {
        let suites: Vec<_> = suites.iter().map(suite_json).collect();
        output::json(&json!({ "suites": suites, "ci": ci, "files": files }))?;
    }
    for step in next_steps {
        output::say(format_args!("next: {step}"));
    }
    Ok(())
}

/// `None` if there is no pipeline to write. It says why.
fn choose_ci(args: &Args, repo: &Repository, suites: &[DetectedSuite]) -> Option<Ci> {
    if suites.is_empty() {
        output::warn(
            "no runner that prio steers was found, so there is no pipeline\n  \
             `prio run --junit GLOB -- COMMAND` records the reports of any other",
        );
        return None;
    }
    match args.ci {
        Some(CiName::Github) => Some(Ci::Github),
        Some(CiName::Gitlab) => Some(Ci::Gitlab),
        None => find_ci(repo),
    }
}

fn find_ci(repo: &Repository) -> Option<Ci> {
    if let Some(ci) = Ci::find(repo.root(), repo.origin().as_deref()) {
        output::say(format_args!("found {}", ci.title()));
        return Some(ci);
    }
    let cause = match other_ci(repo.root()) {
        Some(name) => format!("prio has no pipeline for {name}"),
        None => "no CI system was found".into(),
    };
    output::warn(format_args!("{cause}\n  `--ci github` or `--ci gitlab` gives one of those"));
    None
}

fn pipeline_text(args: &Args, repo: &Repository, suites: &[DetectedSuite], ci: Ci) -> String {
    let source = args.source.clone().unwrap_or_else(InstallSource::placeholder);
    let default_branch = repo.checkout().default_branch.as_deref().unwrap_or("main");
    Pipeline { suites, source: &source, shards: args.shards, default_branch }.text(ci)
}

fn suite_json(suite: &DetectedSuite) -> serde_json::Value {
    json!({ "runner": suite.runner, "folder": suite.folder, "command": suite.recipe.command })
}

fn save(root: &Path, file: &mut Proposal) -> io::Result<()> {
    let path = root.join(file.path);
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut new_file = match File::create_new(&path) {
        Ok(new_file) => new_file,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            output::say(format_args!("kept {}, which is there already", file.path));
            return Ok(());
        }
        Err(error) => return Err(error),
    };
    if let Err(error) = new_file.write_all(file.text.as_bytes()) {
        // Half a file would be kept by the next try.
        let _ = fs::remove_file(&path);
        return Err(error);
    }
    file.saved = true;
    output::say(format_args!("wrote {}", file.path));
    Ok(())
}
