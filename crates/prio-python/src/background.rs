//! Long work runs on a thread of its own, while Python's shows progress and hears Ctrl-C.
//!
//! The crates know nothing of being stopped. A hook that finds the work called off unwinds its
//! stack, which prints nothing, and rayon passes that on.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const TICK: Duration = Duration::from_millis(50);
/// How long Ctrl-C waits for the step that is under way.
const GRACE: Duration = Duration::from_millis(500);

/// What the work shares with the thread that waits for it.
#[derive(Default)]
pub(crate) struct Watch {
    done: AtomicUsize,
    total: AtomicUsize,
    is_called_off: AtomicBool,
}

/// The exception that a stack is unwound with, if there is one.
struct Stop(Option<PyErr>);

impl Watch {
    /// Starts the count anew, for the next subject or history.
    pub(crate) fn restart(&self) {
        self.done.store(0, Relaxed);
    }

    pub(crate) fn advance(&self, total: usize) {
        self.total.store(total, Relaxed);
        self.done.fetch_add(1, Relaxed);
        self.check();
    }

    pub(crate) fn check(&self) {
        if self.is_called_off.load(Relaxed) {
            panic::resume_unwind(Box::new(Stop(None)));
        }
    }
}

/// Ends the work with `error`.
pub(crate) fn fail(error: PyErr) -> ! {
    panic::resume_unwind(Box::new(Stop(Some(error))))
}

/// `progress` hears how many steps are done, and of how many.
pub(crate) fn in_background<T: Send + 'static>(
    py: Python<'_>,
    progress: Option<Bound<'_, PyAny>>,
    work: impl FnOnce(&Watch) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (watch, (sender, receiver)) = (Arc::new(Watch::default()), mpsc::channel());
    let (shared, receiver) = (watch.clone(), Mutex::new(receiver));
    thread::Builder::new().spawn(move || {
        let _ = sender.send(panic::catch_unwind(AssertUnwindSafe(|| work(&shared))));
    })?;
    let wait = |time| py.detach(|| receiver.lock().expect("one thread uses it").recv_timeout(time));
    loop {
        match wait(TICK) {
            Ok(Ok(result)) => return result,
            Ok(Err(payload)) => {
                let error = payload.downcast::<Stop>().ok().and_then(|stop| stop.0);
                return Err(error.unwrap_or_else(|| PyRuntimeError::new_err("prio has a bug")));
            }
            Err(RecvTimeoutError::Disconnected) => unreachable!("the thread sends before it ends"),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let counts = (watch.done.load(Relaxed), watch.total.load(Relaxed));
        let show = || progress.iter().try_for_each(|it| it.call1(counts).map(drop));
        if let Err(error) = py.check_signals().and_then(|()| show()) {
            watch.is_called_off.store(true, Relaxed);
            let _ = wait(GRACE);
            return Err(error);
        }
    }
}
