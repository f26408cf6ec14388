//! The project's own shape: its layers, its imports, and docs that match the tree.

mod docs;
mod imports;
mod layers;
mod rust_imports;
mod sources;
