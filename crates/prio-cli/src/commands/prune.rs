use anyhow::Result;
use prio_console::output::{self, Format};
use prio_store::Pruned;
use serde_json::json;

use crate::store_args::{StoreArgs, explain, repository};

/// Delete all but each scope's last runs. Nothing else ever deletes a run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio prune --keep 500
  prio prune --keep 0 --scope windows")]
pub(crate) struct Args {
    /// How many runs to keep in each scope, or in the one that --scope names
    #[arg(long, value_name = "N")]
    keep: usize,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    store: StoreArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let repo = repository()?;
    let store = repo.open_store(&args.store.path(repo.root())).map_err(explain)?;
    let pruned = store.prune(args.store.scope.as_deref(), args.keep).map_err(explain)?;
    let Pruned { dropped, kept, .. } = pruned;
    if args.format.json {
        output::json(&json!({ "dropped": dropped, "kept": kept }))?;
    } else {
        output::lines([format!("kept {kept} of {} runs", dropped + kept)])?;
    }
    Ok(())
}
