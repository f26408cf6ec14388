//! Reaches a runner whose arguments prio rewrites, where a script or a wrapper starts it.
//!
//! A script of the runner's name goes first on the `PATH`, and starts prio again as a *guest*. That
//! runs the runner as `prio run` would have, in the caller's folder and with its variables and
//! streams. It gets its plan from the prio that started the command, the *host*, and gives that the
//! results.

mod call;
#[cfg(unix)]
mod guest;
#[cfg(unix)]
mod host;
#[cfg(unix)]
mod mailbox;
#[cfg(unix)]
mod messages;
#[cfg(unix)]
mod retries;
#[cfg(unix)]
mod scripts;

pub use call::StandIns;
pub(crate) use call::{Call, Treatment};
#[cfg(not(unix))]
pub use elsewhere::act_as_stand_in;
#[cfg(not(unix))]
pub(crate) use elsewhere::run;
#[cfg(unix)]
pub use guest::act_as_stand_in;
#[cfg(unix)]
pub(crate) use host::run;

#[cfg(not(unix))]
mod elsewhere {
    use crate::{CannotControl, Description, Planner, Ran, Request};

    #[derive(Debug, thiserror::Error)]
    #[error("reaching this runner within another program takes a POSIX shell")]
    struct NoShell;

    /// Nothing starts prio as a stand-in here.
    pub fn act_as_stand_in() -> Option<std::process::ExitCode> {
        None
    }

    pub(crate) fn run(
        _: &Description,
        _: &Request,
        _: &mut dyn Planner,
    ) -> Result<Ran, CannotControl> {
        Err(CannotControl::particular(NoShell))
    }
}
