//! What ran and what failed, by each runner's own report. prio's readers are not used, since prio
//! is what is being judged.

pub(super) mod cases;
pub(super) mod go;
pub(super) mod jest;
pub(super) mod maven;
pub(super) mod nextest;
