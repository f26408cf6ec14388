//! `prio run` with the real runners, which `cargo test-all` installs under `target/runners`.
#![cfg(unix)]

#[macro_use]
mod contract;

mod action;
mod any_command;
mod compiled_verdict;
mod confirming;
mod crashes;
mod ctest;
mod diagnosis;
mod go_test;
mod history;
mod javascript;
mod jvm;
mod mishaps;
mod mocha;
mod nextest;
mod node_verdict;
mod pitfalls;
mod playwright;
mod project;
mod pytest;
mod pytest_projects;
mod pytest_verdict;
mod scripts;
mod secrets;
mod selection;
mod shards;
mod suites;
mod team;
mod wrappers;
