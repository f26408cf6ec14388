//! Experiments on regression testing techniques: two papers' studies, and replay of test histories.

pub mod replay;
