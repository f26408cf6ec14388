use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(prio completions bash)
  prio completions fish > ~/.config/fish/completions/prio.fish")]
pub(crate) struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "prio", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
