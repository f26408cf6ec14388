//! Parses each text once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::class_file::{Class, Unreadable};
use crate::digest::content_digest;
use crate::language::Pass;
use crate::languages::parse;
use crate::module::Module;

/// Modules by their path and content. Threads that ask for the same one wait for a single parse.
#[derive(Debug, Default)]
pub struct Modules {
    slots: Mutex<HashMap<(String, u64), Arc<Slot>>>,
    /// Stored modules, by the digest of their bytes.
    unpacked: Mutex<HashMap<u64, Arc<Module>>>,
    /// Class files, likewise.
    classes: Mutex<HashMap<u64, Arc<Class>>>,
}

type Slot = Mutex<Option<Arc<Module>>>;

impl Modules {
    /// The module that `bytes` are, as the file at `path`.
    pub fn get(&self, path: &str, bytes: &[u8]) -> Arc<Module> {
        self.get_or_parse(path, bytes, Pass::Definitions)
    }

    /// The same with its statements and metrics. That module also serves [`Modules::get`], so ask
    /// for it first where both are needed.
    pub fn get_with_statements(&self, path: &str, bytes: &[u8]) -> Arc<Module> {
        self.get_or_parse(path, bytes, Pass::Statements)
    }

    /// Takes note of a module that is known already, so that the content with this
    /// [`content_digest`] is not parsed at all.
    pub fn remember(&self, path: &str, digest: u64, module: Arc<Module>) {
        let slot = self.slot(path, digest);
        let mut known = lock(&slot);
        if known.as_ref().is_none_or(|known| !known.has_statements()) {
            *known = Some(module);
        }
    }

    /// As [`Module::from_bytes`], but equal bytes give the same module.
    pub fn unpack(&self, packed: &[u8]) -> Option<Arc<Module>> {
        let key = content_digest(packed);
        if let Some(module) = lock(&self.unpacked).get(&key) {
            return Some(Arc::clone(module));
        }
        let module = Arc::new(Module::from_bytes(packed)?);
        lock(&self.unpacked).insert(key, Arc::clone(&module));
        Some(module)
    }

    /// As [`Class::parse`], but equal bytes are parsed once.
    pub fn class(&self, bytes: &[u8]) -> Result<Arc<Class>, Unreadable> {
        let key = content_digest(bytes);
        if let Some(class) = lock(&self.classes).get(&key) {
            return Ok(Arc::clone(class));
        }
        let class = Arc::new(Class::parse(bytes)?);
        lock(&self.classes).insert(key, Arc::clone(&class));
        Ok(class)
    }

    fn get_or_parse(&self, path: &str, bytes: &[u8], pass: Pass) -> Arc<Module> {
        // Only this slot is locked during the parse, so other files are parsed meanwhile.
        let slot = self.slot(path, content_digest(bytes));
        let mut known = lock(&slot);
        if let Some(module) = &*known
            && (pass == Pass::Definitions || module.has_statements())
        {
            return Arc::clone(module);
        }
        tracing::debug!(path, "parsed");
        Arc::clone(known.insert(Arc::new(parse(path, bytes, pass))))
    }

    fn slot(&self, path: &str, digest: u64) -> Arc<Slot> {
        Arc::clone(lock(&self.slots).entry((path.to_string(), digest)).or_default())
    }
}

/// A thread that panicked has left nothing half done, since each value is put in whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
