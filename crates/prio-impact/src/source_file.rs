//! A source file as traces hold it.

use std::sync::Arc;

use prio_source::{Module, Modules};
use serde::{Deserialize, Serialize};

use crate::content::Content;

/// One version of a source file. One that is absent has no definitions.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    pub(crate) content: Content,
    pub(crate) module: Arc<Module>,
}

impl SourceFile {
    /// The file that holds `bytes`. It is parsed only if it is neither `known` nor in `modules`.
    pub(crate) fn new(
        path: &str,
        bytes: Option<&[u8]>,
        known: Option<&Self>,
        modules: Option<&Modules>,
    ) -> Self {
        let content = bytes.map_or(Content::Absent, Content::of);
        if let Some(known) = known
            && known.content == content
        {
            return known.clone();
        }
        let bytes = bytes.unwrap_or_default();
        let module = match modules {
            Some(modules) => modules.get(path, bytes),
            None => Module::parse(path, bytes).into(),
        };
        Self { content, module }
    }

    /// A file of which it is not known what the tests saw.
    pub(crate) fn unsettled() -> Self {
        Self { content: Content::Unsettled, module: Module::opaque().into() }
    }
}
