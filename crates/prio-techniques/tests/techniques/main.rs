//! Each technique against a naive version, brute force or a worked example.

mod fault_index;
mod limits;
mod optimal;
mod prioritization;
mod risk;
mod rivals;
mod subsets;
mod suites;
