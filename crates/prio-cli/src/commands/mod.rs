//! One file for each command. Each has its flags as `Args`, and a `run` that takes them.

mod assess;
mod completions;
mod export;
mod init;
mod order;
mod prune;
mod record;
mod reduce;
mod replay;
mod report;
mod run;
mod score;
mod select;
mod tests;

use std::process::ExitCode;

use prio_console::study;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub(crate) enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
                use std::process::Termination;
                match self {
                    $(Self::$variant(args) => $module::run(args).map(Termination::report),)*
                }
            }
        }
    };
}

commands! {
    Run => run,
    Init => init,
    Report => report,
    Order => order,
    Select => select,
    Reduce => reduce,
    Record => record,
    Tests => tests,
    Replay => replay,
    Score => score,
    Assess => assess,
    Study => study,
    Export => export,
    Prune => prune,
    Completions => completions,
}
