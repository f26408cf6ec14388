//! Parses each text once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use crate::digest::content_digest;
use crate::module::Module;

/// Modules by their path and content. Threads that ask for the same one wait for a single parse.
#[derive(Debug, Default)]
pub struct Modules {
    slots: Mutex<HashMap<(String, u64), Arc<Slot>>>,
}

type Slot = OnceLock<Arc<Module>>;

impl Modules {
    /// The module that `bytes` are, as the file at `path`.
    pub fn get(&self, path: &str, bytes: &[u8]) -> Arc<Module> {
        let slot = self.slot(path, content_digest(bytes));
        let module = slot.get_or_init(|| {
            tracing::debug!(path, "parsed");
            Arc::new(Module::parse(path, bytes))
        });
        Arc::clone(module)
    }

    /// Takes note of a module that is known already, so that the content with this
    /// [`content_digest`] is not parsed at all.
    pub fn remember(&self, path: &str, digest: u64, module: Arc<Module>) {
        self.slot(path, digest).get_or_init(|| module);
    }

    /// The lock is not held during a parse, so other files are parsed meanwhile.
    fn slot(&self, path: &str, digest: u64) -> Arc<Slot> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(slots.entry((path.to_string(), digest)).or_default())
    }
}
