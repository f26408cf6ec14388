use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process;

use anyhow::{Context, Result};
use prio_console::failure::{bad_input, explain_format};
use prio_console::output::{self, Format};
use prio_init::{
    Ci, ConfigFile, DetectedSuite, GitlabHost, InstallSource, Pipeline, PipelineFile, Remote,
    find_suites, other_ci, unread_manifests,
};
use prio_repo::Repository;
use serde::Serialize;
use serde_json::json;

use crate::store_args::repository;

/// Find this repository's runners and CI system, and print a prio.toml and a pipeline for them
///
/// It runs nothing of the project's, and replaces no file. `--remote` adds its key to a prio.toml
/// that lacks it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio init                                                  See what it would write
  prio init --write --source https://github.com/OWNER/prio   Save it
  prio init --shards 4 --ci gitlab                           Divide each suite among four jobs
  prio init --remote s3://bucket/prio                        Keep the history in a bucket")]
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

    /// The bucket or folder that holds the team's history, as s3://, gs://, az:// or a path
    /// [default: `remote` in prio.toml, or else the CI system's cache]
    #[arg(long, value_name = "URL")]
    remote: Option<Remote>,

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
    /// Whether the text is that of the project's own file, with more in it.
    #[serde(skip)]
    is_amended: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let repo = repository()?;
    for cause in unread_manifests(repo.root()) {
        warn_of_unread(&cause);
    }
    let config = ConfigFile::propose(repo.root(), args.remote.as_ref()).map_err(explain_format)?;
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

    let mut files = vec![Proposal {
        path: ConfigFile::PATH,
        text: config.text,
        saved: false,
        is_amended: config.is_amended,
    }];
    let mut next_steps = Vec::new();
    if let Some(ci) = ci {
        let file = ci.pipeline_file(repo.root());
        let host = gitlab_host(repo.root(), file);
        let pipeline = Pipeline {
            suites: &suites,
            source: &args.source.clone().unwrap_or_else(InstallSource::placeholder),
            shards: args.shards,
            default_branch: repo.checkout().default_branch.as_deref().unwrap_or("main"),
            has_remote: config.has_remote,
        };
        let text = match ci {
            Ci::Github => pipeline.for_github(),
            Ci::Gitlab => pipeline.for_gitlab(host.as_ref()),
        };
        files.push(Proposal { path: file.path(), text, saved: false, is_amended: false });
        if args.source.is_none() {
            next_steps.push("name prio's repository with `--source URL`");
        }
        if !args.write {
            next_steps.push("save these files with `--write`");
        }
        if let Some(host) = host {
            next_steps.extend(host.next_steps());
        }
        if config.has_remote {
            next_steps.push("give the jobs credentials for the history's bucket");
        }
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

/// The project's own pipeline, if that is to include `file`.
fn gitlab_host(root: &Path, file: PipelineFile) -> Option<GitlabHost> {
    if file != PipelineFile::GitlabIncluded {
        return None;
    }
    let host = GitlabHost::read(root);
    host.errors.iter().for_each(warn_of_unread);
    Some(host)
}

fn warn_of_unread(cause: &prio_formats::Error) {
    output::warn(format_args!("{cause}\n  what follows is guessed without that file"));
}

fn suite_json(suite: &DetectedSuite) -> serde_json::Value {
    json!({ "runner": suite.runner, "folder": suite.folder, "command": suite.recipe.command })
}

fn save(root: &Path, file: &mut Proposal) -> io::Result<()> {
    let path = root.join(file.path);
    if file.is_amended {
        amend(&path, &file.text)?;
        file.saved = true;
        output::say(format_args!("added the remote to {}", file.path));
        return Ok(());
    }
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

/// If this is cut short, the file keeps its old text.
fn amend(path: &Path, text: &str) -> io::Result<()> {
    // A link stays a link.
    let path = fs::canonicalize(path)?;
    let draft = path.with_extension(format!("{}.new", process::id()));
    let result = fs::copy(&path, &draft)
        .and_then(|_| fs::write(&draft, text))
        .and_then(|()| fs::rename(&draft, &path));
    if result.is_err() {
        let _ = fs::remove_file(&draft);
    }
    result
}
