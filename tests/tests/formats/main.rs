//! The readers against real files, stored files, and through the binary.

mod real_files;
mod stored;
